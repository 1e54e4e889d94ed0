"""The anchored forecast: the last result, moved by the national swing and a little by the state's own poll."""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.stats.nation import population_mean
from bbcast.stats.noise import normalised, with_error


class Anchor(NamedTuple):
    baseline: Floats  # (option, 1, state)
    trust: Floats  # (1, state)
    swing_spread: float

    def national_swing(self, forecast: Floats, since_recalled: Floats | None, population: Floats) -> Floats:
        """`since_recalled` is own intention less the recalled vote."""
        swing = population_mean(forecast - self.baseline, population)
        if since_recalled is None:
            return swing
        recalled_swing = population_mean(since_recalled, population)
        return np.where(np.isnan(recalled_swing), swing, (swing + recalled_swing) / 2)

    def local_swing(self, forecast: Floats, population: Floats) -> Floats:
        moved = forecast - self.baseline
        return np.nan_to_num(self.trust * (moved - population_mean(moved, population)))

    def shares(self, swing: Floats, normals: Floats | None) -> Floats:
        """With `normals`, each state also swings by as much as its poll leaves unknown."""
        shares = normalised(self.baseline + swing)
        return shares if normals is None else with_error(shares, self.swing_spread * np.sqrt(1 - self.trust) * normals)


def trust(weights: Floats, covariance: Floats, n: Floats, swing_spread: float, state_error: float) -> Floats:
    """How far to believe that a state moved apart from the nation. `covariance` is the questions', within states."""
    sampling = ratio(2 * np.einsum("i...,ij,j...->...", weights, covariance, weights), n)
    return np.nan_to_num(ratio(swing_spread**2, swing_spread**2 + state_error**2 + sampling, 0))
