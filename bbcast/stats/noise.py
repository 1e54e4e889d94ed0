"""The parts of a draw that resampling misses: tiny states, and errors that no sample size removes."""

import numpy as np

from bbcast.arrays import Floats, ratio


def normalised(shares: Floats) -> Floats:
    """Clipped at 0 and rescaled over options."""
    clipped = np.maximum(shares, 0)
    clipped *= ratio(1, clipped.sum(0))
    return clipped


def small_state_scale(effective: Floats) -> Floats:
    """How much of one respondent's spread to add to a mean of so many. The 3 was found by simulation."""
    return np.sqrt(ratio(3, effective * (effective + 2), 0))


def with_error(shares: Floats, errors: Floats, sizes: Floats | None = None) -> Floats:
    """`errors` are normal per option, with the standard deviation that they give the margin of a 50–50 race.

    They shrink with the shares, or with `sizes` in their place.
    """
    sizes = shares if sizes is None else sizes
    pushes = np.sqrt(sizes) * errors
    pushes += shares - sizes * pushes.sum(0)
    return normalised(pushes)


def off_the_ends(shares: Floats, variance: Floats | float) -> Floats:
    """The shares with one made-up person for each option, as in Laplace's rule, so that none is exactly 0 or 1.

    A margin known to this variance is worth 1/variance people.
    """
    return normalised(shares + variance)


def answer_covariance(scatter: Floats, freedom: float, options: int) -> Floats:
    """The covariance of one person's answers, by (question and option)², from their centred cross-products.

    People who all agree show no spread, which would make a few of them certain. So a question starts from the widest
    spread, in which each person backs one option at random, and loses it as soon as its answers show their own.
    """
    widest = np.eye(options) / options - 1 / options**2
    seen = np.diag(scatter).reshape(-1, options).sum(1) / np.trace(widest)  # as so many people of the widest spread
    kept = np.exp(-2 * np.maximum(seen, 0))  # of the standard deviation; one dissenter all but ends it
    return np.asarray(scatter / max(freedom, 1) + np.kron(np.outer(kept, kept), widest))
