"""Tables that a Python caller holds in memory: polars, pandas and Arrow frames."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from bbcast.errors import BbcastError
from bbcast.io.table import Table
from bbcast.io.typed import TypedTable
from bbcast.io.values import from_values, plain

_ANY_ZONE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"


@contextmanager
def any_time_zone() -> Iterator[None]:
    """Lets polars open an Arrow column whose zone is an offset such as +05:30, at which it otherwise panics."""
    before = os.environ.get(_ANY_ZONE)
    os.environ[_ANY_ZONE] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_ANY_ZONE]
        else:
            os.environ[_ANY_ZONE] = before


def frame_table(name: str, frame: Any) -> Table:
    """Only the columns that are loaded are converted."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(frame, pandas.DataFrame):
        return _pandas_table(name, frame)
    converted = _to_polars(name, frame)

    def load(positions: list[int], rows: int) -> list[pl.Series]:
        with any_time_zone():
            return [plain(converted.to_series(position).head(rows)) for position in positions]

    return TypedTable(name, converted.columns, converted.height, load)


def _to_polars(name: str, frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame):
        return frame
    try:
        with any_time_zone():
            return frame.collect() if isinstance(frame, pl.LazyFrame) else pl.DataFrame(frame)
    except (pl.exceptions.PolarsError, TypeError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise BbcastError(f"polars cannot read it ({reason})", "Give a polars or pandas DataFrame", name) from None


def _pandas_table(name: str, frame: Any) -> Table:
    """A named index counts as a column. This needs no pyarrow."""
    levels = [title for title in frame.index.names if title is not None and title not in frame.columns]
    if levels:
        frame = frame.reset_index(level=levels)

    def load(positions: list[int], rows: int) -> list[pl.Series]:
        return [plain(_from_pandas(frame.iloc[:rows, position])) for position in positions]

    return TypedTable(name, [_column_name(title) for title in frame.columns], len(frame), load)


def _column_name(title: object) -> str:
    """Names on several levels, such as ("own", "dem"), are joined."""
    return "_".join(str(part) for part in title if part != "") if isinstance(title, tuple) else str(title)


def _from_pandas(column: Any) -> pl.Series:
    kind = column.dtype.kind
    if kind == "f":
        stored = getattr(column.dtype, "numpy_dtype", None)  # only types that can hold pd.NA have one
        return pl.Series(column.to_numpy(stored, na_value=float("nan")), nan_to_null=True)
    if kind in "iub" and not column.hasnans:
        return pl.Series(column.to_numpy())
    if str(column.dtype).startswith("datetime64"):
        return pl.Series(column.to_numpy("datetime64[us]"))  # in UTC, if it has a zone
    return from_values(column.astype(object).where(column.notna(), None).tolist())
