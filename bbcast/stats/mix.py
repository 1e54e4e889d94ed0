"""The aggregation step: how much each question counts."""

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.stats.fit import Slopes


def question_weights(slopes: Slopes, n: Floats) -> Floats:
    """(own, social, winner) by draw and state; NaN where n is 0."""
    b, c, q = slopes
    k = q + ratio(1 - q, n)
    weights = np.stack([b * (1 - k), c * (1 - k), k])
    return np.asarray(weights / weights.sum(0))


def mix(weights: Floats, forecasts: Floats) -> Floats:
    """The weighted mean of forecasts by (question, option, draw, state); NaN where a state lacks any."""
    return np.asarray(np.einsum("q...,qk...->k...", weights, forecasts))
