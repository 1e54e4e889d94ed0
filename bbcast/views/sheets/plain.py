"""Any table as a sheet, with the columns and numbers that its CSV file has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from bbcast.io.workbook import Cell, Sheet, Style, Value, check_size
from bbcast.io.write import rounded
from bbcast.result import Result
from bbcast.views.about import is_made_up

MADE_UP_FOOTER = "Made-up data"

_HEADING = Style(bold=True, bg_color="#EEEEEE", bottom=1)
_ROWS_AT_A_TIME = 2000
_WIDEST = 60
_LABEL_COLUMNS = ("id", "state", "wave")
# Text that loses nothing as a number, unlike 007, 1.10 or an id of 16 digits.
_PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.0|\.[0-9]*[1-9])?$"


def sheets(result: Result) -> list[Sheet]:
    footer = MADE_UP_FOOTER if is_made_up(result) else ""
    return [table_sheet(name, table, footer) for name, table in result.items()]


def table_sheet(name: str, table: pl.DataFrame, footer: str = "") -> Sheet:
    """A row of headings over the table's rows."""
    check_size(name, table.height + 1, table.width)
    is_wave = name == "wave"  # respondents' own answers, whose numbers are shown as they were given
    columns = [_with_excel_type(series) for series in rounded(table)]
    if is_wave:
        columns = [_as_numbers(series) for series in columns]
    styles = [_style(series, is_wave) for series in columns]
    widths = [_width(series) for series in columns]
    headings = [Cell(series.name, _heading_style(series)) for series in columns]
    return Sheet(name, _rows(headings, pl.DataFrame(columns)), widths, styles, footer=footer)


def _rows(headings: list[Cell], table: pl.DataFrame) -> Iterator[Sequence[Value | Cell]]:
    yield headings
    for rows in table.iter_slices(_ROWS_AT_A_TIME):
        yield from rows.rows()


def _as_numbers(series: pl.Series) -> pl.Series:
    """A CSV export's columns all come as text. One that holds only plain numbers is given as numbers."""
    is_text = series.dtype == pl.String and series.name.lower() not in _LABEL_COLUMNS
    if is_text and series.str.contains(_PLAIN_NUMBER).all():
        return series.cast(pl.Float64)
    return series


def _with_excel_type(series: pl.Series) -> pl.Series:
    """The column as numbers, dates or true and false, or else as text."""
    dtype = series.dtype
    is_local_time = isinstance(dtype, pl.Datetime) and dtype.time_zone is None
    if dtype.is_integer() or dtype in (pl.Float64, pl.Boolean, pl.Date, pl.String) or is_local_time:
        return series
    text = series.dt.to_string() if dtype.is_temporal() else series.cast(pl.String)
    # By way of text, so that a single-precision 0.1 does not become 0.100000001.
    return text.cast(pl.Float64) if dtype.is_float() else text


def _heading_style(series: pl.Series) -> Style:
    return replace(_HEADING, align="left" if series.dtype == pl.String else "right")


def _style(series: pl.Series, as_given: bool) -> Style:
    """Plain where Excel's own look will do, since such cells are the quickest to write."""
    if series.dtype == pl.String:
        return Style()
    if series.dtype == pl.Boolean:
        return Style(_number_format(series, as_given), align="right")
    return Style(_number_format(series, as_given))


def _number_format(series: pl.Series, as_given: bool) -> str | None:
    if series.dtype.is_temporal():
        return "yyyy-mm-dd" if series.dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"
    if series.dtype == pl.Boolean:
        return '"TRUE";"TRUE";"FALSE"'  # without it, LibreOffice shows some as 1 and 0
    if series.dtype.is_integer() or (as_given and (series == series.floor()).all()):
        return "0" if _largest(series) >= 1e11 else None  # beyond this, General has an exponent
    largest = _largest(series)
    if as_given or 0 < largest < 0.01 or largest >= 1e12:
        return None  # Excel's General, which keeps the leading digits of any number
    return "0.000" if largest <= 1 else "#,##0.00"


def _largest(series: pl.Series) -> float:
    sizes = series.cast(pl.Float64).abs()
    largest = sizes.filter(sizes.is_finite()).max()
    return largest if isinstance(largest, float) else 0.0


def _width(series: pl.Series) -> int:
    """In characters, with room for the heading and the longest cell."""
    if series.dtype == pl.String:
        longest = series.str.len_chars().max()
        cells = longest if isinstance(longest, int) else 0
    elif series.dtype.is_temporal():
        cells = len("2020-10-31" if series.dtype == pl.Date else "2020-10-31 12:00:00")
    elif series.dtype.is_numeric():
        cells = max(len(f"{-_largest(series):,.2f}"), 8)
    else:
        cells = len("FALSE")
    return min(max(cells, len(series.name)), _WIDEST) + 3
