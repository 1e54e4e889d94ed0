"""The same respondent twice: within a wave, and across two."""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.io.columns import NO_ID
from bbcast.io.problems import MAX_INVALID
from bbcast.survey.wave import Wave

_SPREAD = np.int64(0x1E3779B97F4A7C15)  # keeps (id, group) pairs apart in one number


def superseded(ids: Ints, wave: Ints, dates: Floats | None) -> Ints:
    """The rows whose id comes again in their wave: later by date if there are dates, else further down."""
    pairs = ids + _SPREAD * wave if wave.any() else ids
    if (pairs[1:] > pairs[:-1]).all():
        return np.zeros(0, np.int64)
    ordered = np.sort(pairs)
    rows = np.flatnonzero(np.isin(pairs, ordered[1:][ordered[1:] == ordered[:-1]]) & (ids != NO_ID) & (wave >= 0))
    rows = rows[np.lexsort([ids[rows], wave[rows]] if dates is None else [dates[rows], ids[rows], wave[rows]])]
    again = (ids[rows[:-1]] == ids[rows[1:]]) & (wave[rows[:-1]] == wave[rows[1:]])
    return np.sort(rows[:-1][again])


class Matches(NamedTuple):
    """The people of two waves who have the same id and region."""

    rows: Ints
    other_rows: Ints
    shared_ids: int

    @property
    def moved(self) -> int:
        return self.shared_ids - len(self.rows)

    @property
    def by_chance(self) -> bool:
        """So many changed region that the ids are only row numbers."""
        return self.moved > MAX_INVALID * self.shared_ids


def match(wave: Wave, other: Wave) -> Matches:
    """From two waves' arrays. Rows come in the first one's order."""
    if "id" not in wave.frame.columns or "id" not in other.frame.columns:
        return Matches(np.zeros(0, np.int64), np.zeros(0, np.int64), 0)
    ids, other_ids = wave.codes("id"), other.codes("id")
    order = np.argsort(other_ids)
    found = order[np.minimum(np.searchsorted(other_ids[order], ids), len(order) - 1)]
    shared = np.flatnonzero((other_ids[found] == ids) & (ids != NO_ID))
    rows = shared[wave.region[shared] == other.region[found[shared]]]
    return Matches(rows, found[rows], len(shared))
