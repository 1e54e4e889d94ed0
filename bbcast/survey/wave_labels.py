"""Waves by their labels: which there are, each row's, and their order in time."""

from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Ints
from bbcast.errors import BbcastError, listed, quoted, wave_name
from bbcast.io.labels import distinct, first_spellings, map_labels
from bbcast.io.problems import Log
from bbcast.io.text import key, natural
from bbcast.stats.statistics import group_medians
from bbcast.survey import kinds
from bbcast.survey.order import order_of_labels, pattern
from bbcast.survey.respondents import File, Respondents, flag

NO_WAVE = -1
_LARGEST_STRAY = 20


class Grouping(NamedTuple):
    """Rows cut into waves."""

    labels: list[str]  # from earliest to latest
    wave: Ints  # each row's position among them, or NO_WAVE
    ordered: bool = True  # whether anything settles that order


def group_by_label(
    respondents: Respondents, answered: Bools, filtered: Bools, picked: bool, min_n: int, log: Log
) -> Grouping:
    """The waves of the wave column, and of the names of files that have none.

    The `filtered` rows still show how large a wave was. If a filter has `picked` the waves, none is taken for a slip.
    """
    labels, named = _label_each_row(respondents)
    if labels is None:
        return Grouping([named[0].label], np.zeros(len(respondents), np.int32))

    if labels.has_nulls():
        respondents.flag("wave", flag(kinds.NO_WAVE, labels.is_null()))
    usable = answered & respondents.kept
    log.add_invalid(list(respondents.problems("wave", usable)), np.count_nonzero(usable), "rows' waves")
    names = first_spellings([*(file.label for file in named), *distinct(labels)])
    wave = _positions(labels, names)
    rows, answers = (per_wave(wave, len(names), among) for among in (respondents.kept, usable))

    # A label with no answer is a failed wave, unless it is a footnote.
    is_file = np.arange(len(names)) < len(named)
    is_wave = (answers > 0) | (rows > 1) | (is_file & (rows > 0))
    if not picked:
        sizes = answers + per_wave(wave, len(names), filtered)
        is_stray = _find_strays(names, sizes, keep_short=min_n > 1) & ~is_file
        _report_strays(respondents, labels, np.isin(wave, np.flatnonzero(is_stray)), usable, log)
        is_wave &= ~is_stray
        is_emptied = (sizes > 1) & (rows == 0) & ~is_stray
        _report_emptied([names[index] for index in np.flatnonzero(is_emptied)], min_n, log)

    waves = [name for name, counts in zip(names, is_wave, strict=True) if counts]
    in_order = _in_order(respondents, Grouping(waves, _positions(labels, waves)), usable, log)
    final = in_order or sorted(waves, key=natural)
    return Grouping(final, _positions(labels, final), in_order is not None)


def per_wave(wave: Ints, waves: int, among: Bools) -> Ints:
    """How many of these rows each wave has."""
    if waves == 1:  # much quicker
        return np.array([np.count_nonzero(among & (wave == 0))])
    return np.bincount(wave[among] + 1, minlength=waves + 1)[1:]


def _positions(labels: pl.Series, names: list[str]) -> Ints:
    index = {key(name): position for position, name in enumerate(names)}
    return map_labels(labels, lambda label: index.get(key(label), NO_WAVE), pl.Int32).to_numpy(writable=True)


def _label_each_row(respondents: Respondents) -> tuple[pl.Series | None, list[File]]:
    """Each row's label, or None for one file that is one wave. Also the files that are named so."""
    parts = []
    named: dict[str, File] = {}
    for file in respondents.files:
        if file.has("wave") and (written := respondents.frame["wave"][file.rows]).count():
            parts.append(written)
            continue
        first = named.setdefault(key(file.label), file)
        if first is not file:
            cause = f"{first.layout.file} and {file.layout.file} would both be the wave {quoted(file.label)}"
            raise BbcastError(cause, "Rename one, or give both a wave column to join them")
        if len(respondents.files) == 1:
            return None, [file]
        parts.append(pl.Series("wave", [file.label], pl.Categorical).new_from_index(0, len(file.lines)))
    return pl.concat(parts), list(named.values())


def _find_strays(names: list[str], sizes: Ints, keep_short: bool) -> Bools:
    """Which labels look mistyped: a few rows under a name unlike the others', or hardly any rows at all.

    With `keep_short`, a wave whose name fits stays however short it is, for --min-n to refuse.
    """
    largest = sizes.max(initial=0)
    large = [pattern(name) for name, size in zip(names, sizes, strict=True) if 3 * size > largest]
    fits = np.array([pattern(name) in large for name in names], bool)
    # Two waves that are named alike show a series. One alone shows less.
    most_if_odd = largest / (3 if len(large) > 1 else 10) if len(set(large)) == 1 else min(4, largest / 10)
    most_if_fitting = 0 if keep_short else min(2, largest / 10)
    return np.asarray((sizes > 0) & (sizes <= np.where(fits, most_if_fitting, min(most_if_odd, _LARGEST_STRAY))))


def _report_strays(respondents: Respondents, labels: pl.Series, is_stray: Bools, usable: Bools, log: Log) -> None:
    respondents.flag("wave", flag(kinds.STRAY_WAVE, pl.Series(is_stray), labels))
    for problem in respondents.problems("wave", usable):
        if problem.kind is kinds.STRAY_WAVE:
            log.add(problem)


def _report_emptied(labels: list[str], min_n: int, log: Log) -> None:
    """An earlier wave must not become the headline in silence."""
    if not labels:
        return
    cause = f"the filter keeps nobody in {wave_name(listed(labels))}"
    if min_n > 1 or log.strict:
        log.refuse(BbcastError(cause, "Check how that wave writes the filter's values, or leave it out"))
    log.warn(f"Left out a whole wave: {cause}.")


def _in_order(respondents: Respondents, found: Grouping, usable: Bools, log: Log) -> list[str] | None:
    """The waves by their dates, else by their labels, else as they were given. None if nothing settles it."""
    if len(found.labels) < 2:
        return found.labels
    usable = usable & (found.wave != NO_WAVE)
    if settled := _by_date(respondents, found, usable) or order_of_labels(found.labels):
        return settled
    if given := _as_given(respondents, found):
        log.note(f"Having no dates, the waves go in the order given: {listed(given)}.")
        return given
    log.warn(
        f"Nothing shows the order of the waves {listed(found.labels, 4)}, so none is the latest and no move is "
        "reported. Add a date column, number them, or name the files one by one from earliest to latest."
    )
    return None


def _by_date(respondents: Respondents, found: Grouping, usable: Bools) -> list[str] | None:
    if "date" not in respondents:
        return None
    days = respondents.frame["date"].to_numpy()
    dated = usable & ~np.isnan(days)
    wave, waves = found.wave[dated], len(found.labels)
    middles = group_medians(days[dated], wave, waves)  # which a mistyped year cannot move
    if np.isnan(middles).any():
        return None
    # Waves that were in the field together, such as a poll's states, go by their labels where those say.
    if np.diff(np.sort(middles)).min() < 1 and (by_label := order_of_labels(found.labels)):
        return by_label
    return [found.labels[index] for index in np.argsort(middles, kind="stable")] if len(set(middles)) == waves else None


def _as_given(respondents: Respondents, found: Grouping) -> list[str] | None:
    """The waves as they first appear, unless a folder's listing or shuffled rows put them so."""
    if sum(file.from_folder for file in respondents.files) > 1:
        return None
    runs = pl.Series(found.wave[found.wave != NO_WAVE]).rle().struct["value"]
    if len(runs) > len(found.labels) * len(respondents.files):
        return None
    return [found.labels[index] for index in runs.unique(maintain_order=True)]
