"""How far a whole area has swung since its last result. Errors and variances are of a margin, as a fraction."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, ratio

_PRIOR_PEOPLE = 2


class Signal(NamedTuple):
    """One way in which a poll measures the swing, region by region."""

    sizes: Floats  # the sum of the weights behind each region's mean; 0 where there is none
    sampling: Floats  # that mean's variance; infinite where there is none
    error: float  # the standard deviation that no sample size removes

    def mean(self, swings: Floats) -> Floats:
        """Over all respondents, from the regions' means by (option, draw, region). The last axis is kept."""
        return np.asarray(np.nan_to_num(swings) @ (self.sizes / self.sizes.sum()))[..., None]

    def variance(self) -> float:
        """How far that mean is expected to miss, squared."""
        polled = self.sizes > 0
        shares = self.sizes[polled] / self.sizes.sum()
        return float(self.error**2 + shares**2 @ self.sampling[polled])


def respondent_variance(scatter: Floats, freedom: float) -> Floats:
    """Twice the variance of one person's answer, from the squared deviations within regions, summed over options.

    Two made-up people of variance 1, as in a 50–50 race, keep a few who happen to agree from counting as exact.
    """
    return np.asarray((2 * np.maximum(scatter, 0) + _PRIOR_PEOPLE) / (freedom + _PRIOR_PEOPLE))


def signal(sizes: Floats, effective: Floats, variance: Floats, error: float) -> Signal:
    """From each region's sum of weights, its effective size and the variance of one answer."""
    sampling = ratio(variance, effective, np.inf)
    return Signal(np.where(np.isfinite(sampling), sizes, 0), sampling, error)


class Weighing(NamedTuple):
    """How much each source counts in an area's swing."""

    variances: dict[str, float]  # of each signal
    weights: dict[str, float]  # of each signal; the expected swing has the rest
    poll_variance: float  # of the swing that the signals give together
    sampling: float  # the part of `variance` that comes from sampling

    @property
    def trust(self) -> float:
        """The poll's weight in all."""
        return sum(self.weights.values())

    @property
    def variance(self) -> float:
        """Of the swing that all the sources give together."""
        return self.trust * self.poll_variance

    def poll(self, means: Mapping[str, Floats]) -> Floats:
        """The swing by the signals alone, from each one's mean."""
        precisions = [1 / variance for variance in self.variances.values()]
        return np.asarray(np.average([means[name] for name in self.variances], axis=0, weights=precisions))


def weigh(signals: Mapping[str, Signal], regional: float, prior: float, drift: float = 0) -> Weighing:
    """Each source's weight, in proportion to its precision.

    `regional` is the variance that the regions' own errors add to a signal, and `prior` that of the swing before any
    poll, which may be infinite. `drift` is what opinion gains between the interviews and the day that is forecast.
    """
    variances = {name: each.variance() + regional for name, each in signals.items()}
    precision = sum(1 / variance for variance in variances.values())
    poll_variance = 1 / precision + drift
    trust = 1 / (1 + poll_variance / prior) if prior > 0 else 0.0
    weights = {name: trust / variance / precision for name, variance in variances.items()}
    sampling = sum(weights[name] ** 2 * (each.variance() - each.error**2) for name, each in signals.items())
    return Weighing(variances, weights, poll_variance, sampling)
