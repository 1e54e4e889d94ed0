"""The questions of a topline: the three that have a box per option, and any column of labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Floats, ratio
from bbcast.commands.topline_labels import Labelled
from bbcast.elections.options import Margin, find_margin, option_name
from bbcast.survey.fields import TURNOUTS
from bbcast.survey.read import Survey
from bbcast.survey.wave import Wave


class Question(NamedTuple):
    """One question's answers in one wave."""

    name: str
    options: Sequence[str]
    answered: Bools
    share: Callable[[int], Floats]  # the fraction that each respondent gives the option at this position
    turnout: Floats | None  # for the base of likely voters

    def lead(self, margin: Margin, aliases: Mapping[str, str]) -> Floats | None:
        """Each respondent's share for the margin's first side less the second's. None if an option is not offered."""
        options = [option_name(option, aliases) for option in self.options]
        if not {*margin.first, *margin.second} <= set(options):
            return None
        signs = margin.signs(options)
        lead = np.zeros(len(self.answered))
        for position in np.flatnonzero(signs).tolist():
            lead += signs[position] * self.share(position)
        return lead


def questions_of(survey: Survey, wave: Wave, columns: Sequence[Labelled]) -> Iterator[Question]:
    """Those of the three questions and of these columns that somebody in the wave answered."""
    for name in wave.questions:
        yield _with_boxes(survey, wave, name)
    for column in columns:
        question = _of_labels(wave, column)
        if question.answered.any():
            yield question


def topline_margin(
    given: str | None, survey: Survey, columns: Sequence[Labelled], aliases: Mapping[str, str]
) -> Margin | None:
    """The margin, which --margin may also draw between a column's labels, as in approve,disapprove."""
    labels = [option_name(label, aliases) for column in columns for label in column.labels]
    if given is None and survey.options:
        return find_margin(None, survey.options, aliases)
    if given is None:
        return Margin(("dem",), ("rep",)) if {"dem", "rep"} <= set(labels) else None
    return find_margin(given, list(dict.fromkeys([*survey.options, *labels])), aliases)


def turnout_of(wave: Wave, question: str) -> Floats | None:
    """The chance of voting that goes with a question: the contacts' for social, and else the respondent's own."""
    name = TURNOUTS.get(question, TURNOUTS["own"])
    return wave.frame[name].fill_null(0).to_numpy() if wave.asks(name) else None


def _with_boxes(survey: Survey, wave: Wave, name: str) -> Question:
    no_votes = [each for each in survey.no_votes if _is_used(survey, f"{name}_{each}")]
    options = [*survey.options, *no_votes]
    boxes = wave.frame.select(f"{name}_{option}" for option in options)
    total = boxes.select(pl.sum_horizontal(pl.all())).to_series().to_numpy()

    @lru_cache(maxsize=4)  # each base and the margin ask again
    def share(position: int) -> Floats:
        return ratio(boxes.to_series(position).to_numpy(), total, 0)

    return Question(name, options, total > 0, share, turnout_of(wave, name))


def _is_used(survey: Survey, box: str) -> bool:
    """Every question has the undecided boxes of all, so only the answers show which of them it offered."""
    return any((wave.frame[box] > 0).any() for wave in survey.waves)


def _of_labels(wave: Wave, column: Labelled) -> Question:
    codes = column.codes[wave.label]

    def share(position: int) -> Floats:
        return np.asarray(codes == position, np.float64)

    return Question(column.name, column.labels, codes < len(column.labels), share, turnout_of(wave, column.name))
