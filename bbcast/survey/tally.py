"""How much of each wave is invalid, and the refusal when it is too much."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from bbcast.arrays import Bools, Ints
from bbcast.errors import BbcastError, listed
from bbcast.io.problems import MAX_INVALID, Log
from bbcast.settings.reading import QUESTIONS
from bbcast.survey import kinds
from bbcast.survey.fields import Column
from bbcast.survey.layout import Layout
from bbcast.survey.responses import Flaw, Responses, has_answer

_OF_USABLE_ROWS = ("state", "weight")  # a row with no answer needs neither
_REPORTED_ALREADY = ("id", "date", "wave")


@dataclass
class Tally:
    """One wave's counts by field, before rows without a region are left out."""

    rows: int
    files: str
    answered: Counter[str] = field(default_factory=Counter)
    invalid: Counter[str] = field(default_factory=Counter)
    rescaled: Counter[str] = field(default_factory=Counter)


def per_wave(wave: Ints, waves: int, rows: Bools | None = None) -> Ints:
    if waves == 1:
        return np.array([np.count_nonzero(wave == 0 if rows is None else rows & (wave == 0))])
    return np.bincount((wave if rows is None else wave[rows]) + 1, minlength=waves + 1)[1:]


def report_flaws(responses: Responses, name: str, usable: Bools, log: Log) -> None:
    """For a field whose flaws belong to no one wave, and so count against all usable rows."""
    flaws = [flaw.only(usable[flaw.rows]) for flaw in responses.flaws if flaw.field == name]
    count, rows = sum(len(flaw.rows) for flaw in flaws), np.count_nonzero(usable)
    if count > MAX_INVALID * rows:
        log.refuse(next(flaw for flaw in flaws if len(flaw.rows)).problem.error(f", in {count:,} of {rows:,} rows"))
    for flaw in flaws:
        log.add(flaw.problem)


def tally(responses: Responses, labels: list[str], wave: Ints, usable: Bools, log: Log) -> list[Tally]:
    """Log the flaws of the rows that are in a wave."""
    waves = len(labels)
    tallies = [
        Tally(int(rows), listed((layout.file for layout in layouts), 3))
        for rows, layouts in zip(per_wave(wave, waves), _layouts_by_wave(responses, labels, wave, log), strict=True)
    ]
    flaws = [
        flaw.only(usable[flaw.rows] if flaw.field in _OF_USABLE_ROWS else wave[flaw.rows] >= 0)
        for flaw in responses.flaws
        if flaw.field not in _REPORTED_ALREADY
    ]
    for flaw in flaws:
        kind = flaw.problem.kind
        if kind.cure or kind is kinds.RESCALED:
            counts = per_wave(wave[flaw.rows], waves)
            for index in np.flatnonzero(counts).tolist():
                (tallies[index].invalid if kind.cure else tallies[index].rescaled)[flaw.field] += int(counts[index])

    for name in dict.fromkeys([*(q for q in QUESTIONS if q in responses.arrays), *(flaw.field for flaw in flaws)]):
        of_rows = name in _OF_USABLE_ROWS
        given = per_wave(wave, waves, usable if of_rows else _given(responses, name))
        for index, each in enumerate(tallies):
            each.answered[name] = int(given[index])
            invalid = each.invalid[name]
            total = given[index] + (0 if of_rows else invalid)
            if invalid <= MAX_INVALID * total:
                continue
            if name in log.spare and not log.strict:
                log.warn(f"Left out {name}: over {MAX_INVALID:.0%} of a wave's answers to it are invalid.")
                responses.arrays.pop(name, None)
                break
            what = f"{name}s" if of_rows else f"{name} answers"
            how_many = f", and {invalid:,} of the {total:,} {what} in wave {labels[index]} are invalid"
            log.refuse(_commonest(flaws, name, wave, index).problem.error(how_many))
    for flaw in flaws:
        log.add(flaw.problem)
    return tallies


def _layouts_by_wave(responses: Responses, labels: list[str], wave: Ints, log: Log) -> list[list[Layout]]:
    by_wave: dict[str, list[Layout]] = {label: [] for label in labels}
    for file in responses.files:
        rows = per_wave(wave[file.start : file.start + len(file.lines)], len(labels))
        for label in [labels[index] for index in np.flatnonzero(rows)] or [file.label]:
            by_wave.get(label, []).append(file.layout)
    for label, layouts in by_wave.items():
        lacking = [layout.file for layout in layouts if Column("weight") not in layout.feeds]
        if 0 < len(lacking) < len(layouts):  # 1 would mean nothing on the other files' scale
            cause = f"there is no weight column, though other files of wave {label} have one"
            log.refuse(BbcastError(cause, "Add it, or pass --weighting none", lacking[0]))
    return list(by_wave.values())


def _given(responses: Responses, name: str) -> Bools:
    if name in responses.labels:  # a past vote of "none" is an answer too
        return np.asarray(responses.labels[name].map(bool, bool) & ~responses.flagged(name))
    return has_answer(responses.arrays, name)


def _commonest(flaws: list[Flaw], name: str, wave: Ints, index: int) -> Flaw:
    invalid = [flaw.only(wave[flaw.rows] == index) for flaw in flaws if flaw.field == name and flaw.problem.kind.cure]
    return max(invalid, key=lambda flaw: len(flaw.rows))
