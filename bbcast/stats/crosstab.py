"""Weighted means in groups, with standard errors by linearisation, as R's `svyby` gives for `ids = ~1`."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums, ratio
from bbcast.stats.cross import cross_classify

SMALL_BASE = 50  # effective people
_ROUNDING = 1e-12  # relative to a sum, what is left of a difference that should be 0


class Grouping(NamedTuple):
    """One variable's groups."""

    codes: Ints  # each respondent's group, or `groups` for someone who is in none
    groups: int


class Banner:
    """The columns of a crosstab: everyone, and then the groups of each variable."""

    def __init__(self, people: int, groupings: Sequence[Grouping]) -> None:
        self._cross = cross_classify(people, [grouping.codes for grouping in groupings])
        self._of_cells = [Grouping(codes[self._cross.member], groups) for codes, groups in groupings]

    def sums(self, values: Floats | Bools) -> Floats:
        """The sum of the respondents' values in each column."""
        by_cell = self._cross.sums(values)
        by_group = [group_sums(codes, groups + 1, by_cell)[:-1] for codes, groups in self._of_cells]
        return np.concatenate([[by_cell.sum()], *by_group])


class Mean(NamedTuple):
    """By column. The mean is NaN where there is nobody, and the standard error also where there is one person."""

    value: Floats
    se: Floats


class Base:
    """The people that a question's percentages are of. Anyone with a weight of 0 is outside it."""

    def __init__(self, banner: Banner, weights: Floats, sample_size: int) -> None:
        """`sample_size` counts the whole sample, also those outside the base, as a survey design does."""
        self._banner = banner
        self._weights = weights
        self._correction = sample_size / max(sample_size - 1, 1)
        self.n = banner.sums(weights > 0)
        self.weight = banner.sums(weights)
        self._squared_weight = banner.sums(weights**2)
        # Kish's. Rounded, so that 50 equal weights count as 50 and not as a hair under.
        self.effective_n = np.round(ratio(self.weight**2, self._squared_weight, 0), 9)

    def mean(self, values: Floats) -> Mean:
        """The weighted mean in each column."""
        return self._estimate(self._sums(values))

    def mean_and_rest(self, values: Floats) -> tuple[Mean, Mean]:
        """The weighted mean in each column, and that of everyone who is not in the column."""
        sums = self._sums(values)
        return self._estimate(sums), self._estimate(sums[:, :1] - sums)

    def _sums(self, values: Floats) -> Floats:
        """By column, the count and the sums of w, w², wy, w²y and w²y²."""
        weighted = self._weights * values
        terms = (weighted, weighted * self._weights, weighted**2)
        return np.array([self.n, self.weight, self._squared_weight, *map(self._banner.sums, terms)])

    def _estimate(self, sums: Floats) -> Mean:
        n, w, ww, wy, wwy, wwyy = sums
        mean = np.where(n > 0, ratio(wy, w), np.nan)
        scatter = wwyy - 2 * mean * wwy + mean**2 * ww  # the sum of w²(y − mean)²
        scatter[scatter < _ROUNDING * wwyy] = 0
        se = ratio(np.sqrt(self._correction * np.maximum(scatter, 0)), w)
        return Mean(mean, np.where(n > 1, se, np.nan))


def critical_value(level: float) -> float:
    """The standard errors on each side of an interval: 1.96 for a level of 95."""
    return NormalDist().inv_cdf(0.5 + level / 200)


def margin_of_error(effective_n: float, level: float) -> float:
    """Half the interval of a share of 50%, as a fraction."""
    return critical_value(level) * float(ratio(0.5, math.sqrt(effective_n)))


def bounded_interval(mean: Mean, effective_n: Floats, level: float, lowest: float) -> tuple[Floats, Floats]:
    """The ends of a normal interval, kept from `lowest` to 1.

    Where everyone is at one end the standard error is 0, yet a few people prove little, so Wilson's bound applies.
    """
    z = critical_value(level)
    reach = z * mean.se
    is_at_an_end = (mean.value < lowest + _ROUNDING) | (mean.value > 1 - _ROUNDING)
    wilson = (1 - lowest) * z**2 / (effective_n + z**2)
    reach = np.where(is_at_an_end & (mean.se == 0), wilson, reach)
    return np.clip(mean.value - reach, lowest, 1), np.clip(mean.value + reach, lowest, 1)


def p_of_difference(first: Mean, second: Mean) -> Floats:
    """Two-sided and normal, for groups that share nobody. NaN where either has no standard error above 0."""
    z = ratio(np.abs(first.value - second.value), np.hypot(first.se, second.se))
    p = np.array([math.erfc(each / math.sqrt(2)) for each in z])
    return np.where((first.se > 0) & (second.se > 0), p, np.nan)
