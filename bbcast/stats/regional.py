"""How each region's swing differs from its area's: a Gaussian process, in which regions that are alike swing alike.

docs/anchored.md has the formulas. Every matrix is diagonal plus low rank and is never formed, so the cost is linear
in the number of regions. Arrays end in the region.
"""

import numpy as np

from bbcast.arrays import Bools, Floats, Random, ratio
from bbcast.stats.nation import ENOUGH_COVERED

_TRAIT_EFFECT = 0.10  # the swing that goes with a demographic share, per unit of it
_STRETCH = 0.15  # how far a poll may stretch or flatten every region's lean
_HARDLY_STOOD = 0.25  # a scale that goes with about a sixteenth of the option's usual share
_SURGE = (0.10, 0.15)  # the gain over which an option that has tripled comes to count as new
_MOST_OVERSAMPLED = 1.5


def swing_scale(baseline: Floats, area: Floats, swings: Floats, respondents: Floats) -> Floats:
    """How much of the area's swing each region takes, by (option, region): none where an option did not stand.

    That pattern gives way to an even one where the poll shows that the option has outgrown its baseline. `swings` are
    the poll's, and `respondents` is each region's share of them.
    """
    scale = _baseline_scale(baseline, area)
    overall = swings @ respondents
    last = baseline @ area
    surge = np.interp(overall, _SURGE, (0, 1)) * (overall > 2 * last)

    elsewhere = (scale < _HARDLY_STOOD) * respondents
    gain_elsewhere = ratio((swings * elsewhere).sum(1), elsewhere.sum(1), 0)
    spread_out = np.clip(ratio(gain_elsewhere, overall, 0), 0, 1)
    even = np.where(is_regional(baseline, area), spread_out, surge)[:, None]

    # A poll mostly of a regional party's home has measured the swing there, which must not be multiplied again.
    oversampled = np.maximum(scale @ respondents / _MOST_OVERSAMPLED, 1)[:, None]
    return np.asarray((1 - even) * scale / oversampled + even)


def is_regional(baseline: Floats, area: Floats) -> Bools:
    """By option: whether it hardly stood in over a fifth of the area."""
    return np.asarray((_baseline_scale(baseline, area) >= _HARDLY_STOOD) @ area < ENOUGH_COVERED)


def _baseline_scale(baseline: Floats, area: Floats) -> Floats:
    scale = np.sqrt(baseline * (1 - baseline))
    return ratio(scale, (scale @ area)[:, None], 1)


def area_variance(area: Floats, traits: Floats, spread: float) -> float:
    """How far this area's swing may differ from the nation's, squared."""
    return float(spread**2 * area @ area + np.sum((_TRAIT_EFFECT * traits @ area) ** 2))


def measured_spread(departures: Floats, noise: Floats) -> float:
    """How far regions' swings differ, judging by the poll's departures by (option, region), less their noise."""
    polled = np.isfinite(noise)
    excess = 2 * (departures[:, polled] ** 2).sum(0) - noise[polled]
    return float(np.sqrt(max(np.average(excess, weights=1 / noise[polled]), 0)))


class RegionalSwings:
    """`area` is each region's share of it, and `traits` its demographic shares less the nation's.

    `noise` is the variance of each region's departure in the poll, infinite where it has none.
    """

    def __init__(self, area: Floats, traits: Floats, baseline: Floats, noise: Floats, spread: float) -> None:
        self._area, self._spread, self._noise = area, spread, noise
        self._traits = _TRAIT_EFFECT * self._centred(traits)
        ones = np.ones((1, len(area)))
        # Errors of the poll that say nothing of any region: its overall level, and a stretch of every lean.
        self._distortions = np.vstack([ones, np.sqrt(2) * _STRETCH * self._centred(baseline)])

        # The covariance of the poll's departures is diagonal + leftᵀ·right, which Woodbury's identity inverts.
        self._precision = 1 / (spread**2 + noise)
        centring = spread**2 * np.vstack([area @ area - area, -ones])
        left = np.vstack([ones, area, self._traits, self._distortions])
        self._right = np.vstack([centring, self._traits, self._distortions])
        scaled = left * self._precision
        self._correction = np.linalg.solve(np.eye(len(left)) + scaled @ self._right.T, scaled)

    def expected(self, departures: Floats) -> Floats:
        """How far each region really swung apart from the area, given how far it did in the poll."""
        scaled = departures * self._precision
        solved = scaled - (scaled @ self._right.T) @ self._correction
        own = self._centred(solved - solved.sum(-1, keepdims=True) * self._area)
        return np.asarray(self._spread**2 * own + (solved @ self._traits.T) @ self._traits)

    @property
    def variance(self) -> Floats:
        """Roughly, of what that leaves unknown in each region."""
        return np.asarray(self._spread**2 * (1 - self._spread**2 * self._precision))

    def errors(self, normals: Floats, rng: Random) -> Floats:
        """Draws of what that leaves unknown, from standard normals of the shape wanted.

        Each makes up true swings and a poll of them, and is how far `expected` then misses.
        """

        def along(directions: Floats) -> Floats:
            return rng.standard_normal((*normals.shape[:-1], len(directions))) @ directions

        true = self._spread * self._centred(normals) + along(self._traits)
        noise = np.sqrt(np.where(np.isfinite(self._noise), self._noise, 0)) * rng.standard_normal(normals.shape)
        return true - self.expected(true + noise + along(self._distortions))

    def _centred(self, values: Floats) -> Floats:
        return np.asarray(values - (values @ self._area)[..., None])
