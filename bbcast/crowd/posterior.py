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
        possible = total > 0
        if settings.family == "binomial":
            possible &= total < size
        shared, private, total = (np.where(possible, values, np.nan) for values in (shared, private, total))

    half_level = settings.level / 200
    tails = np.array([[0.5 - half_level], [0.5 + half_level]])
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
    mean = total / size
    offsets = special.ndtri(tails) / np.sqrt(size * precision)
    return Intervals(mean + offsets, mean + offsets * np.sqrt(size + 1))


def _gamma(total: Floats, size: Floats, tails: Floats, shape: float) -> Intervals:
    """An inverse gamma, and the total times a beta prime."""
    posterior_shape = size * shape + 1
    odds = special.betaincinv(shape, posterior_shape, tails) / special.betainccinv(posterior_shape, shape, tails)
    return Intervals(total * shape / special.gammainccinv(posterior_shape, tails), total * odds)


def _binomial(total: Floats, size: Floats, tails: Floats, trials: int) -> Intervals:
    """A beta, and a beta-binomial."""
    step = _MAX_CELLS // trials
    successes, failures = total, size - total
    batches = [slice(first, first + step) for first in range(0, len(total), step)]
    counts = [_beta_binomial(successes[batch], failures[batch], tails, trials) for batch in batches]
    return Intervals(np.asarray(special.betaincinv(successes, failures, tails)), np.concatenate(counts, axis=1))


def _beta_binomial(successes: Floats, failures: Floats, tails: Floats, trials: int) -> Floats:
    """Quantiles of all questions at once, from each count's chance relative to the one before."""
    count = np.arange(trials)
    numerators = (trials - count) * (successes[:, None] + count)
    denominators = (count + 1) * (failures[:, None] + (trials - 1 - count))
    log_chances = np.log(numerators / denominators).cumsum(axis=1)
    log_chances = np.pad(log_chances, ((0, 0), (1, 0)))  # relative to a count of 0
    chances = np.exp(log_chances - log_chances.max(axis=1, keepdims=True))
    cumulative = chances.cumsum(axis=1)
    thresholds = tails * cumulative[:, -1]
    quantiles = (cumulative < thresholds[..., None]).sum(axis=-1)
    return np.where(np.isnan(successes), np.nan, quantiles)
