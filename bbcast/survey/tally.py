"""The account of each wave's rows and answers, and the refusal when too many are invalid."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Ints
from bbcast.errors import listed, wave_name
from bbcast.io.problems import MAX_INVALID, Log, too_many
from bbcast.survey import kinds
from bbcast.survey.fields import FIELDS, Holds
from bbcast.survey.respondents import Flagged, Respondents, rows_where
from bbcast.survey.wave_labels import NO_WAVE, Grouping, per_wave

_OF_ANSWERING_ROWS = ("state", "weight")  # a row with no answer needs neither
_REPORTED_ALREADY = ("id", "date", "wave")


@dataclass
class Tally:
    """One wave's counts. Those by field are of the rows that no filter or repeated id took out."""

    files: str
    rows: int = 0  # that were read
    left_out: Counter[str] = field(default_factory=Counter)  # rows, by reason
    asked: int = 0  # the rows that the counts by field are of
    answered: Counter[str] = field(default_factory=Counter)
    invalid: Counter[str] = field(default_factory=Counter)
    rescaled: Counter[str] = field(default_factory=Counter)

    @property
    def used(self) -> int:
        return self.rows - self.left_out.total()


def has_answer(frame: pl.DataFrame, name: str) -> pl.Series:
    """Who gave a valid answer in this field."""
    column = frame[name]
    if not FIELDS[name].has_parts:
        return column.is_not_null()
    return column.fill_null(False) if column.has_nulls() else column


def count_answers(respondents: Respondents, grouping: Grouping, answered: Bools, log: Log) -> list[Tally]:
    """A tally of each wave's answers. Logs what was found in the rows that are still kept."""
    wave, waves = grouping.wave, len(grouping.labels)
    tallies = [Tally(files) for files in _files_by_wave(respondents, grouping)]
    asked = per_wave(wave, waves, respondents.kept)
    for tally, count in zip(tallies, asked.tolist(), strict=True):
        tally.asked = count

    for name in FIELDS:
        if name in _REPORTED_ALREADY or name not in respondents:
            continue
        among = respondents.kept & answered if name in _OF_ANSWERING_ROWS else respondents.kept
        found = respondents.flagged.get(name, [])
        invalid = _count(wave, waves, among, [each for each in found if each.kind.cure])
        rescaled = _count(wave, waves, among, [each for each in found if each.kind is kinds.RESCALED])
        if name in _OF_ANSWERING_ROWS:
            given: Ints = per_wave(wave, waves, among) - invalid
        else:
            given = asked - _count_unanswered(respondents, name, grouping)
        for index, tally in enumerate(tallies):
            tally.answered[name], tally.invalid[name] = int(given[index]), int(invalid[index])
            tally.rescaled[name] = int(rescaled[index])
        _report(respondents, name, grouping, among, given + invalid, invalid, log)
    return tallies


def _count_unanswered(respondents: Respondents, name: str, grouping: Grouping) -> Ints:
    """How many kept rows of each wave have a blank or invalid answer. They are fewer than the rest, so quicker."""
    unanswered = respondents.is_invalid(name)
    unanswered[rows_where(~has_answer(respondents.frame, name))] = True
    return per_wave(grouping.wave, len(grouping.labels), unanswered & respondents.kept)


def _count(wave: Ints, waves: int, among: Bools, found: list[Flagged]) -> Ints:
    """How many of these flagged rows each wave has."""
    rows = np.concatenate([np.zeros(0, np.int64), *(each.rows for each in found)])
    return per_wave(wave[rows], waves, among[rows])


def _report(
    respondents: Respondents, name: str, grouping: Grouping, among: Bools, totals: Ints, invalid: Ints, log: Log
) -> None:
    is_spare = name in log.spare and not log.strict
    for index, label in enumerate(grouping.labels):
        if not too_many(invalid[index], totals[index]):
            continue
        if is_spare:
            log.note(f"Left out {name}, which the forecast does not use: over {MAX_INVALID:.0%} of it cannot be read.")
            respondents.frame = respondents.frame.drop(name)
            return
        problems = [each for each in respondents.problems(name, among & (grouping.wave == index)) if each.kind.cure]
        what = f"{name}s" if name in _OF_ANSWERING_ROWS else f"{name} answers"
        log.refuse_too_many(problems, totals[index], f"{what} in {wave_name(label)}")
    is_side_question = is_spare and FIELDS[name].holds is not Holds.TURNOUT
    for problem in respondents.problems(name, among):
        log.add(problem._replace(kind=kinds.beside_the_forecast(problem.kind)) if is_side_question else problem)


def _files_by_wave(respondents: Respondents, grouping: Grouping) -> list[str]:
    names: list[list[str]] = [[] for _ in grouping.labels]
    for file in respondents.files:
        for index in waves_in(grouping, file.rows):
            names[index].append(file.layout.file)
    return [listed(each, 3) for each in names]


def waves_in(grouping: Grouping, rows: slice) -> list[int]:
    """The waves that these rows belong to."""
    if len(grouping.labels) == 1:
        return [0] if (grouping.wave[rows] == 0).any() else []
    return [index for index in pl.Series(grouping.wave[rows]).unique().sort() if index != NO_WAVE]


def count_rows(respondents: Respondents, grouping: Grouping, tallies: list[Tally]) -> Counter[str]:
    """Fills in each tally's rows, read and left out. Returns the rows that belong to no wave, by reason."""
    waves = len(grouping.labels)
    for tally, count in zip(tallies, per_wave(grouping.wave, waves, respondents.kept).tolist(), strict=True):
        tally.rows = count
    outside: Counter[str] = Counter()
    for reason, rows in respondents.left_out.items():
        outside[reason], *counts = np.bincount(grouping.wave[rows] + 1, minlength=waves + 1).tolist()
        for tally, count in zip(tallies, counts, strict=True):
            tally.rows += count
            tally.left_out += Counter({reason: count})
    return +outside
