"""Which wave each row belongs to: by its label, its file or its date."""

from datetime import date, timedelta

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, first_true
from bbcast.errors import BbcastError, counted, quoted
from bbcast.io.columns import Labels
from bbcast.io.dates import EPOCH
from bbcast.io.problems import Log
from bbcast.io.text import key, natural
from bbcast.settings import Settings
from bbcast.survey import kinds
from bbcast.survey.fields import Column
from bbcast.survey.responses import File, Responses
from bbcast.survey.tally import report_flaws

NO_WAVE = -1


def assign_waves(responses: Responses, usable: Bools, settings: Settings, log: Log) -> tuple[list[str], Ints]:
    """The waves' labels in order, and each row's index into them."""
    if not (settings.every or settings.start or settings.end):
        return _by_label(responses, usable, None, log)
    days = _days(responses, usable, log)
    inside = (days >= _day_number(settings.first_day, -np.inf)) & (days <= _day_number(settings.last_day, np.inf))
    if not usable.any():
        return [], np.full(len(responses), NO_WAVE)
    if not (inside & usable).any():
        raise BbcastError("no answer is dated between --start and --end", "Widen them, or check the date column")
    if outside := np.count_nonzero(usable & ~inside & ~np.isnan(days)):
        log.note(f"{counted(outside, 'row')} dated before --start or after --end were not used.")
    if settings.window_days is None:
        return _by_label(responses, usable, inside, log)

    return _by_date(days, inside, usable, settings, log)


def _by_date(days: Floats, inside: Bools, usable: Bools, settings: Settings, log: Log) -> tuple[list[str], Ints]:
    seen, length = np.unique(days[inside & usable]), settings.window_days or 1
    if settings.first_day is None:
        _refuse_gap(seen)
    first, last = _day_number(settings.first_day, seen[0]), _day_number(settings.last_day, seen[-1])
    whole, days_over = divmod(int(last + 1 - first), length)
    window, windows = (days - first) // length, np.unique((seen - first) // length)
    if short := np.count_nonzero(inside & usable & (window == whole)):
        what = f"window from {_label(first + whole * length)} has only {counted(days_over, 'day')} of {length}"
        cure = f"If its fieldwork is over, give --end {_label(first + (whole + 1) * length - 1)}"
        if windows[0] == whole:
            raise BbcastError(f"the one {what}", cure)
        log.warn(f"{counted(short, 'row')} left out: the last {what}. {cure}.")
    windows = windows[windows < whole]
    if len(empty := np.setdiff1d(np.arange(whole), windows)):
        cause = f"no answers in {counted(len(empty), 'window')}, the latest from {_label(first + empty[-1] * length)}"
        if settings.min_n > 1 and empty[-1] == whole - 1:  # a stale export must not pass for today's
            log.refuse(BbcastError(f"there are {cause}", "Export the latest answers, or give an earlier --end"))
        (log.warn if empty[-1] == whole - 1 else log.note)(f"There are {cause}.")
    wave = np.where(inside & np.isin(window, windows), np.searchsorted(windows, window), NO_WAVE)
    return [_label(first + each * length) for each in windows], wave


def _day_number(day: date | None, otherwise: float) -> float:
    return otherwise if day is None else (day - EPOCH).days


def _label(day: float) -> str:
    return (EPOCH + timedelta(int(np.clip(day, (date.min - EPOCH).days, (date.max - EPOCH).days)))).isoformat()


def _days(responses: Responses, usable: Bools, log: Log) -> Floats:
    for file in responses.files:
        if Column("date") not in file.layout.feeds:
            cure = "Add one, or name it in a codebook"
            raise BbcastError("there is no date column, which --every, --start and --end need", cure, file.layout.file)
    report_flaws(responses, "date", usable, log)
    return np.asarray(np.floor(responses.arrays["date"]))


def _refuse_gap(days: Floats) -> None:
    if (gap := first_true(np.diff(days) > 366)) is not None:
        cause = f"over a year passes between the dates {_label(days[gap])} and {_label(days[gap + 1])}"
        raise BbcastError(cause, "Correct the stray date, or set --start and --end")


def _by_label(responses: Responses, usable: Bools, inside: Bools | None, log: Log) -> tuple[list[str], Ints]:
    labels, from_names = _labels(responses)
    responses.flag(kinds.NO_WAVE, "wave", np.flatnonzero(~labels.map(bool, bool) & ~responses.flagged("wave")))
    report_flaws(responses, "wave", usable, log)

    rows, answers = labels.counts(inside), labels.counts(usable if inside is None else usable & inside)
    headers = {key(file.layout.source_of(Column("wave"))) for file in responses.files}
    spellings = {key(label): label for label in from_names if inside is None}
    for text, count, answer in zip(labels.texts, rows, answers, strict=True):
        # A label with no answer is a failed wave, unless it is a footnote or a repeated header.
        if text and (answer or (count > 1 and key(text) not in headers)):
            spellings.setdefault(key(text), text)
    ordered = sorted(spellings.values(), key=natural)
    index = {key(label): position for position, label in enumerate(ordered)}
    wave = labels.map(lambda text: index.get(key(text), NO_WAVE), np.int32)
    return ordered, wave if inside is None else np.where(inside, wave, NO_WAVE)


def _labels(responses: Responses) -> tuple[Labels, list[str]]:
    """Each row's label, and those that came from file names."""
    written = responses.labels.get("wave", Labels.constant("", len(responses)))
    parts = []
    named: dict[str, File] = {}
    for file in responses.files:
        part = Labels(written.codes[file.start : file.start + len(file.lines)], written.texts)
        if Column("wave") not in file.layout.feeds or not part.map(bool, bool).any():
            if (first := named.setdefault(key(file.label), file)) is not file:
                cause = f"{first.layout.file} and {file.layout.file} would both be the wave {quoted(file.label)}"
                raise BbcastError(cause, "Rename one, or give both a wave column to join them")
            part = Labels.constant(file.label, len(file.lines))
        parts.append(part)
    return Labels.join(parts), [file.label for file in named.values()]
