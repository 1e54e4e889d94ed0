"""Small side tables, such as results and targets, in which any invalid cell is an error."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, first_true
from bbcast.errors import BbcastError, listed, place, quoted
from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.read import read_cells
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
    how: ColumnType = ColumnType.AMOUNT,
) -> Lookup:
    """A `spare` number column is dropped if it holds only words."""
    cells = read_cells(table, [(i, ColumnType.LABEL) for i in labels.values()] + [(i, how) for i in numbers.values()])
    lookup = Lookup(table.name, cells.lines, {}, {})
    for name, position in labels.items():
        lookup.labels[name] = (
            cells.labels[position].relabelled(table.value_labels.get(position, {})).map(str, object).tolist()
        )
    for name, position in numbers.items():
        column = cells.numbers[position]
        if name in spare and np.isnan(column.values).all():
            continue
        if len(column.word_rows):
            cause = f"{quoted(column.words.texts[column.words.codes[0]])} is not a number"
            raise lookup.error(column.word_rows[0], table.header[position], cause, "Give a number")
        lookup.numbers[name] = column.values
    return lookup
