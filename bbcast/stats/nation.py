"""From states to the nation."""

import numpy as np

from bbcast.arrays import Floats, ratio

ENOUGH_COVERED = 0.8


def population_mean(values: Floats, population: Floats) -> Floats:
    """Over the states (the last axis, which is kept) that have a value. The population may differ by draw."""
    known = ~np.isnan(values)
    if known.all():
        return ratio(np.vecdot(values, population), population.sum(-1))[..., None]
    return ratio(np.vecdot(np.where(known, values, 0), population), np.vecdot(known, population))[..., None]


def covered(shares: Floats, population: Floats) -> float:
    """The fraction of the population whose state has a forecast."""
    return float(ratio(population[~np.isnan(shares[0, 0])].sum(), population.sum(), 0))


def is_enough(fraction: float) -> bool:
    return fraction >= ENOUGH_COVERED - 1e-12
