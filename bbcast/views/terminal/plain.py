"""Any table as it is, for --table and for commands that need no more."""

from collections.abc import Iterator

import polars as pl

from bbcast.result import Result
from bbcast.views.terminal.layout import Column, Grid, Part
from bbcast.views.words import number

_MAX_ROWS = 2000


def view(result: Result) -> Iterator[Part]:
    for name, table in result.items():
        yield grid(name, table)


def grid(title: str, table: pl.DataFrame, most: int = _MAX_ROWS, footnote: str = "") -> Grid:
    if table.height > most:
        footnote = f"The first {most:,} of {table.height:,} rows; a pipe or -o gets them all."
    return Grid(
        title,
        [_column(series) for series in table.head(most)],
        footnote if table.height else f"No rows. {footnote}".strip(),
    )


def _column(series: pl.Series) -> Column:
    heading = series.name.replace("_", "_\n", 1) if len(series.name) > 9 else series.name
    if series.dtype.is_float():
        largest = max(map(abs, series.drop_nulls()), default=0)
        if largest and not 0.01 <= largest < 1e12:
            return Column(heading, ["" if value is None else f"{value:.3g}" for value in series])
        return Column(heading, [number(value, 3 if largest < 2 else 2) for value in series])
    cells = ["" if value is None else str(value).lower() if isinstance(value, bool) else str(value) for value in series]
    return Column(heading, cells, label=not series.dtype.is_numeric())
