"""Stata and SPSS files, whose codes can have labels. Their declared missing values come as blanks."""

import io
import re
from collections.abc import Callable
from datetime import date
from typing import Any, Literal, TypeVar

import polars as pl

from bbcast.errors import place
from bbcast.io.damage import damage_refused
from bbcast.io.dates import day_number
from bbcast.io.problems import Log
from bbcast.io.table import Table
from bbcast.io.text import key
from bbcast.io.typed import TypedTable
from bbcast.io.values import plain, printable_dates

_TYPES = {"string": pl.String, "float": pl.Float32, "double": pl.Float64}  # the others are whole numbers
_CELLS_AT_ONCE = 3_000_000  # pyreadstat makes a Python object of each

_DAY = 86_400_000  # milliseconds
_STATA_START = day_number(date(1960, 1, 1)) * _DAY
_SPSS_START = day_number(date(1582, 10, 14)) * _DAY
# Weeks, months, quarters and half-years: how many a year has, and their length in weeks or months.
_STATA_PERIODS = {"w": (52, 1, "w"), "m": (12, 1, "mo"), "q": (4, 3, "mo"), "h": (2, 6, "mo")}

T = TypeVar("T")


def labelled_table(name: str, data: bytes, suffix: Literal["dta", "sav"], log: Log, encoding: str | None) -> Table:
    file = _File(data, suffix, encoding)
    with damage_refused(name):
        header, wording, labels, height = file.in_any_encoding(file.outline)

    def load(positions: list[int], rows: int) -> list[pl.Series]:
        columns = file.in_any_encoding(lambda: file.columns(positions, rows))
        for position, series in zip(positions, columns, strict=True):
            if file.has_guessed(series, labels[position]):
                log.note(
                    "Text that is not UTF-8 was read as Windows-1252. If it looks wrong, give --encoding.",
                    place(name, column=header[position]),
                )
        return columns

    table = TypedTable(name, header, height, load)
    table.wording = {position: text for position, text in enumerate(wording) if text}
    table.value_labels.update({position: own for position, own in enumerate(labels) if own})
    return table


class _File:
    """pyreadstat's view of a file. It fails on one stray byte anywhere, so text can be fetched as bytes instead."""

    def __init__(self, data: bytes, suffix: str, encoding: str | None) -> None:
        self._data, self._suffix, self._encoding = data, suffix, encoding
        self._as_bytes = suffix == "dta" or encoding is not None  # Stata names no encoding
        self._guessed: set[str] = set()

    def in_any_encoding(self, read: Callable[[], T]) -> T:
        """What `read` gives in the file's own encoding or, if that fails, with its text fetched as bytes."""
        import pyreadstat

        if not self._as_bytes:
            try:
                return read()
            except (UnicodeDecodeError, pyreadstat.ReadstatError):
                self._as_bytes = True
        return read()

    def outline(self) -> tuple[list[str], list[str], list[dict[str, str]], int]:
        """The columns' names, their wording, their labels by the code's key, and the number of rows."""
        _, metadata = self._read(metadataonly=True)
        names = metadata.column_names
        labels = []
        for name in names:
            own = metadata.variable_value_labels.get(name, {})
            labels.append({key(self._decoded(str(code))): self._decoded(label) for code, label in own.items()})
        rows = metadata.number_rows
        if rows is None:
            rows = self._read(usecols=names[:1])[1].number_rows
        wording = [self._decoded(text or "").strip() for text in metadata.column_labels]
        return [self._decoded(name) for name in names], wording, labels, rows

    def columns(self, positions: list[int], rows: int) -> list[pl.Series]:
        _, metadata = self._read(metadataonly=True)
        names = [metadata.column_names[position] for position in positions]
        schema = {name: _TYPES.get(metadata.readstat_variable_types[name], pl.Int64) for name in names}
        step = max(_CELLS_AT_ONCE // len(names), 1)
        parts = [pl.DataFrame(schema=schema)]
        for first in range(0, rows, step):
            values, _ = self._read(usecols=names, row_offset=first, row_limit=min(step, rows - first))
            parts.append(pl.DataFrame(values, schema=schema))
            del values  # before the next part is read
        frame = pl.concat(parts)
        return [self._as_shown(frame[name], metadata.original_variable_types[name] or "") for name in names]

    def has_guessed(self, series: pl.Series, labels: dict[str, str]) -> bool:
        """Whether some of this column's text was read in an encoding that nobody named."""
        if not self._guessed:
            return False
        in_cells = series.dtype == pl.String and series.is_in(list(self._guessed)).any()
        return in_cells or not self._guessed.isdisjoint(labels.values())

    def _read(self, **how: Any) -> Any:
        import pyreadstat

        read = pyreadstat.read_dta if self._suffix == "dta" else pyreadstat.read_sav
        encoding = "ISO-8859-1" if self._as_bytes else None  # a character for each byte
        file = io.BytesIO(self._data)
        return read(file, output_format="dict", encoding=encoding, disable_datetime_conversion=True, **how)

    def _decoded(self, text: str) -> str:
        if text.isascii() or not self._as_bytes:
            return text
        stored = text.encode("latin-1")
        try:
            return stored.decode()
        except UnicodeDecodeError:
            text = stored.decode(self._encoding or "cp1252", errors="replace")
        if self._encoding is None:
            self._guessed.add(text)
        return text

    def _as_shown(self, series: pl.Series, display: str) -> pl.Series:
        """The column as its program shows it: text decoded, and numbers in a date's display format as dates."""
        if series.dtype == pl.String:
            foreign = series.filter(series.str.contains(r"[^\x00-\x7f]")).unique()
            return series.replace({text: self._decoded(text) for text in foreign}) if len(foreign) else series
        to_times = _stata_times if self._suffix == "dta" else _spss_times
        times = to_times(series.cast(pl.Float64), display)
        return plain(series) if times is None else times


def _stata_times(stored: pl.Series, display: str) -> pl.Series | None:
    """Stata counts from 1960, in a unit that the display format names. None for a format that is no date's."""
    found = re.match(r"%-?(?:d|t([dcCwmqh]))", display)
    if not found:
        return None
    unit = found[1] or "d"
    if unit in "cC":
        return _dates(stored + _STATA_START, stored, pl.Datetime("ms"))
    if unit == "d":
        return _dates(stored * _DAY + _STATA_START, stored, pl.Date())
    per_year, length, step = _STATA_PERIODS[unit]
    periods = pl.lit(stored.set(stored.abs() > 1000 * per_year, None)).cast(pl.Int32, strict=False)
    since_new_year = pl.format("{}" + step, periods % per_year * length)
    first_days = pl.select(pl.date(1960 + periods // per_year, 1, 1).dt.offset_by(since_new_year)).to_series()
    return printable_dates(first_days, stored)


def _spss_times(stored: pl.Series, display: str) -> pl.Series | None:
    """SPSS counts seconds from 1582, whatever the display format. None for a format that is no date's or time's."""
    milliseconds = stored * 1000
    if re.match(r"DATETIME|YMDHMS", display):
        return _dates(milliseconds + _SPSS_START, stored, pl.Datetime("ms"))
    if re.match(r"[AEJS]?DATE|QYR|MOYR|WKYR", display):
        return _dates(milliseconds + _SPSS_START, stored, pl.Date())
    if re.match(r"[DM]?TIME", display):
        possible = milliseconds.set(stored.abs() > 1e12, None)
        return plain(possible.cast(pl.Int64, strict=False).cast(pl.Duration("ms")))
    return None


def _dates(milliseconds: pl.Series, stored: pl.Series, dtype: pl.DataType) -> pl.Series:
    times = milliseconds.set(milliseconds.abs() > 1e15, None).round().cast(pl.Int64, strict=False)
    return printable_dates(times.cast(pl.Datetime("ms")).cast(dtype), stored)
