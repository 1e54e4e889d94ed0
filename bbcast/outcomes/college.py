"""The electoral college, with each state given whole to its leader, and the state that tips it."""

from typing import Any

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.election import Election
from bbcast.stats.intervals import interval


class College:
    """One method's draws of it, gathered batch by batch. The tipping points are counted only `with_tipping`."""

    def __init__(self, election: Election, votes: Floats, with_tipping: bool) -> None:
        self._contenders, self._with_tipping = election.contenders, with_tipping
        self._voting = np.flatnonzero(votes > 0)
        self._votes = votes[self._voting]
        self._batches: list[Floats] = []
        self._times_tipping = np.zeros(len(votes))

    def add(self, by_option: Floats) -> None:
        """A batch of shares by (option, draw, state)."""
        shares = self._contenders.shares(by_option[..., self._voting])
        leads = shares == shares.max(0)
        won = leads / np.maximum(leads.sum(0), 1) @ self._votes  # those that tie share the state
        self._batches.append(won)
        if self._with_tipping:
            self._count_tipping_points(shares, won)

    def _count_tipping_points(self, shares: Floats, won: Floats) -> None:
        """Lines the states up by the winner's lead. The one that takes it past half of the votes tips the draw.

        Where the college is tied, each of those that tie has such a state, and they share the draw.
        """
        has_most = _has_most(won)
        for winner in np.flatnonzero(has_most.any(1)):
            its_draws = shares[:, has_most[winner]]
            lead = its_draws[winner] - np.delete(its_draws, winner, axis=0).max(0)
            safest_first = np.argsort(-lead, axis=1)
            past_half = self._votes[safest_first].cumsum(1) > self._votes.sum() / 2
            tipping = safest_first[np.arange(len(lead)), past_half.argmax(1)]
            np.add.at(self._times_tipping, self._voting[tipping], 1 / has_most.sum(0)[has_most[winner]])

    @property
    def won(self) -> Floats:
        """The votes by (contender, draw)."""
        return np.concatenate(self._batches, axis=1)

    @property
    def p_tipping(self) -> Floats:
        """By state."""
        return np.asarray(self._times_tipping / self.won.shape[1])

    def columns(self, level: float) -> dict[str, Any]:
        """Each contender's mean votes, their interval, and its chances of a majority and of a tie for first."""
        won = self.won
        low, high = interval(won.T, level, whole=True)
        has_most = _has_most(won)
        return {
            "option": self._contenders.names,
            "votes": won.mean(1),
            "low": low,
            "high": high,
            "p_majority": (won.round(9) > round(self._votes.sum() / 2, 9)).mean(1),
            "p_tie": (has_most & (has_most.sum(0) > 1)).mean(1),
        }


def _has_most(won: Floats) -> Bools:
    return np.asarray(won >= won.max(0) - 1e-9)
