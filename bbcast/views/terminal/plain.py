"""Any table as it is, for --table and for commands that need no more."""

from collections.abc import Iterator

import polars as pl

from bbcast.result import Result
from bbcast.views.formats import number, sentences
from bbcast.views.terminal.layout import Column, Grid, Part

_MAX_ROWS = 2000


def view(result: Result) -> Iterator[Part]:
    for name, table in result.items():
        yield grid(name, table)


def grid(title: str, table: pl.DataFrame, most: int = _MAX_ROWS, footnote: str = "") -> Grid:
    if table.is_empty():
        footnote = sentences("No rows.", footnote)
    columns = [_column(series) for series in table.head(most)]
    return Grid(title, columns, cut_note(most, table.height, "rows") or footnote)


def cut_note(most: int, count: int, things: str) -> str:
    """That a table shows only its first rows, if it does."""
    return f"The first {most:,} of {count:,} {things}; a pipe or -o gets them all." if count > most else ""


def _column(series: pl.Series) -> Column:
    heading = series.name.replace("_", "_\n", 1) if len(series.name) > 9 else series.name
    if series.dtype.is_float():
        largest = max(map(abs, series.drop_nulls()), default=0)
        if largest and not 0.01 <= largest < 1e12:
            return Column(heading, ["" if value is None else f"{value:.3g}" for value in series])
        return Column(heading, [number(value, 3 if largest < 2 else 2) for value in series])
    return Column(heading, [_cell(value) for value in series], label=not series.dtype.is_numeric())


def _cell(value: object) -> str:
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)
