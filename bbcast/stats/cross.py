"""Respondents cross-classified by several variables, so that work can be done on cells instead of people."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums


class Cross(NamedTuple):
    """People who have the same level of every variable share a cell. Some cells may be empty."""

    cell: Ints  # each respondent's
    member: Ints  # a respondent from each cell, or anyone for an empty one

    def sums(self, values: Floats | Bools) -> Floats:
        """The sum of the respondents' values in each cell."""
        return group_sums(self.cell, len(self.member), values)


def cross_classify(people: int, variables: Iterable[Ints]) -> Cross:
    """The cells of these variables, each of which numbers its levels from 0. There are at most as many as people."""
    cell = np.zeros(people, np.int64)
    for levels in variables:
        cell *= int(levels.max()) + 1
        cell += levels
        if cell.max() >= people:
            cell = np.unique(cell, return_inverse=True)[1]
    member = np.zeros(cell.max() + 1, np.int64)
    member[cell] = np.arange(people)
    return Cross(cell, member)
