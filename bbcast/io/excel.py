"""Workbooks of Excel and LibreOffice: which sheet holds the table, where on it, and what its cells hold."""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bbcast.errors import BbcastError, counted, listed, place
from bbcast.io.damage import damage_refused
from bbcast.io.header import SAMPLE_ROWS, TOP_ROWS, Row, Wanted, extra_header_rows, find_header, wording
from bbcast.io.packed import ZIP, is_document
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.sources import MAX_BYTES, too_large
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import is_blank, name_key
from bbcast.io.typed import TypedTable
from bbcast.io.values import from_values, text_of
from bbcast.io.xlsx import Uncalculated, inspect_sheets

FORMULA_ERROR = Kind("cell", "read as blank", "the cell holds a formula's error", "Mend the formula, or clear the cell")
_ROWS_AT_ONCE = 200  # few enough not to wake the garbage collector


def excel_table(name: str, data: bytes, wanted: Wanted, log: Log) -> Table:
    """The table on the one visible sheet that has the columns. Each sheet is parsed once."""
    with damage_refused(name), _too_long_refused(name):
        sheets, hidden, formulas = _open(name, data)
        tops = {title: _top_rows(sheet) for title, sheet in sheets.items()}
    title, index = _choose_sheet(name, tops, wanted)
    if hidden:
        log.note(f"Read the sheet {title} of {name}, and passed over what is hidden: {listed(hidden)}.")
    return _SheetTable(name, sheets[title], index, formulas.get(title, Uncalculated({}, {})), wanted, log)


class _SheetTable(TypedTable):
    def __init__(
        self, name: str, sheet: CalamineSheet, header_row: int, uncalculated: Uncalculated, wanted: Wanted, log: Log
    ) -> None:
        top = _top_rows(sheet)
        self._above = header_row + 1 + extra_header_rows(top[header_row + 1 :], [header_row + 2], name, log)
        rows = sheet.total_height + 1 - self._above
        super().__init__(name, top[header_row], rows, self._read, (header_row + 1, self._above + 1))
        self._sheet, self._first_rows, self._uncalculated = sheet, top[self._above :], uncalculated
        self.wording = wording(top[header_row + 1 : self._above])
        self._wanted, self._log = wanted, log
        self._unused: set[int] = set()

    def sample(self, positions: Sequence[int]) -> list[list[str]]:
        return [[row[position] for row in self._first_rows] for position in positions]

    def load(self, types: Mapping[int, ColumnType]) -> pl.DataFrame:
        # The first column is always asked for, in case it says "Total". That alone is no reason to report its faults.
        is_copy = set(types.values()) == {ColumnType.RAW}
        is_used = is_copy or types.get(0) is not ColumnType.RAW or self._wanted(self.header[0])
        self._unused = set() if is_used else {0}
        return super().load(types)

    def _read(self, positions: list[int]) -> list[pl.Series]:
        used = [position for position in positions if position not in self._unused]
        for position in used:
            self._refuse_uncalculated(position)
        with _too_long_refused(self.name):
            columns = _columns(self._sheet, self._above, positions, self._uncalculated_totals(used))
        for position, cells in zip(positions, columns, strict=True):
            errors = _take_errors(cells, self._above + 1)
            if position in used:
                lines, texts = np.array(list(errors)), np.array(list(errors.values()))
                self._log.add(Problem(FORMULA_ERROR, self.name, self.header[position], lines, texts))
        return [from_values(cells) for cells in columns]

    def _refuse_uncalculated(self, position: int) -> None:
        lines = [line for line in self._uncalculated.data.get(position, []) if line > self._above]
        if lines:
            raise BbcastError(
                f"the file has no calculated value for {counted(len(lines), 'formula')} in this column",
                "Open it in Excel or LibreOffice, recalculate it and save it",
                place(self.name, lines[0], self.header[position]),
            )

    def _uncalculated_totals(self, positions: list[int]) -> set[int]:
        """The lines of totals that have no values, and so cannot be told by what they hold."""
        lines = {line for position in positions for line in self._uncalculated.totals.get(position, [])}
        lines = {line for line in lines if line > self._above}
        if lines:
            self._log.note(f"Skipped the totals at {place(self.name, min(lines))}.")
        return lines


def _open(name: str, data: bytes) -> tuple[dict[str, CalamineSheet], list[str], dict[str, Uncalculated]]:
    """The visible sheets by title, the titles of the hidden ones, and the formulas that have no value."""
    archive = zipfile.ZipFile(io.BytesIO(data)) if ZIP.match(data) else None
    if archive and sum(part.file_size for part in archive.filelist) > MAX_BYTES:
        raise too_large(name)
    _refuse_other_document(name, data, archive)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise _needs_password(name) from None
    except CalamineError:
        if archive and "mimetype" in archive.namelist() and archive.testzip() is None:
            # calamine gives no reason when it gives up on an .ods file, as it does on a stray cell far out.
            raise BbcastError("this .ods file cannot be read", "Save it as .xlsx or CSV", name) from None
        raise
    with book:
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
        hidden = [each.name for each in worksheets if each.name not in visible]
        formulas = inspect_sheets(name, archive, visible) if archive else {}
        return {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in visible}, hidden, formulas


def _refuse_other_document(name: str, data: bytes, archive: zipfile.ZipFile | None) -> None:
    """Texts, slides and locked workbooks come in the same containers as workbooks."""
    if archive is None:
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise _needs_password(name)
        is_other = any(part.encode("utf-16-le") in data for part in ("WordDocument", "PowerPoint Document"))
        is_other = is_other and "Workbook".encode("utf-16-le") not in data
    elif not is_document(archive):
        raise BbcastError("the file is a zip within another archive", "Unpack it first", name)
    elif "mimetype" in archive.namelist():
        is_other = b"spreadsheet" not in archive.read("mimetype")
    else:
        is_other = not any(part.lower().startswith("xl") for part in archive.namelist())
    if is_other:
        raise BbcastError("the file is an office document, but no workbook", "Save the table as CSV or Excel", name)


def _needs_password(name: str) -> BbcastError:
    return BbcastError("the workbook needs a password", "Save it without one", name)


@contextmanager
def _too_long_refused(name: str) -> Iterator[None]:
    try:
        yield
    except OverflowError:
        cause = "a cell that is formatted as a duration holds over a billion days"
        raise BbcastError(cause, "Format it as a number", name) from None


def _text(cell: object) -> str:
    return cell.value if isinstance(cell, CellError) else text_of(cell)


def _top_rows(sheet: CalamineSheet) -> list[Row]:
    """As text, from cell A1 on."""
    return [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False, nrows=SAMPLE_ROWS)]


def _choose_sheet(name: str, tops: dict[str, list[Row]], wanted: Wanted) -> tuple[str, int]:
    """The sheet whose header names the most columns we need, and that header's row."""
    found = {title: find_header(rows, wanted) for title, rows in tops.items()}
    if not any(filled for (_, filled), _ in found.values()):
        cause = f"the workbook is empty, or no visible sheet has a header in its top {TOP_ROWS} rows"
        raise BbcastError(cause, "Export it again, or unhide the sheet", name)
    title = max(found, key=lambda each: found[each][0])
    (named, _), index = found[title]
    for other, ((also_named, _), row) in found.items():
        if other == title or not also_named:
            continue
        telling = {name_key(cell) for cell in tops[other][row] if wanted(cell) > 1}
        if also_named == named or len(telling) > 1:
            cause = f"the sheets {title} and {other} both hold columns that are needed"
            raise BbcastError(cause, "Save each as a file of its own, or hide one", name)
    return title, index


def _columns(sheet: CalamineSheet, above: int, positions: list[int], skipped: set[int]) -> list[list[Any]]:
    """The cells of these columns, under the top `above` rows. Those on `skipped` lines are blank."""
    assert sheet.start is not None  # it has a header
    left = sheet.start[1]  # calamine's rows start at the first filled column
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), above, None)
    columns: list[list[Any]] = [[] for _ in positions]
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        for position, cells in zip(positions, columns, strict=True):
            cells += [row[position - left] for row in some] if position >= left else [None] * len(some)
    for cells in columns:
        for line in skipped:
            if line - above <= len(cells):
                cells[line - above - 1] = None
    return columns


def _take_errors(cells: list[Any], first_line: int) -> dict[int, str]:
    """Clears the cells that hold an error such as #DIV/0!, and gives by line those that are no way to say "blank"."""
    if CellError not in set(map(type, cells)):
        return {}
    errors = {row: cell.value for row, cell in enumerate(cells) if isinstance(cell, CellError)}
    for row in errors:
        cells[row] = None
    return {first_line + row: text for row, text in errors.items() if not is_blank(text)}
