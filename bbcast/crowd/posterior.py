"""What the crowd's shared and private evidence says of the quantity's mean, and of its next observation."""

from typing import NamedTuple

import numpy as np
from scipy import special  # scipy.stats has the same quantiles, but is much slower to import

from bbcast.arrays import Floats
from bbcast.crowd.judgements import Judgements
from bbcast.settings.pivot import PivotSettings

_MAX_CELLS = 1 << 20  # of the beta-binomial's probabilities, held at once


class Intervals(NamedTuple):
    """Each is (low and high, question)."""

    posterior: Floats
    predictive: Floats


def posterior(crowd: Judgements, settings: PivotSettings) -> dict[str, Floats]:
    """The table's columns. A question whose evidence the family cannot have is NaN in all."""
    shared_size, private_size = settings.shared_size, settings.private_size
    assert shared_size is not None  # the settings refuse a family without its sizes
    assert private_size is not None
    shared = crowd.mean - crowd.surprise * (1 + private_size / shared_size)
    private = crowd.mean + crowd.surprise * (1 + shared_size / private_size)
    size = shared_size + crowd.judges * private_size
    total = shared_size * shared + crowd.judges * private_size * private
    if settings.family != "normal":
        possible = (total > 0) & ((total < size) | (settings.family == "gamma"))
        shared, private, total = np.where(possible, [shared, private, total], np.nan)

    tails = 0.5 + np.array([[-1], [1]]) * settings.level / 200
    trials = int(settings.trials or 1)
    if settings.precision:  # only the family's own parameter can be set
        ends = _normal(total, size, tails, settings.precision)
    elif settings.shape:
        ends = _gamma(total, size, tails, settings.shape)
    else:
        ends = _binomial(total, size, tails, trials)
    return {
        "shared": shared,
        "private": private,
        "mean": total / size,
        "low": ends.posterior[0],
        "high": ends.posterior[1],
        "predictive_mean": trials * total / size,
        "predictive_low": ends.predictive[0],
        "predictive_high": ends.predictive[1],
    }


def _normal(total: Floats, size: Floats, tails: Floats, precision: float) -> Intervals:
    reach = special.ndtri(tails) / np.sqrt(size * precision)
    return Intervals(total / size + reach, total / size + reach * np.sqrt(size + 1))


def _gamma(total: Floats, size: Floats, tails: Floats, shape: float) -> Intervals:
    """An inverse gamma, and the total times a beta prime."""
    seen = size * shape + 1
    odds = special.betaincinv(shape, seen, tails) / special.betainccinv(seen, shape, tails)
    return Intervals(total * shape / special.gammainccinv(seen, tails), total * odds)


def _binomial(total: Floats, size: Floats, tails: Floats, trials: int) -> Intervals:
    """A beta, and a beta-binomial."""
    step = _MAX_CELLS // trials
    counts = [
        _beta_binomial(total[first : first + step], (size - total)[first : first + step], tails, trials)
        for first in range(0, len(total), step)
    ]
    return Intervals(np.asarray(special.betaincinv(total, size - total, tails)), np.concatenate(counts, axis=1))


def _beta_binomial(successes: Floats, failures: Floats, tails: Floats, trials: int) -> Floats:
    """Quantiles of all questions at once, from each count's chance relative to the one before."""
    count = np.arange(trials)
    ratios = (trials - count) * (successes[:, None] + count) / (count + 1) / (failures[:, None] + (trials - 1 - count))
    logs = np.pad(np.log(ratios).cumsum(axis=1), ((0, 0), (1, 0)))
    up_to = np.exp(logs - logs.max(axis=1, keepdims=True)).cumsum(axis=1)
    quantiles = (up_to < (tails * up_to[:, -1])[..., None]).sum(axis=-1)
    return np.where(np.isnan(successes), np.nan, quantiles)
