"""The anchored forecast: the last result, moved by the national swing and a little by the state's own poll."""

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.model.nation import population_mean


def trust(weights: Floats, covariance: Floats, n: Floats, swing_spread: float, state_error: float) -> Floats:
    """How far to believe that a state moved apart from the nation. `covariance` is the questions', within states."""
    sampling = ratio(2 * np.einsum("i...,ij,j...->...", weights, covariance, weights), n)
    return np.nan_to_num(ratio(swing_spread**2, swing_spread**2 + state_error**2 + sampling, 0))


def national_swing(
    forecast: Floats, baseline: Floats, population: Floats, own_less_recalled: Floats | None = None
) -> Floats:
    swing = population_mean(forecast - baseline, population)
    if own_less_recalled is None:
        return swing
    recalled_swing = population_mean(own_less_recalled, population)
    return np.where(np.isnan(recalled_swing), swing, (swing + recalled_swing) / 2)


def local_swing(forecast: Floats, baseline: Floats, population: Floats, trusted: Floats) -> Floats:
    moved = forecast - baseline
    return np.nan_to_num(trusted * (moved - population_mean(moved, population)))
