"""Recalled votes filed as the baseline files them. Otherwise a party that only one of them lists has a false swing."""

from collections.abc import Sequence

import numpy as np

from bbcast.arrays import Floats
from bbcast.elections.options import OTHER
from bbcast.methods.core.sample import TINY

_ENOUGH_PEOPLE = 5  # to show that a list has or lacks a party
_WRITE_INS = 0.1  # a party that so few of its voters recall was not on the list
_NEGLIGIBLE = 0.02  # of the vote


class Refiling:
    """Pools the votes for `other` and for the parties that one side lacks, and shares them out by the baseline.

    `recalled` and `last` are the shares, by option, of the recalled vote and of the baseline where these `people` live.
    """

    def __init__(self, options: Sequence[str], recalled: Floats, last: Floats, baseline: Floats, people: float) -> None:
        is_other = np.array(options) == OTHER
        is_small = last < np.sort(last)[-2]  # every list has the two largest, so without one the votes are miscoded
        self.unlisted = is_small & ~is_other & (recalled < _WRITE_INS * last) & (last * people >= _ENOUGH_PEOPLE)
        self.not_in_baseline = ~is_other & (last == 0) & (recalled * people >= _ENOUGH_PEOPLE)

        self.has_other = bool(last[is_other].any())
        heirs = is_other | (self.unlisted & self.has_other)
        self._pooled = heirs | (last == 0)
        claims = np.maximum(baseline, TINY) * heirs[:, None] if self.has_other else baseline
        self._parts = (claims / claims.sum(0))[:, None]

        missing, found = last[self.unlisted].sum(), recalled[self._pooled].sum()
        self.lacks_voters = bool(missing > _NEGLIGIBLE and (not self.has_other or found < missing / 2))
        # Votes that are spread over every option agree with the baseline whatever they were.
        self.spread = 0.0 if self.has_other else float(1 - recalled[~self._pooled].sum())
        self.is_mostly_spread = self.spread > 0.5

    def gains(self, recalled: Floats, outside: Floats) -> Floats:
        """What to add to the recalled votes, by (option, draw, region). `outside` are for no option of the poll."""
        pooled = recalled * self._pooled[:, None, None]
        return np.asarray(self._parts * (pooled.sum(0) + outside) - pooled)
