"""Whatever a library gives for a column, as numbers, text, booleans or dates."""

import json
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from types import NoneType
from typing import Any

import numpy as np
import polars as pl

# Milliseconds from 1970 to the years 1 and 10000, between which any program can print a date.
_EARLIEST, _LATEST = -62_135_596_800_000, 253_402_300_800_000


def from_values(values: Sequence[Any]) -> pl.Series:
    """A column of Python's values. Where their types are mixed, it is text, as in a CSV file."""
    types = set(map(type, values)) - {NoneType}
    if types <= {str}:
        return pl.Series(values, dtype=pl.String)
    if types == {bool}:
        return pl.Series(values, dtype=pl.Boolean)
    if types == {date}:
        return pl.Series(values, dtype=pl.Date)
    if types <= {date, datetime} and not any(getattr(value, "tzinfo", None) for value in values):
        return pl.Series(values, dtype=pl.Datetime("ms"), strict=False)
    if types == {float}:
        return pl.Series(values, dtype=pl.Float64)
    if types <= {int, float} and all(abs(value) < 2**53 for value in values if type(value) is int):
        return pl.Series(values, dtype=pl.Float64 if float in types else pl.Int64)
    return pl.Series([None if value is None else text_of(value) for value in values], dtype=pl.String)


def joined(parts: Sequence[pl.Series]) -> pl.Series:
    """What `from_values` gives for a whole column, from what it gave for each part."""
    dtypes = {part.dtype for part in parts if part.count()}
    if len(dtypes) != 1:
        return from_values([value for part in parts for value in part.to_list()])
    (dtype,) = dtypes
    alike = [part if part.count() else pl.Series(dtype=dtype).clear(len(part)) for part in parts]
    return pl.concat(alike, rechunk=True)


def text_of(value: object) -> str:
    """One cell as text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (float, np.floating)):
        text = str(value).removesuffix(".0")
        # With three decimals, it could be taken for thousands.
        return f"{text}0" if len(text.partition(".")[2]) == 3 else text
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | dict):
        return json.dumps(value, default=str, ensure_ascii=False, skipkeys=True)
    return str(value)


def plain(series: pl.Series) -> pl.Series:
    """A polars column of any type as numbers, text, booleans or dates."""
    dtype = series.dtype
    if dtype.is_float() and dtype != pl.Float64:
        return _widened(series)
    if isinstance(dtype, pl.Decimal) and dtype.scale:
        return series.cast(pl.Float64)
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        series = series.dt.convert_time_zone("UTC")
    if dtype in (pl.Date, pl.Datetime):
        return printable_dates(series, series.to_physical())
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object, pl.Duration, pl.Time, pl.Null):
        return from_values(series.to_list())
    return series


def printable_dates(dates: pl.Series, stored: pl.Series) -> pl.Series:
    """The dates. If one is past any calendar, all are text, and that one is the number that the file stores."""
    possible = dates.dt.epoch("ms").is_between(_EARLIEST, _LATEST, closed="left").fill_null(False)
    impossible = ~possible & stored.is_not_null()
    if not impossible.any():
        return dates
    written = dates.set(impossible, None).cast(pl.String)
    return written.fill_null(stored.cast(pl.String).str.strip_suffix(".0"))


def _widened(series: pl.Series) -> pl.Series:
    """Single precision as the decimals that were typed: 99.9, not 99.900002."""
    exact = series.cast(pl.Float64)
    is_whole = exact == exact.floor()
    if is_whole.all():
        return exact
    return exact.zip_with(is_whole, series.cast(pl.String).cast(pl.Float64))
