"""Rows of a side table that are no region, but sum up the others."""

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.regions import WHOLE, Regions, is_nation
from bbcast.io.lookup import Lookup
from bbcast.io.problems import Log

_TOLERANCE = 1e-3  # for rounded figures
_MIN_UNNAMED = 3  # of two regions and a third, the third could be their sum by chance


def with_totals_marked(table: Lookup, regions: Regions, log: Log, sums: bool = True) -> Lookup:
    """The table with its total, under whatever name, marked as the nation's row.

    A row is a total by what it holds: the sum of the others in every column. A polled region never is one, and a table
    of percentages (not `sums`) has none but the rows that are named as the nation.
    """
    labels = table.labels["state"]
    if not sums or not labels:
        return table
    values = np.array(list(table.numbers.values()))
    named = np.array([is_nation(label) for label in labels])
    polled = np.array([regions.find(label) is not None for label in labels])
    row = int(np.where(named | polled, -1, values.sum(0)).argmax())
    others = ~named & (np.arange(len(labels)) != row)
    is_last_of_polled = row == len(labels) - 1 and others.sum() >= 2 and polled[others].all()
    if named[row] or polled[row] or not (others.sum() >= _MIN_UNNAMED or is_last_of_polled):
        return table
    if not _is_sum(values, row, others):
        return table
    log.note(
        f"{labels[row] or 'A row without a name'} is the sum of the other rows of {table.name}, so it is no region."
    )
    if named.any():
        return _without(table, row)
    return table._replace(labels=table.labels | {"state": [*labels[:row], WHOLE, *labels[row + 1 :]]})


def _is_sum(values: Floats, row: int, others: Bools) -> bool:
    total = values[:, row]
    return bool(total.any() and np.allclose(values[:, others].sum(1), total, _TOLERANCE, 0))


def _without(table: Lookup, row: int) -> Lookup:
    return table._replace(
        lines=np.delete(table.lines, row),
        labels={name: [*cells[:row], *cells[row + 1 :]] for name, cells in table.labels.items()},
        numbers={name: np.delete(cells, row) for name, cells in table.numbers.items()},
    )
