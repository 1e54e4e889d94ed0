"""Waves by date: the rows between --start and --end, and the windows of --every."""

from datetime import date, timedelta

import numpy as np

from bbcast.arrays import Bools, Floats, first_true
from bbcast.errors import BbcastError, counted
from bbcast.io.dates import EPOCH, day_number
from bbcast.io.problems import Log
from bbcast.settings.reading import ReadingOptions
from bbcast.survey.respondents import Respondents
from bbcast.survey.wave_labels import NO_WAVE, Grouping


def to_date(day: float) -> date:
    """The date so many days after 1 January 1970."""
    return EPOCH + timedelta(int(np.clip(np.floor(day), day_number(date.min), day_number(date.max))))


def _period(settings: ReadingOptions, first: float, last: float) -> tuple[float, float]:
    """The days of --start and --end, with `first` or `last` for one that is not given."""
    return (
        first if settings.first_day is None else day_number(settings.first_day),
        last if settings.last_day is None else day_number(settings.last_day),
    )


def keep_period(respondents: Respondents, answered: Bools, settings: ReadingOptions, log: Log) -> Floats:
    """Each row's day, or NaN if it has none from --start to --end. Those rows are left out."""
    for file in respondents.files:
        if not file.has("date"):
            cause = "there is no date column, which --every, --start and --end need"
            raise BbcastError(cause, "Add one, or name it in a codebook", file.layout.file)
    usable = answered & respondents.kept
    log.add_invalid(list(respondents.problems("date", usable)), np.count_nonzero(usable), "dates")
    days = np.floor(respondents.frame["date"].to_numpy())
    respondents.leave_out("no date", np.isnan(days))

    first, last = _period(settings, -np.inf, np.inf)
    outside = (days < first) | (days > last)
    respondents.leave_out("dated outside the period", outside)
    if not (answered & respondents.kept).any():
        raise BbcastError("no answer is dated between --start and --end", "Widen them, or check the date column")
    if count := np.count_nonzero(usable & outside):
        log.note(f"{counted(count, 'row')} dated before --start or after --end were not used.")
    return np.where(outside, np.nan, days)


def group_by_window(
    respondents: Respondents, days: Floats, answered: Bools, filtered: Bools, settings: ReadingOptions, log: Log
) -> Grouping:
    """A wave for each whole window that has answers, labelled by its first day. `filtered` rows place them too."""
    length = settings.window_days or 1
    usable = answered & respondents.kept
    fieldwork = np.unique(days[usable | filtered])
    if settings.first_day is None:
        _refuse_gap(fieldwork)
    first, last = _period(settings, fieldwork[0], fieldwork[-1])
    whole, days_over = divmod(int(last + 1 - first), length)
    window = (days - first) // length
    windows = np.unique(window[usable])  # those that have answers

    if short := np.count_nonzero(usable & (window == whole)):
        what = f"window from {to_date(first + whole * length)} has only {counted(days_over, 'day')} of {length}"
        cure = f"If its fieldwork is over, give --end {to_date(first + (whole + 1) * length - 1)}"
        if windows[0] == whole:
            raise BbcastError(f"the one {what}", cure)
        log.warn(f"{counted(short, 'row')} left out: the last {what}. {cure}.")
        respondents.leave_out("in a last window that is not over", window == whole)
    windows = windows[windows < whole]

    empty = np.setdiff1d(np.arange(whole), windows)
    if len(empty):
        cause = f"no answers in {counted(len(empty), 'window')}, the latest from {to_date(first + empty[-1] * length)}"
        _report_empty(cause, empty[-1] == whole - 1, settings, log)
    wave = np.where(np.isin(window, windows), np.searchsorted(windows, window), NO_WAVE)
    return Grouping([to_date(first + each * length).isoformat() for each in windows], wave)


def _report_empty(cause: str, is_latest: bool, settings: ReadingOptions, log: Log) -> None:
    if not is_latest:
        log.note(f"There are {cause}.")
        return
    if settings.min_n > 1:  # a stale export must not pass for today's
        log.refuse(BbcastError(f"there are {cause}", "Export the latest answers, or give an earlier --end"))
    log.warn(f"There are {cause}.")


def _refuse_gap(days: Floats) -> None:
    if (gap := first_true(np.diff(days) > 366)) is not None:
        cause = f"over a year passes between the dates {to_date(days[gap])} and {to_date(days[gap + 1])}"
        raise BbcastError(cause, "Correct the stray date, or set --start and --end")
