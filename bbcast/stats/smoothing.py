"""A drifting margin, followed wave by wave with a Kalman filter.

How fast opinion drifts is not known, so one filter runs for each of several speeds. Each counts by how well it
foretold the recent waves. Arrays end in the place: a state, or the nation.
"""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, ratio

_SPEEDS = 2.0 ** np.arange(-1, 6, 0.5)[:, None]  # as multiples of the usual drift
_LOG_PRIOR = -0.5 * (np.log(_SPEEDS / 2) / 1.2) ** 2  # a lag costs more than noise, so it leans to the fast side
_MEMORY = 0.9  # of the evidence on the speed, from one wave to the next, so that a calm spell can end


class Smoother(NamedTuple):
    """By (speed, place)."""

    level: Floats
    variance: Floats  # NaN in a place's first wave, whose noise only the next one shows
    evidence: Floats  # a log likelihood

    @staticmethod
    def starting_at(margin: Floats) -> "Smoother":
        level = np.tile(margin, (len(_SPEEDS), 1))
        return Smoother(level, np.full_like(level, np.nan), np.zeros_like(level))

    def updated(self, margin: Floats, noise: Floats, earlier_noise: Floats, drift: float) -> "Smoother":
        """After one more wave. The noises are this wave's and the last one's, and like `drift` are variances.

        It starts again in a place that lacks a figure.
        """
        known = np.where(np.isnan(self.variance), earlier_noise, self.variance)
        expected = known + _SPEEDS**2 * drift
        total = np.maximum(expected + noise, 1e-12)
        gain = 1 - noise / total
        surprise = margin - self.level
        level = self.level + gain * surprise
        evidence = _MEMORY * self.evidence - (np.log(total) + surprise**2 / total) / 2
        restarts = np.isnan(level)
        return Smoother(
            np.where(restarts, margin, level), np.where(restarts, np.nan, gain * noise), np.where(restarts, 0, evidence)
        )

    def estimate(self) -> tuple[Floats, Floats]:
        """The smoothed margin and its variance, by place."""
        log_weights = self.evidence + _LOG_PRIOR
        weights = np.exp(log_weights - log_weights.max(0))
        weights = ratio(weights, weights.sum(0))
        mean = (weights * self.level).sum(0)
        return mean, (weights * (self.variance + (self.level - mean) ** 2)).sum(0)
