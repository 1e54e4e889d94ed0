"""Shares as people type them into boxes: whole percent, often rounded, sometimes blank or not adding up."""

import numpy as np

from bbcast.arrays import Floats, Ints

_ROUNDING = 0.59  # of answers go by fives; with the chance hits of the rest, 68% of boxes do
_BLANK_OTHER = 0.14
_SMALL_SLIP, _LARGE_SLIP = 0.09, 0.03  # totals that miss 100 by up to 20, and by more


def rounded(fractions: Floats, step: Ints | int = 5) -> Floats:
    return np.asarray(np.round(100 * fractions / step) * step)


def adding_up(shares: Floats, step: Ints | int = 5) -> Floats:
    """Percent by (box, person). Rounding the running total keeps the sum at 100."""
    return np.diff(rounded(shares.cumsum(0), step), axis=0, prepend=0)


def typed(shares: Floats, rng: np.random.Generator) -> Floats:
    """The boxes dem, rep and other, with NaN for a blank."""
    n = len(shares[0])
    step = np.where(rng.random(n) < _ROUNDING, 5, 1)
    blank = rng.random(n) < _BLANK_OTHER
    other = np.where(blank, 0, rounded(shares[2], step))
    dem = rounded(shares[0] / (shares[0] + shares[1]) * (1 - other / 100), step)
    boxes = np.stack([dem, 100 - other - dem, np.where(blank, np.nan, other)])

    chance = rng.random(n)
    who = np.flatnonzero(chance < _SMALL_SLIP + _LARGE_SLIP)
    large = 5 * rng.integers(5, 11, len(who))
    small = step[who] * rng.integers(1, 4, len(who))
    size = np.where(chance[who] < _LARGE_SLIP, large, small)
    box = rng.integers(0, 2, len(who))
    slip = size * rng.choice([-1, 1], len(who))
    slipped = boxes[box, who] + slip
    boxes[box, who] += np.where((slipped < 0) | (slipped > 100), -slip, slip)  # the other way if it would not fit
    return boxes
