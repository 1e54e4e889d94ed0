"""Rows of a side table that are no region, but sum up others. A polled region never is one."""

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.elections.regions import WHOLE, Regions, is_nation
from bbcast.errors import listed, quoted
from bbcast.io.lookup import Lookup
from bbcast.io.problems import Log
from bbcast.stats.nation import is_enough

_NEAR = 0.02  # as rounding, territories or votes from abroad leave a total
_SUSPECT = 0.10  # too far to be sure that a row is the total, and too near to be sure that it is not
_EXACT = 1e-9
_MOST_SUBTOTALS = 200  # only so many of the largest rows are tried, to keep a long table quick
_MIN_UNNAMED = 3  # of two regions and a third, the third could be their sum by chance


def in_votes(values: Floats) -> bool:
    """Whether a table by (option, row) holds counts, not shares."""
    return bool(values.sum(0).max(initial=0) > 120)


def whole_of(totals: Floats) -> int:
    """100 if rows of shares that add up to these totals are in percent, and 1 if they are fractions."""
    return 100 if totals.max() > 1.2 else 1


def with_totals_marked(table: Lookup, regions: Regions, log: Log) -> Lookup:
    """The table without its subtotals, and with its total, under whatever name, marked as the nation's row.

    A row is a total by what it holds: about the sum of the others in every column.
    """
    labels = table.labels["state"]
    values = np.array(list(table.numbers.values()))
    if not labels:
        return table
    named = np.array([is_nation(label) for label in labels])
    unpolled = ~named & np.array([regions.find(label) is None for label in labels])
    if named.any() and _gap(values, int(named.argmax()), ~named) <= _NEAR:
        return table
    # In a US table other rows are left out anyway, and a poll without regions needs only the sum.
    is_strict = not regions.us and not regions.whole
    subtotals = _subtotals(values, ~named, unpolled)
    parts = ~named & ~subtotals
    total = _unnamed_total(table, values, parts, unpolled & parts, is_strict and not named.any())
    if total is not None:
        parts[total] = False
        name = labels[total] or "A row without a name"
        log.note(f"{name} is about the sum of the other rows of {table.name}, so it is no region.")
    if total is not None and not named.any():
        table = table._replace(labels=table.labels | {"state": [*labels[:total], WHOLE, *labels[total + 1 :]]})
        named[total] = True
    if named.any() and is_strict and (len(values) == 1 or in_votes(values)):
        subtotals |= _counted_twice(table, values, int(named.argmax()), parts, unpolled & parts)
    if subtotals.any():
        names = listed(labels[row] for row in np.flatnonzero(subtotals))
        log.note(f"Left out of {table.name}, being sums of its other rows: {names}.")
    return _only(table, named | (parts & ~subtotals))


def _gap(values: Floats, row: int, others: Bools) -> float:
    """How far a row is from the sum of the others, as a fraction of it."""
    total = values[:, row]
    return float(ratio(np.abs(values[:, others].sum(1) - total).sum(), total.sum(), np.inf))


def _subtotals(values: Floats, rows: Bools, unpolled: Bools) -> Bools:
    """The unpolled rows that are exactly the sum of a run of other rows, but not of them all.

    In a single column that can be chance, so it takes two.
    """
    found = np.zeros(len(rows), bool)
    if len(values) < 2 or not in_votes(values):
        return found
    sizes = values.sum(0)
    smallest_first = [int(row) for row in np.argsort(sizes, stable=True) if unpolled[row] and sizes[row] > 0]
    for row in smallest_first[-_MOST_SUBTOTALS:]:
        others = rows & ~found & (sizes < sizes[row])
        running = np.cumsum(np.pad(values[:, others], ((0, 0), (1, 0))), axis=1)
        ends = np.searchsorted(running.sum(0), running.sum(0) + sizes[row] * (1 - _EXACT)).clip(max=others.sum())
        is_sum = np.abs(running[:, ends] - running - values[:, [row]]).sum(0) <= _EXACT * sizes[row]
        is_all = _gap(values, row, rows & ~found & (np.arange(len(rows)) != row)) <= _NEAR
        found[row] = is_sum.any() and not is_all
    return found


def _unnamed_total(table: Lookup, values: Floats, rows: Bools, unpolled: Bools, is_strict: bool) -> int | None:
    """The largest unpolled row, if it is near the sum of the others. If `is_strict`, it refuses one in doubt."""
    if not unpolled.any():
        return None
    row = int(np.where(unpolled, values.sum(0), -1).argmax())
    others = rows & (np.arange(len(rows)) != row)
    is_last_of_polled = row == len(rows) - 1 and others.sum() >= 2 and not unpolled[others].any()
    if others.sum() < _MIN_UNNAMED and not is_last_of_polled:
        return None
    gap, polled = _gap(values, row, others), others & ~unpolled
    if gap <= _NEAR:
        return row
    is_sum_of_polled = polled.sum() >= _MIN_UNNAMED and _gap(values, row, polled) <= _EXACT
    if is_strict and (gap <= _SUSPECT or is_sum_of_polled):
        cause = f"{quoted(table.labels['state'][row])} is not in the poll, and could be the sum of the regions"
        raise table.error(row, "state", cause, "If it is the nation, name it Total. If it is a region, add a row Total")
    return None


def _counted_twice(table: Lookup, values: Floats, nation: int, rows: Bools, unpolled: Bools) -> Bools:
    """The unpolled rows, if they are what takes the sum of the rows above the nation's."""
    sizes = values.sum(0)
    if not unpolled.any() or not sizes[rows].max() < sizes[nation] < sizes[rows].sum() / (1 + _NEAR):
        return np.zeros(len(rows), bool)
    if _gap(values, nation, rows & ~unpolled) <= _NEAR:
        return unpolled
    row = int(np.where(unpolled, sizes, -1).argmax())
    cause = (
        f"the rows add up to more than the nation's, so one such as {quoted(table.labels['state'][row])} is a subtotal"
    )
    raise table.error(row, "state", cause, "Delete the rows that sum up others")


def _only(table: Lookup, kept: Bools) -> Lookup:
    rows = np.flatnonzero(kept)
    return table._replace(
        lines=table.lines[rows],
        labels={name: [cells[row] for row in rows] for name, cells in table.labels.items()},
        numbers={name: cells[rows] for name, cells in table.numbers.items()},
    )


def refuse_unnamed_mean(table: Lookup, regions: Regions) -> None:
    """Shares have no sum. Their nation is a first or last row that lies between the others, as a region might too."""
    labels, values = table.labels["state"], np.array(list(table.numbers.values()))
    if in_votes(values) or len(labels) < _MIN_UNNAMED or any(map(is_nation, labels)):
        return
    polled = np.array([regions.find(label) is not None for label in labels])
    if not is_enough(polled.sum() / (len(labels) - 1)):
        return
    for row in (len(labels) - 1, 0):
        others = np.delete(values, row, axis=1)
        low, high = others.min(1), others.max(1)
        is_between = (low < values[:, row]) & (values[:, row] < high)
        if not polled[row] and is_between.any() and is_between[low < high].all():
            cause = f"{quoted(labels[row])} is not in the poll, and its shares could be the nation's"
            cure = (
                "If it is the nation, name it Total. If it is a region, give votes rather than shares, or --population"
            )
            raise table.error(row, "state", cause, cure)
