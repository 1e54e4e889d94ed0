"""What the page is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl
from matplotlib.figure import Figure

from bbcast.views.report.palette import Style

ColumnSpec = tuple[str, str, Callable[[Any], str]]


class TableColumn(NamedTuple):
    heading: str
    cells: list[str]
    is_label: bool


def table(rows: pl.DataFrame, *columns: ColumnSpec) -> list[TableColumn]:
    """From each column's heading, name and format. Columns with nothing in them are left out."""
    return [
        TableColumn(heading, ["" if cell is None else text(cell) for cell in rows[name]], rows[name].dtype == pl.String)
        for heading, name, text in columns
        if rows[name].count()
    ]


@dataclass(frozen=True)
class Exhibit:
    title: str
    finding: str  # what the charts show, in a sentence; a screen reader gets it in their place
    charts: dict[str, Figure]  # by what each one's axis measures
    caption: str
    table: list[TableColumn]
    key: Sequence[Style] = ()
    source: str = ""  # the figure of the paper that this one redoes
    summary: Sequence[TableColumn] = ()  # a second table, shown open


@dataclass(frozen=True)
class Section:
    title: str
    exhibits: Sequence[Exhibit] = ()
    summary: str = ""
    items: Sequence[tuple[str, str]] = ()  # each a sentence, and its small print
    table: Sequence[TableColumn] = ()

    @property
    def has_content(self) -> bool:
        return bool(self.exhibits or self.summary)
