"""The page's tables. None scrolls: a wide one is cut into blocks, whose rows wrap on a phone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from bbcast.errors import printable

ColumnSpec = tuple[str, str, Callable[[Any], str]]  # a heading, the name of a frame's column, and its format

# In letters of the tables' font.
_PAPER_WIDTH = 108
_PHONE_WIDTH = 42
_WIDEST_COLUMN = 24  # longer labels wrap
_GAP = 2
_WIDEST_ON_A_PHONE = 11
_FIGURES_ON_A_PHONE = 6


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    is_label: bool = False

    @property
    def width(self) -> int:
        """The letters that it needs. A heading wraps between its words."""
        longest = max(map(len, [*self.heading.split(), *self.cells]), default=0)
        return min(longest, _WIDEST_COLUMN) + _GAP


class Block(NamedTuple):
    """As many of a table's columns as fit across a sheet of paper."""

    columns: Sequence[Column]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def on_a_phone(self) -> str:
        """The class that says how its rows fit a narrow screen."""
        figures = self.columns[1:]
        if _width(self.columns) <= _PHONE_WIDTH:
            return "narrow"
        if len(figures) <= _FIGURES_ON_A_PHONE and all(column.width <= _WIDEST_ON_A_PHONE for column in figures):
            return "two-line"
        return "cards"


@dataclass(frozen=True)
class Table:
    """The first column names the rows."""

    columns: Sequence[Column]
    title: str = ""  # one without a title is folded away until the reader asks for it, or prints the page
    subheadings: Mapping[int, str] = field(default_factory=dict)  # by the row that each stands above
    note: str = ""

    @property
    def blocks(self) -> list[Block]:
        """Each begins with the labels that begin the table."""
        labels = [self.columns[0], *(column for column in self.columns[1:2] if column.is_label)]
        blocks = [list(labels)]
        for column in self.columns[len(labels) :]:
            if _width([*blocks[-1], column]) > _PAPER_WIDTH:
                blocks.append(list(labels))
            blocks[-1].append(column)
        return [Block(columns) for columns in blocks]


def table(rows: pl.DataFrame, *specs: ColumnSpec, title: str = "", note: str = "") -> Table:
    """These columns of the frame, without those that have nothing in them."""
    columns = []
    for heading, name, text in specs:
        cells = ["" if cell is None else printable(text(cell)) for cell in rows[name]]
        if any(cells):
            columns.append(Column(heading, cells, is_label=rows[name].dtype == pl.String))
    return Table(columns, title, note=note)


def _width(columns: Sequence[Column]) -> int:
    return sum(column.width for column in columns)
