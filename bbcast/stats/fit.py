"""The estimation step: winner = a + b·own + c·social per state, with b, c ≥ 0 and b + c ≤ 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.terms import Sums

MIN_FOR_OWN_FIT = 10
_NOTHING = 1e-10  # per respondent, what is left of a sum of squares by rounding


class Slopes(NamedTuple):
    """Each is (draw, state)."""

    own: Floats  # b
    social: Floats  # c
    independent: Floats  # q


class Fit(NamedTuple):
    slopes: Slopes
    intercepts: Floats  # (option, draw, state)
    pooled: Bools  # (1, state)


class Moments(NamedTuple):
    """Of complete respondents, by position in QUESTIONS. A question that is not asked has zeros."""

    means: Floats  # (3, option, draw, state)
    cross: Floats  # (3, 3, draw, state): centred within the state, summed over respondents and options


def moments(sums: Sums, asked: Sequence[str], n: Floats) -> Moments:
    """The means and centred cross-products of the answers. In a draw, the multipliers are rescaled to sum to n."""
    where = [QUESTIONS.index(question) for question in asked]
    per_person = ratio(1, sums.complete * (n > 0), 0)
    means = np.zeros((3, *sums.answers.shape[1:]))
    means[where] = sums.answers * per_person
    cross = np.zeros((3, 3, *sums.complete.shape))
    pairs = [(i, j) for i in where for j in where if i <= j]
    for (i, j), products in zip(pairs, sums.products, strict=True):
        covariance = products * per_person - np.einsum("k...,k...", means[i], means[j])
        cross[i, j] = cross[j, i] = np.where(n > 1, n * covariance, 0)
    return Moments(means, cross)


def degrees_of_freedom(n: Floats) -> float:
    return float(np.maximum(n - 1, 0).sum())


def needs_pooling(cross: Floats, asked: Sequence[str], n: Floats) -> Bools:
    """Too few people, or own and social answers that can't be told apart."""
    both = "own" in asked and "social" in asked
    varies = _separable(cross, n) if both else cross[0, 0] + cross[1, 1] > _NOTHING * n
    return (n < MIN_FOR_OWN_FIT) | ~varies


def fit(of: Moments, n: Floats, pooled: Bools) -> Fit:
    """Each state's slopes and intercepts. The `pooled` states share the slopes of all states together."""
    freedom = degrees_of_freedom(n)
    own_b, own_c, own_rss = least_squares(of.cross, n)
    all_b, all_c, all_rss = least_squares(of.cross.sum(-1, keepdims=True), n.sum(keepdims=True))
    b, c = np.where(pooled, all_b, own_b), np.where(pooled, all_c, own_c)
    variance = np.where(pooled, ratio(all_rss, freedom, np.inf), ratio(own_rss, n - 1, 0))

    own, social, winner = of.means
    a = np.maximum(winner - b * own - c * social, 0)
    spread = a.sum(0) ** 2 - np.einsum("k...,k...", a, a)
    # The formula as the paper prints it, on which its figures rest; see docs/method.md.
    q = np.minimum(ratio((1 - c) * variance, np.where(spread > _NOTHING, spread, 0), 1), 1)
    return Fit(Slopes(b, c, q), a, pooled)


def least_squares(cross: Floats, n: Floats) -> tuple[Floats, Floats, Floats]:
    """b, c and the residual sum of squares. The optimum is on one of the triangle's edges, or inside it."""
    (xx, xs, xy), (_, ss, sy), (_, _, yy) = cross
    least = _NOTHING * n
    separable = _separable(cross, n)

    def along(top: Floats, bottom: Floats) -> Floats:
        return np.clip(ratio(top, bottom * (bottom > least), 0), 0, 1)

    def rss(b: Floats, c: Floats) -> Floats:
        return np.asarray(yy + b * (b * xx - 2 * xy) + c * (c * ss - 2 * sy + 2 * b * xs))

    zero = np.zeros_like(xx)
    on_far_edge = along(xy - sy - xs + ss, xx - 2 * xs + ss)
    determinant = separable * (xx * ss - xs * xs)
    inner_b, inner_c = ratio(xy * ss - sy * xs, determinant, -1), ratio(sy * xx - xy * xs, determinant, -1)
    b, c = along(xy, xx), zero
    best = rss(b, c)
    for new_b, new_c, allowed in [
        (zero, along(sy, ss), np.array(True)),
        (on_far_edge, 1 - on_far_edge, separable),
        (inner_b, inner_c, (inner_b >= 0) & (inner_c >= 0) & (inner_b + inner_c <= 1)),
    ]:
        new = rss(new_b, new_c)
        better = allowed & (new < best - 1e-14 * n)  # a tie stays with the earlier, so with own
        b, c, best = np.where(better, new_b, b), np.where(better, new_c, c), np.where(better, new, best)
    return b * (b > 1e-9), c * (c > 1e-9), np.maximum(best, 0)


def _separable(cross: Floats, n: Floats) -> Bools:
    xx, xs, ss = cross[0, 0], cross[0, 1], cross[1, 1]
    return np.asarray((xx > _NOTHING * n) & (ss > _NOTHING * n) & (xx * ss - xs * xs > 1e-8 * xx * ss))
