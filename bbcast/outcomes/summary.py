"""What the tables need from draws, gathered batch by batch. All the draws at once would take too much memory."""

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.elections.election import Election
from bbcast.settings import Settings
from bbcast.stats.intervals import Tails


class Summary:
    """Of one method's draws of the states, or of the nation as one state. Arrays end in the state.

    The shares' intervals are kept only `with_shares`, and the draws themselves only `with_draws`.
    """

    def __init__(
        self, election: Election, settings: Settings, states: int, with_shares: bool, with_draws: bool = False
    ) -> None:
        self._election, self._with_draws = election, with_draws
        options = len(election.options)
        self.count = 0
        self.margins = Tails((states,), settings.draws, settings.level) if election.margin else None
        self.shares = Tails((options, states), settings.draws, settings.level) if with_shares else None
        self.draws: list[Floats] = []
        self.numbers: list[Ints] = []
        self._share_sums = np.zeros((options, states))
        self._margin_squares = np.zeros(states)
        self._times_ahead = np.zeros(states)
        self._times_first = np.zeros((len(election.contenders.names), states))

    def add(self, shares: Floats, numbers: Ints) -> None:
        """A batch by (option, draw, state), and the number of each draw."""
        self.count += len(numbers)
        self._share_sums += shares.sum(1)
        contenders = self._election.contenders.shares(shares)
        self._times_first += (contenders >= contenders.max(0)).sum(1)
        if self.margins:
            margins = self._election.margin_of(shares)
            self.margins.add(margins.T)
            self._times_ahead += (margins > 0).sum(0)
            self._margin_squares += (margins**2).sum(0)
        if self.shares:
            self.shares.add(shares.swapaxes(1, 2))
        if self._with_draws:
            self.draws.append(shares)
            self.numbers.append(numbers)

    @property
    def mean(self) -> Floats:
        """The shares by (option, state)."""
        return self._share_sums / self.count

    @property
    def margin_variance(self) -> Floats:
        return np.maximum(self._margin_squares / self.count - self._election.margin_of(self.mean) ** 2, 0)

    @property
    def p_lead(self) -> Floats:
        """The chance that the margin is above 0."""
        return self._times_ahead / self.count

    @property
    def p_first(self) -> Floats:
        """By (contender, state)."""
        return self._times_first / self.count
