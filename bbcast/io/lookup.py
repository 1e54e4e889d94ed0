"""Small side tables, such as results and targets, in which any invalid cell is an error."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Floats, Ints, first_true
from bbcast.errors import BbcastError, listed, place, quoted
from bbcast.io.cells import read_cells
from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.sources import one_source
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import name_key
from bbcast.settings.options import Input


class Lookup(NamedTuple):
    name: str
    lines: Ints
    labels: dict[str, list[str]]
    numbers: dict[str, Floats]  # NaN where blank

    def error(self, row: int, column: str | None, cause: str, cure: str) -> BbcastError:
        return BbcastError(cause, cure, place(self.name, int(self.lines[row]), column))

    def require(self, column: str, low: float = 0, high: float = np.inf, blanks: bool = False) -> Floats:
        values = self.numbers[column]
        fine = ((values >= low) & (values <= high) & np.isfinite(values)) | (blanks & np.isnan(values))
        if (row := first_true(~fine)) is not None:
            cause = "the cell is blank" if np.isnan(values[row]) else f"{values[row]:g} is out of range"
            allowed = f"from {low:g} to {high:g}" if high < np.inf else f"of {low:g} or more" if low > -np.inf else ""
            raise self.error(row, column, cause, f"Give a number {allowed}".strip())
        return values

    def require_distinct(self, keys: Sequence[object], column: str) -> None:
        first: dict[object, int] = {}
        for row, each in enumerate(keys):
            if each is not None and first.setdefault(each, row) != row:
                cause = f"{quoted(self.labels[column][row])} is on line {self.lines[first[each]]} too"
                raise self.error(row, column, cause, "Keep one row for each")


def open_lookup(
    given: Input, flag: str, names: Collection[str], log: Log, same: Callable[[str], str] = name_key
) -> Table:
    """`names` helps to find the header. Rows can't be spared here, so any problem with one is an error."""
    return open_table(one_source(given, f"given as {flag}"), lambda name: same(name) in names, log.strictly())


def read_lookup(given: Input, flag: str, labels: Sequence[str], numbers: Sequence[str], log: Log) -> Lookup:
    table = open_lookup(given, flag, [*labels, *numbers], log)
    needed = f"{flag} takes the columns {listed([*labels, *numbers])}"
    return read_columns(table, locate(table, labels, needed), locate(table, numbers, needed))


def locate(table: Table, names: Sequence[str], cure: str) -> dict[str, int]:
    positions = {}
    for name in names:
        if (position := table.find(name)) is None:
            raise BbcastError(f"there is no column {name}", cure, table.where())
        positions[name] = position
    return positions


def read_columns(
    table: Table,
    labels: dict[str, int],
    numbers: dict[str, int],
    spare: Collection[str] = (),
) -> Lookup:
    """These columns by name. A `spare` number column is dropped if it holds only words."""
    requests = [(position, ColumnType.LABEL) for position in labels.values()]
    requests += [(position, ColumnType.AMOUNT) for position in numbers.values()]
    # In a table by region, the row called Total is the nation's.
    cells = read_cells(table, requests, Log(), kept_totals=["total"] if "state" in labels else [])
    lookup = Lookup(table.name, cells.lines, {}, {})
    for name, position in labels.items():
        lookup.labels[name] = table.with_value_labels(position, cells.labels(position)).fill_null("").to_list()
    for name, position in numbers.items():
        values, words = cells.numbers(position), cells.words(position)
        if name in spare and not values.count():
            continue
        if words.count():
            row = words.is_not_null().arg_true()[0]
            raise cells.error(row, position, f"{quoted(words[row])} is not a number", "Give a number")
        lookup.numbers[name] = values.cast(pl.Float64).to_numpy(writable=True)
    return lookup
