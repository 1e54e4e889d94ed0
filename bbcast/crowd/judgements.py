"""A crowd as arrays with an entry per usable row."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bbcast.arrays import Floats, Ints, group_sums, ratio


@dataclass(frozen=True)
class Judgements:
    questions: int
    question: Ints
    estimate: Floats
    guess: Floats  # of the others' average estimate
    gaps: dict[str, Floats] = field(default_factory=dict)  # each response minus its optimal value, NaN if unknown

    @cached_property
    def judges(self) -> Ints:
        """How many judges each question has."""
        return np.bincount(self.question, minlength=self.questions)

    @cached_property
    def mean(self) -> Floats:
        return self.average(self.estimate)

    @cached_property
    def surprise(self) -> Floats:
        """How far the mean estimate is above the mean guess."""
        return self.average(self.estimate - self.guess)

    def total(self, values: Floats) -> Floats:
        """Each question's sum of a value per row."""
        return group_sums(self.question, self.questions, values)

    def average(self, values: Floats) -> Floats:
        return ratio(self.total(values), self.judges)

    def mean_gap(self, response: str) -> Floats:
        """Each question's mean gap, over the rows that have an optimal response."""
        gaps = self.gaps[response]
        known = group_sums(self.question, self.questions, ~np.isnan(gaps))
        return ratio(self.total(np.nan_to_num(gaps)), known)
