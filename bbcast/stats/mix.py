"""The aggregation step: how much each question counts."""

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.stats.fit import Slopes

# The paper's average weights on own and social in 2020, for waves without the winner question.
FIXED_WEIGHTS = np.array([13, 59, 0]) / 72


def question_weights(slopes: Slopes, n: Floats) -> Floats:
    """(own, social, winner) by draw and state; NaN where n is 0."""
    b, c, q = slopes
    k = q + ratio(1 - q, n)
    weights = np.stack([b * (1 - k), c * (1 - k), k])
    return np.asarray(weights / weights.sum(0))


def mix(weights: Floats, forecasts: Floats) -> Floats:
    """A state that lacks any of the forecasts, (question, option, draw, state), has no mix."""
    return np.asarray(np.einsum("q...,qk...->k...", weights, forecasts))
