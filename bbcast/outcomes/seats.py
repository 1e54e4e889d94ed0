"""A parliament's seats, shared out in proportion to the national vote or to each region's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.elections.options import OTHER
from bbcast.elections.parliament import Parliament
from bbcast.stats.apportion import apportion
from bbcast.stats.intervals import interval

_ROUNDING = 1e-12  # so that a party exactly at the threshold is in


class Seats:
    """One method's draws of them, gathered batch by batch."""

    def __init__(self, parliament: Parliament, options: Sequence[str]) -> None:
        self._parliament, self._options = parliament, options
        self._is_party = np.array([option != OTHER for option in options])
        self._batches: list[Floats] = []

    def add(self, states: Floats, nation: Floats) -> None:
        """A batch of shares, each by (option, draw, state)."""
        self._batches.append(self._share_out(states, nation))

    def columns(self, states: Floats, nation: Floats, level: float) -> dict[str, Any]:
        """A row for each party, the largest first, then for each coalition. The point forecasts give `seats`."""
        seats = self._share_out(states[:, None], nation[:, None])[:, 0]
        by_size = np.lexsort((-nation[:, 0], ~self._is_party, -seats))
        blocs = [(self._options[party],) for party in by_size] + self._parliament.coalitions
        members = np.array([[option in bloc for option in self._options] for bloc in blocs])
        columns = {"option": ["+".join(bloc) for bloc in blocs], "seats": members @ seats}
        if self._batches:
            won = members @ np.concatenate(self._batches, axis=1)
            columns["low"], columns["high"] = interval(won.T, level, whole=True)
            columns["p_any"] = (won > 0).mean(1)
            columns["p_largest"] = _p_largest(won, members, len(self._options))
            columns["p_majority"] = (won > self._parliament.seats / 2).mean(1)
        return columns

    def _share_out(self, states: Floats, nation: Floats) -> Floats:
        """The seats by (option, draw)."""
        parliament = self._parliament
        parties = nation * self._is_party[:, None, None]
        # Should no party reach the threshold, the largest is let in, so that the seats always add up.
        needed = np.minimum(parliament.threshold, parties.max(0))
        is_in = (parties >= needed - _ROUNDING) & self._is_party[:, None, None]
        national = np.where(is_in, nation, 0)
        national = np.where(national.any(0), national, is_in)
        if parliament.by_region is None:
            return apportion(national, parliament.seats, parliament.rule)[..., 0]
        has_seats = parliament.by_region > 0
        votes = np.where(is_in, states[..., has_seats], 0)
        votes = np.where(votes.any(0), votes, national)  # in a region where none of those parties has a vote
        return np.asarray(apportion(votes, parliament.by_region[has_seats], parliament.rule).sum(-1))


def _p_largest(won: Floats, members: Bools, parties: int) -> list[float]:
    """Each row's chance of having the most seats. Those that tie share the draw.

    A party's rivals are the other parties. A coalition's are the parties and coalitions wholly outside it.
    """
    chances = []
    for row, inside in enumerate(members):
        is_rival = ~(members & inside).any(1)
        if row < parties:
            is_rival[parties:] = False
        is_unbeaten = (won[is_rival] <= won[row]).all(0)
        chances.append(float(ratio(is_unbeaten, 1 + (won[is_rival] == won[row]).sum(0)).mean()))
    return chances
