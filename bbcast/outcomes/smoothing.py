"""A drifting margin, followed wave by wave with a Kalman filter.

Nobody knows how fast opinion drifts, nor whether it wanders or keeps going one way. So one filter runs for each speed
and each of those two habits, and counts by how well it foretold the recent waves.
"""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, ratio

_SPEEDS = np.tile(2.0 ** np.arange(-1, 6, 0.5), 2)[:, None]  # by filter, as multiples of the usual drift
_MOMENTUM = np.repeat([0, 0.95], len(_SPEEDS) // 2)[:, None]  # the correlation of each step with the one before
_LOG_PRIOR = -0.5 * (np.log(_SPEEDS / 4) / 1.2) ** 2  # a lag costs more than noise, so it leans to the fast side
_MEMORY = 0.9  # of the evidence for a filter, from one wave to the next, so that a calm spell can end


class Smoother(NamedTuple):
    """What each filter believes, by (filter, place). A place is a state, or the nation."""

    level: Floats  # the margin
    step: Floats  # its last move, in standard deviations of that filter's moves
    level_variance: Floats  # NaN in a place's first wave, whose noise only the next one shows
    step_variance: Floats
    covariance: Floats
    evidence: Floats  # a log likelihood

    @staticmethod
    def starting_at(margin: Floats) -> "Smoother":
        level = np.tile(margin, (len(_SPEEDS), 1))
        zeros = np.zeros_like(level)
        return Smoother(level, zeros, zeros + np.nan, zeros + 1, zeros, zeros)

    def updated(self, margin: Floats, noise: Floats, earlier_noise: Floats, drift: float) -> "Smoother":
        """After one more wave. The noises are this wave's and the last one's, and like `drift` are variances.

        It starts again in a place that lacks a figure.
        """
        known = np.where(np.isnan(self.level_variance), earlier_noise, self.level_variance)
        after = self._replace(level_variance=known)._predicted(drift)._corrected(margin, noise)
        restarts = np.isnan(after.level)
        return Smoother(*np.where(restarts, self.starting_at(margin), after))

    def _predicted(self, drift: float) -> "Smoother":
        """One step on, before the wave is seen."""
        size = _SPEEDS * np.sqrt(drift)
        step = _MOMENTUM * self.step
        step_variance = _MOMENTUM**2 * self.step_variance + 1 - _MOMENTUM**2
        covariance = _MOMENTUM * self.covariance
        return Smoother(
            level=self.level + size * step,
            step=step,
            level_variance=self.level_variance + 2 * size * covariance + size**2 * step_variance,
            step_variance=step_variance,
            covariance=covariance + size * step_variance,
            evidence=_MEMORY * self.evidence,
        )

    def _corrected(self, margin: Floats, noise: Floats) -> "Smoother":
        """Once the wave is seen."""
        total = np.maximum(self.level_variance + noise, 1e-12)
        surprise = margin - self.level
        gain, step_gain = 1 - noise / total, self.covariance / total
        return Smoother(
            level=self.level + gain * surprise,
            step=self.step + step_gain * surprise,
            level_variance=gain * noise,
            step_variance=self.step_variance - step_gain * self.covariance,
            covariance=step_gain * noise,
            evidence=self.evidence - (np.log(total) + surprise**2 / total) / 2,
        )

    def estimate(self) -> tuple[Floats, Floats]:
        """The smoothed margin and its variance, by place."""
        log_weights = self.evidence + _LOG_PRIOR
        weights = np.exp(log_weights - log_weights.max(0))
        weights = ratio(weights, weights.sum(0))
        mean = (weights * self.level).sum(0)
        return mean, (weights * (self.level_variance + (self.level - mean) ** 2)).sum(0)
