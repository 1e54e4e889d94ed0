"""The same respondent twice: within a wave, and across two."""

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.tables.columns import NO_ID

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


def match(ids: Ints | None, other_ids: Ints | None) -> tuple[Ints, Ints]:
    """The rows of each wave, in the first one's order, whose id the other has too."""
    if ids is None or other_ids is None or not len(other_ids):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    order = np.argsort(other_ids)
    found = order[np.minimum(np.searchsorted(other_ids[order], ids), len(order) - 1)]
    rows = np.flatnonzero((other_ids[found] == ids) & (ids != NO_ID))
    return rows, found[rows]
