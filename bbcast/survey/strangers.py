"""Whether rows that share an id vote too differently to be the same people."""

import numpy as np
from numpy.linalg import norm

from bbcast.arrays import Floats, Ints, group_sums, ratio
from bbcast.stats.fit import degrees_of_freedom

_PLENTY = 50_000  # pairs
_LEAST_SCATTER = 20  # as among 40 people in an even race, or 210 in one of 95 to 5
_LEAST_LIKENESS = 0.1  # strangers give about 0, and a two-party panel in which a fifth change sides 0.36


def are_strangers(votes: list[Floats], other_votes: list[Floats], region: Ints) -> bool:
    """From each pair's two answers, as an array for each option's box. False where there is too little to go by.

    Their likeness is the RV coefficient, less what chance would give. That is a squared correlation of two tables, so
    a change of nominee does not lower it.
    """
    spread = slice(None, None, len(region) // _PLENTY + 1)
    x, y = (np.array([box[spread] for box in boxes], np.float64) for boxes in (votes, other_votes))
    in_both = (x.sum(0) > 0) & (y.sum(0) > 0)
    region = region[spread][in_both]
    people = group_sums(region, int(region.max(initial=0)) + 1)
    x, y = _within_regions(x[:, in_both], region, people), _within_regions(y[:, in_both], region, people)
    scatter, other_scatter = (x**2).sum(), (y**2).sum()
    if min(scatter, other_scatter) < _LEAST_SCATTER:
        return False
    by_chance = scatter * other_scatter / degrees_of_freedom(people)
    return bool(norm(x @ y.T) ** 2 - by_chance < _LEAST_LIKENESS * norm(x @ x.T) * norm(y @ y.T))


def _within_regions(boxes: Floats, region: Ints, people: Floats) -> Floats:
    """Shares by (option, person), less their region's mean: neighbours vote alike without being one person."""
    shares = boxes / boxes.sum(0)
    means = np.array([ratio(group_sums(region, len(people), share), people) for share in shares])
    return np.asarray(shares - means[:, region])
