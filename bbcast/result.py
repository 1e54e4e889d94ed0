"""What a command returns: named tables, and what it had to say on the way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from bbcast.errors import BbcastError, UsageError, listed, quoted
from bbcast.io.problems import Message
from bbcast.settings.tables import TABLES


@dataclass(eq=False)
class Result(Mapping[str, pl.DataFrame]):
    """Polars frames by table name. The first is the command's main table."""

    tables: dict[str, pl.DataFrame]
    messages: list[Message] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)  # for each table left empty, what it needs
    about: dict[str, Any] = field(default_factory=dict)  # what captions need, such as the margin's name
    command: str = ""  # the one that gave it
    table: str | None = None  # the one that was asked for by name

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self.tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def __repr__(self) -> str:
        main = next(iter(self))
        return f"Result with the tables {', '.join(self)}\n{main}: {self[main]}"

    @property
    def main(self) -> pl.DataFrame:
        """The first table."""
        return next(iter(self.values()))

    def only(self, table: str | None) -> "Result":
        """This result cut down to one table, which must have its inputs. None keeps all."""
        if table is None:
            return self
        if table in self.missing:
            raise BbcastError(f"the {table} table needs {self.missing[table]}")
        return replace(self, tables={table: self[table]}, missing={}, table=table)


def wanted_tables(command: str, table: str | None) -> tuple[str, ...]:
    """The tables to compute. `draws` is large, so it comes only by name."""
    if table is None:
        return tuple(name for name in TABLES[command] if name != "draws")
    if table not in TABLES[command]:
        raise UsageError(f"{command} has no table {quoted(table)}", f"Choose from {listed(TABLES[command], 12)}")
    return (table,)


Schema = Mapping[str, type[pl.DataType]]
Rows = list[dict[str, Any]]  # runs of rows, as `frame` takes them

# A column's name settles its type in every table. Any other is a float.
_TYPES: Schema = {
    **dict.fromkeys(["wave", "previous", "state", "method", "option", "fit", "reason", "group", "term"], pl.String),
    **dict.fromkeys(["variable", "level", "question", "file", "column", "value", "problem", "read_as"], pl.String),
    **dict.fromkeys(["n", "states", "overlap", "draw", "line", "judges", "questions"], pl.Int64),
    **dict.fromkeys(["answered", "unanswered", "invalid", "rescaled"], pl.Int64),
    "source": pl.String,
    "recommended": pl.Boolean,
    "weighted": pl.Boolean,
}


def columns(*names: str) -> dict[str, type[pl.DataType]]:
    """The schema of a table with these columns."""
    return {name: _TYPES.get(name, pl.Float64) for name in names}


def frame(schema: Schema, parts: Rows) -> pl.DataFrame:
    """A table from runs of rows, each with an array or one value per column. NaN and absent columns are empty."""
    heights = [_height(part) for part in parts]
    series = [_column(name, dtype, [part.get(name) for part in parts], heights) for name, dtype in schema.items()]
    return pl.DataFrame(series)


def _height(part: dict[str, Any]) -> int:
    """The length of a run's arrays, or 1 if it has only single values."""
    return max((len(values) for values in part.values() if np.ndim(values)), default=1)


def _column(name: str, dtype: type[pl.DataType], runs: list[Any], heights: list[int]) -> pl.Series:
    cells = np.empty(sum(heights), object if dtype == pl.String else np.float64)
    for run, height, end in zip(runs, heights, np.cumsum(heights), strict=True):
        cells[end - height : end] = run
    if dtype == pl.String:
        return pl.Series(name, cells.tolist(), pl.String)
    cells = np.where(np.isfinite(cells), cells + 0.0, np.nan)  # adding zero turns -0 into 0
    return pl.Series(name, cells, nan_to_null=True).cast(dtype)
