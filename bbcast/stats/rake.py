"""Raking: weights fitted to each variable's target shares in turn."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, group_sums, ratio
from bbcast.stats.cross import Cross, cross_classify

TOLERANCE = 1e-8
_MAX_ROUNDS = 2000


class Target(NamedTuple):
    levels: Ints  # per respondent; len(shares) for a blank, which this variable's step leaves as it is
    shares: Floats

    def achieved(self, weights: Floats) -> Floats:
        """Each level's weighted share among those who have a level."""
        by_level = group_sums(self.levels, len(self.shares) + 1, weights)[:-1]
        return ratio(by_level, by_level.sum(), 0)


class Unreachable(Exception):
    """No weights give this level its share."""

    def __init__(self, variable: int, level: int) -> None:
        self.variable = variable
        self.level = level


class TrimTooLow(Unreachable):
    """Only weights over the trim give this level its share."""


def rake(start: Floats, targets: Sequence[Target], trim: float | None = None) -> Floats:
    """Weights of mean 1 that meet the targets, with none over `trim`."""
    # People with the same levels move together, so the fitting runs on those cells.
    cross, cell_targets = _cells(targets)
    weights = start / start.mean()
    excess = np.inf
    for _ in range(_MAX_ROUNDS):
        totals = cross.sums(weights)
        fitted = _fit_cells(totals, cell_targets)
        fitted *= len(start) / fitted.sum()
        weights *= ratio(fitted, totals, 0)[cross.cell]
        if trim is None or weights.max() <= trim * (1 + TOLERANCE / 100):
            return np.asarray(np.clip(weights, 0, trim))
        previous_excess = excess
        excess = (weights[weights > trim] - trim).sum()
        np.minimum(weights, trim, out=weights)
        if abs(previous_excess - excess) < 1e-5 * excess:  # raking undoes every trim
            break
    raise TrimTooLow(*_furthest_off(_gaps(cross.sums(weights), cell_targets)))


def workable_trim(start: Floats, targets: Sequence[Target], too_low: float) -> float:
    """A trim to one decimal that `rake` meets, within a few percent of the lowest."""
    # Raking closes in ever more slowly on the very lowest, so the search starts just above it.
    trim = max(_lowest_cap(start, targets), too_low)
    step = 1.01
    while True:
        trim = math.ceil(10 * trim * step) / 10
        try:
            rake(start, targets, trim)
        except TrimTooLow:
            step = 1.03
        else:
            return trim


def design_effect(weights: Floats) -> float:
    """Kish's: the number of people for each one that they count as."""
    return float(ratio(np.mean(weights**2), np.mean(weights) ** 2))


def _cells(targets: Sequence[Target]) -> tuple[Cross, list[Target]]:
    """The respondents' cells, and the same targets for those."""
    cross = cross_classify(len(targets[0].levels), [target.levels for target in targets])
    return cross, [Target(target.levels[cross.member], target.shares) for target in targets]


def _fit_cells(totals: Floats, targets: Sequence[Target]) -> Floats:
    for _ in range(_MAX_ROUNDS):
        for target in targets:
            factors = ratio(target.shares, target.achieved(totals), 0)
            totals = totals * np.append(factors, 1)[target.levels]
        gaps = _gaps(totals, targets)
        largest = max(np.abs(gap).max() for gap in gaps)
        if largest < TOLERANCE / 100:
            break
    if largest >= TOLERANCE:
        raise Unreachable(*_furthest_off(gaps))
    return totals


def _gaps(totals: Floats, targets: Sequence[Target]) -> list[Floats]:
    """By variable, how far each level falls short of its share."""
    return [target.shares - target.achieved(totals) for target in targets]


def _furthest_off(gaps: Sequence[Floats]) -> tuple[int, int]:
    """The variable with the largest gap, and the level that falls shortest in it."""
    variable = int(np.argmax([np.abs(gap).max() for gap in gaps]))
    return variable, int(gaps[variable].argmax())


def _lowest_cap(start: Floats, targets: Sequence[Target]) -> float:
    """The lowest cap, as a multiple of the mean, under which any weights meet the targets.

    With each weight at most 1, a linear programme finds the largest total that has the right shares.
    """
    from scipy.optimize import linprog

    cross, cell_targets = _cells(targets)
    people = cross.sums(start > 0)
    on_target = []
    for levels, shares in cell_targets:
        has_level = levels < len(shares)
        on_target += [(levels == level) - share * has_level for level, share in enumerate(shares[:-1])]
    if not on_target:
        return 1.0
    bounds = [(0, count) for count in people.tolist()]
    best = linprog(-np.ones(len(people)), A_eq=np.array(on_target), b_eq=np.zeros(len(on_target)), bounds=bounds)
    return float(ratio(len(start), -(best.fun or 0), 1))
