"""Seats in proportion to votes, by highest averages."""

import numpy as np

from bbcast.arrays import Floats, ratio

# A party's next seat goes by its votes ÷ (its seats so far + this). Sainte-Laguë's 1, 3, 5 are twice 0.5, 1.5, 2.5.
_FIRST_DIVISOR = {"sainte-lague": 0.5, "dhondt": 1.0}
_ROUNDING = 1e-11


def apportion(votes: Floats, seats: Floats | int, rule: str) -> Floats:
    """Each party's seats in many elections at once. `votes` is by (party, ...), and `seats` fits its other axes.

    A tie for a seat goes to the party with more votes, and then to the first.
    """
    first_divisor = _FIRST_DIVISOR[rule]
    shares = ratio(votes, votes.sum(0), 0)
    # Rounding the shares of a slightly smaller house gives the seats that are certain. At most one a party is left.
    smaller_house = np.maximum(seats - (1 - first_divisor) * (shares > 0).sum(0), 0) * (1 - 100 * _ROUNDING)
    won = np.floor(shares * smaller_house + (1 - first_divisor))
    left = (seats - won.sum(0)).ravel()

    shares, won = shares.reshape(len(votes), -1), won.reshape(len(votes), -1)
    unfilled = np.flatnonzero(left > 0)
    while len(unfilled):
        contested = shares[:, unfilled]
        averages = contested / (won[:, unfilled] + first_divisor)
        is_highest = averages >= averages.max(0) * (1 - _ROUNDING)
        winner = np.where(is_highest, contested.round(12), -1).argmax(0)
        won[winner, unfilled] += 1
        left[unfilled] -= 1
        unfilled = unfilled[left[unfilled] > 0]
    return np.asarray(won.reshape(votes.shape))
