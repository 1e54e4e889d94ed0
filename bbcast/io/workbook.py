"""Sheets of rows to an Excel workbook, in which text stays text. A view lays the sheets out."""

import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from bbcast.errors import BbcastError, printable, quoted

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
_MAX_NAME = 31
_MAX_EXACT = 10**15  # Excel keeps 15 digits of a number
_TEXT_CUT = -2  # what XlsxWriter returns for text past a cell's limit
_CREATED = datetime(2000, 1, 1)  # in place of the clock's time, so that the same input gives the same bytes
_LINE_HEIGHT = 15  # in points
_PAGE_WIDTH = 180  # in characters; any more, and the print would be too small to read
_CURE = "Write a .csv file instead"

Value: TypeAlias = str | float | bool | date | None


@dataclass(frozen=True)
class Style:
    """How a cell looks. The names and values are those of XlsxWriter's formats."""

    num_format: str | None = None  # as in "0.0%"
    bold: bool = False
    italic: bool = False
    font_size: int | None = None
    font_color: str | None = None  # as in "#666666"
    bg_color: str | None = None
    align: str | None = None  # left, center or right
    valign: str | None = None  # top, vcenter or bottom
    text_wrap: bool = False
    bottom: int = 0  # 1 draws a line under the cell
    left: int = 0


class Cell(NamedTuple):
    """A value with a style of its own."""

    value: Value
    style: Style


@dataclass(frozen=True)
class Sheet:
    name: str  # any text: it is cut and made distinct as Excel requires
    rows: Iterable[Sequence[Value | Cell]]  # read once, so a generator keeps memory small
    widths: Sequence[float] = ()  # of the columns, in characters
    styles: Sequence[Style] = ()  # by column, for the values that are not a Cell
    frozen_rows: int = 1  # they stay in view, and repeat on each printed page
    frozen_columns: int = 0
    footer: str = ""  # on each printed page
    lines: Mapping[int, int] = field(default_factory=dict)  # by row, where text wraps: LibreOffice won't make room


def check_size(name: str, rows: int, columns: int) -> None:
    """Refuses a sheet that Excel cannot hold. A view that knows the size calls this before any row is written."""
    for size, limit, unit in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if size > limit:
            raise BbcastError(f"the sheet {quoted(name)} needs {size:,} {unit}, and Excel holds {limit:,}", _CURE)


def to_xlsx(sheets: Iterable[Sheet]) -> Iterator[bytes]:
    """The workbook, in pieces. Rows go through temporary files, so memory does not grow with them."""
    with tempfile.TemporaryDirectory(prefix="bbcast-") as folder:
        path = Path(folder) / "book.xlsx"
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": _CREATED})
        writer = _Writer(book)
        for sheet in sheets:
            writer.add(sheet)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        with path.open("rb") as file:
            while piece := file.read(1 << 20):
                yield piece


class _Writer:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._format = cache(self._new_format)
        self._taken = {"history"}  # Excel keeps this name for itself

    def add(self, sheet: Sheet) -> None:
        page = self._book.add_worksheet(self._free_name(sheet.name))
        _lay_out(page, sheet)
        column_formats = dict(enumerate(map(self._format, sheet.styles)))
        for row, items in enumerate(sheet.rows):
            if sheet.lines.get(row, 1) > 1:
                page.set_row(row, _LINE_HEIGHT * sheet.lines[row])
            check_size(sheet.name, row + 1, len(items))
            for column, item in enumerate(items):
                if isinstance(item, Cell):
                    _write(page, row, column, item.value, self._format(item.style))
                elif item is not None:
                    _write(page, row, column, item, column_formats.get(column))

    def _new_format(self, style: Style) -> Any:
        """None for the plain style, whose cells XlsxWriter writes in three quarters of the time."""
        chosen = {each.name: getattr(style, each.name) for each in fields(style) if getattr(style, each.name)}
        return self._book.add_format(chosen) if chosen else None

    def _free_name(self, wanted: str) -> str:
        allowed = re.sub(r"[\[\]:*?/\\]", " ", printable(wanted))
        name = _cut(allowed, _MAX_NAME)
        number = 1
        while name.lower() in self._taken:
            number += 1
            suffix = f" ({number})"
            name = _cut(allowed, _MAX_NAME - len(suffix)) + suffix
        self._taken.add(name.lower())
        return name


def _cut(name: str, length: int) -> str:
    """A sheet's name of at most this length, which Excel counts in UTF-16 units."""
    short = name.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")
    return short.strip("' ") or "sheet"


def _lay_out(page: Any, sheet: Sheet) -> None:
    for column, width in enumerate(sheet.widths):
        page.set_column(column, column, width)
    if sheet.frozen_rows or sheet.frozen_columns:
        page.freeze_panes(sheet.frozen_rows, sheet.frozen_columns)
    if sheet.frozen_rows:
        page.repeat_rows(0, sheet.frozen_rows - 1)
    if sheet.frozen_columns:
        page.repeat_columns(0, sheet.frozen_columns - 1)
    page.set_landscape()
    page.fit_to_pages(max(math.ceil(sum(sheet.widths) / _PAGE_WIDTH), 1), 0)
    page.set_footer(f"&L{sheet.footer.replace('&', '&&')}&R&A, page &P")
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # a label such as 01 is meant as text


def _write(page: Any, row: int, column: int, value: Value, cell_format: Any) -> None:
    """Writes by the value's type, since XlsxWriter's own `write` makes formulas and links of text."""
    if isinstance(value, str):
        if page.write_string(row, column, value, cell_format) == _TEXT_CUT:
            cause = f"row {row + 1:,} of the sheet {quoted(page.name)} has text over Excel's 32,767 characters"
            raise BbcastError(cause, _CURE)
    elif isinstance(value, bool):
        page.write_boolean(row, column, value, cell_format)
    elif isinstance(value, date):
        if value.year > 1900:
            page.write_datetime(row, column, value, cell_format)
        else:  # Excel's calendar starts in 1900, and has a leap day too many in that year
            page.write_string(row, column, value.isoformat(), cell_format)
    elif value is None or not math.isfinite(value):
        page.write_blank(row, column, None, cell_format)
    elif isinstance(value, int) and abs(value) >= _MAX_EXACT:
        page.write_string(row, column, str(value), cell_format)
    else:
        page.write_number(row, column, value, cell_format)
