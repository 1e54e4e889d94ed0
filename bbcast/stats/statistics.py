"""Weighted means, the median split, regressions and p-values."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums, ratio, sort_by


def effective_size(weight: Floats, group: Ints, groups: int) -> Floats:
    """Kish's, per group."""
    return ratio(group_sums(group, groups, weight) ** 2, group_sums(group, groups, weight**2), 0)


class Means(NamedTuple):
    mean: Floats
    variance: Floats  # of the mean: Σw²(x − x̄)² / (Σw)²
    n: Floats


def group_means(values: Floats, group: Ints, groups: int, weight: Floats | None = None) -> Means:
    """NaN values are left out."""
    counts = ~np.isnan(values) if weight is None else ~np.isnan(values) & (weight > 0)
    if not counts.all():
        values, group, weight = values[counts], group[counts], None if weight is None else weight[counts]
    n = group_sums(group, groups)
    total = n if weight is None else group_sums(group, groups, weight)
    mean = ratio(group_sums(group, groups, values if weight is None else weight * values), total)
    deviations = values - mean[group]
    squares = (deviations if weight is None else weight * deviations) ** 2
    return Means(mean, ratio(group_sums(group, groups, squares), total**2), n)


def group_medians(values: Floats, group: Ints, groups: int) -> Floats:
    order, starts = sort_by(group, groups)
    return np.array([np.median(values[order[start:end]]) if end > start else np.nan for start, end in pairwise(starts)])


def above_median(values: Floats, group: Ints, groups: int) -> Bools:
    """Who is strictly above their group's median. Values that differ only by rounding are tied."""
    values = np.round(values, 12)
    return values > group_medians(values, group, groups)[group]


class Line(NamedTuple):
    r: float
    slope: float
    intercept: float


def weighted_line(x: Floats, y: Floats, weight: Floats) -> Line:
    """Pearson's plain r, and the line that minimises Σ weight·residual²."""
    if len(x) < 3 or np.ptp(x) < 1e-9:
        return Line(np.nan, np.nan, np.nan)
    slope, intercept = np.polyfit(x, y, 1, w=np.sqrt(weight))
    return Line(np.corrcoef(x, y)[0, 1] if np.ptp(y) > 1e-9 else np.nan, slope, intercept)


class Coefficients(NamedTuple):
    estimate: Floats
    se: Floats
    t: Floats
    p: Floats


def ordinary_least_squares(predictors: list[Floats], outcome: Floats) -> Coefficients:
    """The intercept comes first. All NaN where the data can't tell the coefficients apart."""
    from scipy.special import stdtr

    design = np.stack([np.ones(len(outcome)), *predictors])
    gram, freedom = design @ design.T, len(outcome) - len(design)
    if freedom < 1 or np.linalg.matrix_rank(gram, rtol=1e-12, hermitian=True) < len(design):
        return Coefficients(*np.full((4, len(design)), np.nan))
    inverse = np.linalg.inv(gram)
    estimate = inverse @ (design @ outcome)
    residuals = outcome - estimate @ design
    se = np.sqrt(np.diag(inverse) * (residuals @ residuals) / freedom)
    t = ratio(estimate, se * (se > 1e-12))
    return Coefficients(estimate, se, t, 2 * stdtr(freedom, -np.abs(t)))


def two_sided_p(t: Floats, freedom: Floats) -> Floats:
    """Student's, since a few people misjudge their own spread. Wallace's approximation spares importing scipy."""
    z = np.sqrt(freedom * np.log1p(ratio(t**2, freedom))) * (8 * freedom + 1) / (8 * freedom + 3)
    return np.array([math.erfc(each / math.sqrt(2)) for each in z])


def holm(p: Floats) -> Floats:
    """Holm's adjustment for testing all of them. NaN stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
