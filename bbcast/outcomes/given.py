"""What if: the draws in which the states of --given go as it says."""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.election import Election
from bbcast.elections.presets import aliases
from bbcast.errors import BbcastError, UsageError, listed, quoted
from bbcast.settings import Settings

FEWEST_DRAWS = 50  # a chance from fewer could be over 14 points off


class Given(NamedTuple):
    election: Election
    winners: dict[int, int]  # the contender that wins each of these states

    @property
    def named(self) -> dict[str, str]:
        """Each state's name and its winner's."""
        names = self.election.contenders.names
        return {self.election.names[state]: names[winner] for state, winner in self.winners.items()}

    def holds(self, by_option: Floats) -> Bools:
        """By draw, for shares by (option, draw, state). It never holds where a state has no forecast."""
        shares = self.election.contenders.shares(by_option[..., list(self.winners)])
        holds = np.ones(shares.shape[1], bool)
        for state, winner in enumerate(self.winners.values()):
            rivals = np.delete(shares[..., state], winner, axis=0)
            holds &= shares[winner, :, state] > rivals.max(0)
        return holds


def find_given(settings: Settings, election: Election) -> Given | None:
    """The states and winners that --given names, if any."""
    winners: dict[int, int] = {}
    for name, winner in settings.given_winners:
        state = election.regions.find(name)
        if state is None:
            cause = f"--given names {quoted(name)}, which is no region of the poll"
            raise BbcastError(cause, f"Choose from {listed(election.regions.names)}")
        if state in winners:
            raise UsageError(f"--given names {election.names[state]} twice", "Give each one winner")
        winners[state] = election.contenders.find(winner, aliases(settings.election), "--given")
    if winners and not settings.draws:
        raise UsageError("--given needs draws", "Drop --draws 0")
    return Given(election, winners) if winners else None
