"""Raking: weights fitted to each variable's target shares in turn."""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, group_sums, ratio

TOLERANCE = 1e-8
_MAX_ROUNDS = 2000


class Target(NamedTuple):
    levels: Ints  # per respondent; len(shares) for a blank, which this variable's step leaves as it is
    shares: Floats


class Unreachable(Exception):
    """No weights give this level its share."""

    def __init__(self, variable: int, level: int) -> None:
        self.variable, self.level = variable, level


def rake(start: Floats, targets: list[Target], trim: float | None = None) -> Floats:
    """Weights of mean 1, none over `trim`."""
    # People with the same levels move together, so the fitting runs on those cells.
    cell = np.zeros(len(start), np.int64)
    for target in targets:
        cell = cell * (len(target.shares) + 1) + target.levels
        if cell.max() > len(start):
            cell = np.unique(cell, return_inverse=True)[1]
    member = np.zeros(cell.max() + 1, np.int64)
    member[cell] = np.arange(len(start))
    cell_targets = [Target(target.levels[member], target.shares) for target in targets]

    weights, excess = start / start.mean(), np.inf
    for _ in range(_MAX_ROUNDS):
        totals = group_sums(cell, len(member), weights)
        fitted = _fit_cells(totals, cell_targets)
        weights = weights * ratio(fitted * len(start) / fitted.sum(), totals, 0)[cell]
        if trim is None or weights.max() <= trim * (1 + TOLERANCE / 100):
            return np.asarray(weights).clip(0, trim)
        previous, excess = excess, np.maximum(weights - trim, 0).sum()
        weights = np.minimum(weights, trim)
        if abs(previous - excess) < 1e-5 * excess:  # raking undoes every trim
            break
    raise _furthest_off(group_sums(cell, len(member), weights), cell_targets)[1]


def _fit_cells(totals: Floats, targets: list[Target]) -> Floats:
    for _ in range(_MAX_ROUNDS):
        for target in targets:
            totals = totals * np.append(ratio(target.shares, _shares(totals, target), 0), 1)[target.levels]
        gap, worst = _furthest_off(totals, targets)
        if gap < TOLERANCE / 100:
            return totals
    if gap < TOLERANCE:
        return totals
    raise worst


def _shares(totals: Floats, target: Target) -> Floats:
    by_level = group_sums(target.levels, len(target.shares) + 1, totals)[:-1]
    return ratio(by_level, by_level.sum(), 0)


def _furthest_off(totals: Floats, targets: list[Target]) -> tuple[float, Unreachable]:
    """The largest gap, and the level that falls shortest in that variable."""
    gaps = [target.shares - _shares(totals, target) for target in targets]
    variable = int(np.argmax([np.abs(gap).max() for gap in gaps]))
    return float(np.abs(gaps[variable]).max()), Unreachable(variable, int(gaps[variable].argmax()))
