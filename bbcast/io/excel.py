"""Workbooks of Excel and LibreOffice: which sheet holds the table, where on it, and what its cells hold."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineSheet, CellError

from bbcast.errors import BbcastError, counted, listed, place
from bbcast.io.damage import damage_refused
from bbcast.io.header import SAMPLE_ROWS, TOP_ROWS, Row, Wanted, extra_header_rows, find_header, wording
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import is_blank, name_key
from bbcast.io.typed import TypedTable
from bbcast.io.values import from_values, joined, text_of
from bbcast.io.worksheets import Worksheet, open_sheets

FORMULA_ERROR = Kind("cell", "read as blank", "the cell holds a formula's error", "Mend the formula, or clear the cell")
_RECALCULATE = "Open it in Excel or LibreOffice, recalculate it and save it"
_ROWS_AT_ONCE = 500  # as Python's objects, a whole sheet would take twice the time and much more memory


def excel_table(name: str, data: bytes, wanted: Wanted, log: Log) -> Table:
    """The table on the one visible sheet that has the columns. Each sheet is parsed once."""
    with damage_refused(name), _too_long_refused(name):
        sheets, hidden = open_sheets(name, data)
        tops = {title: _top_rows(sheet.cells) for title, sheet in sheets.items()}
    title, index = _choose_sheet(name, tops, wanted)
    if hidden:
        log.note(f"Read the sheet {title} of {name}, and passed over what is hidden: {listed(hidden)}.")
    return _SheetTable(name, sheets[title], tops[title], index, wanted, log)


class _SheetTable(TypedTable):
    def __init__(self, name: str, sheet: Worksheet, top: list[Row], header_row: int, wanted: Wanted, log: Log) -> None:
        self._above = header_row + 1 + extra_header_rows(top[header_row + 1 :], [header_row + 2], name, log)
        rows = sheet.cells.total_height + 1 - self._above
        super().__init__(name, top[header_row], rows, self._read, (header_row + 1, self._above + 1))
        self.wording = wording(top[header_row + 1 : self._above])
        self.counts_from_1904 = sheet.counts_from_1904
        self._cells, self._uncalculated, self._first_rows = sheet.cells, sheet.uncalculated, top[self._above :]
        self._wanted, self._log = wanted, log
        self._unused: set[int] = set()

    def sample(self, positions: Sequence[int]) -> list[list[str]]:
        return [[row[position] for row in self._first_rows] for position in positions]

    def load(self, types: Mapping[int, ColumnType]) -> pl.DataFrame:
        # The first column is always asked for, in case it says "Total". That alone is no reason to report its faults.
        is_copy = set(types.values()) == {ColumnType.RAW}
        is_used = is_copy or types.get(0) is not ColumnType.RAW or self._wanted(self.header[0])
        self._unused = set() if is_used else {0}
        frame = super().load(types)
        for position, wanted in types.items():
            if wanted not in (ColumnType.RAW, ColumnType.RAW_CATEGORIES):
                self._refuse_only_empty_text(position, frame[str(position)])
        return frame

    def _read(self, positions: list[int], rows: int) -> list[pl.Series]:
        used = [position for position in positions if position not in self._unused]
        for position in used:
            self._refuse_uncalculated(position)
        parts: dict[int, list[pl.Series]] = {position: [] for position in positions}
        errors: dict[int, dict[int, str]] = {position: {} for position in positions}
        with _too_long_refused(self.name):
            for first_line, batch in _batches(self._cells, self._above, rows, self._uncalculated_totals(used)):
                for position in positions:
                    cells = [row[position] for row in batch]
                    errors[position] |= _take_errors(cells, first_line)
                    parts[position].append(from_values(cells))
        for position in used:
            lines, texts = np.array(list(errors[position])), np.array(list(errors[position].values()))
            self._log.add(Problem(FORMULA_ERROR, self.name, self.header[position], lines, texts))
        return [joined(parts[position]) for position in positions]

    def _refuse_uncalculated(self, position: int) -> None:
        lines = [line for line in self._uncalculated.data.get(position, []) if line > self._above]
        if lines:
            cause = f"the file has no calculated value for {counted(len(lines), 'formula')} in this column"
            raise BbcastError(cause, _RECALCULATE, place(self.name, lines[0], self.header[position]))

    def _refuse_only_empty_text(self, position: int, cells: pl.Series) -> None:
        """In an .xls file, only a whole column of empty results shows that they were never calculated."""
        if self._uncalculated.as_empty_text and cells.drop_nulls().unique().to_list() == [""]:
            cause = "the file has no calculated value for any formula in this column"
            cure = f"{_RECALCULATE}. If the column is rightly empty, clear it"
            raise BbcastError(cause, cure, self.where(self.header[position]))

    def _uncalculated_totals(self, positions: list[int]) -> set[int]:
        """The lines of totals that have no values, and so cannot be told by what they hold."""
        lines = {line for position in positions for line in self._uncalculated.totals.get(position, [])}
        lines = {line for line in lines if line > self._above}
        if lines:
            self._log.note(f"Skipped the totals at {place(self.name, min(lines))}.")
        return lines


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


def _batches(sheet: CalamineSheet, above: int, count: int, skipped: set[int]) -> Iterator[tuple[int, list[list[Any]]]]:
    """`count` rows under the top `above`, in batches, each with its first line. `skipped` lines are blank."""
    assert sheet.start is not None  # it has a header
    margin = [None] * sheet.start[1]  # calamine's rows start at the first filled column
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    rows = islice(rows, above, above + count)
    if margin:
        rows = (margin + row for row in rows)
    if skipped:
        rows = ([None] * len(row) if line in skipped else row for line, row in enumerate(rows, above + 1))
    first_line = above + 1
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield first_line, batch
        first_line += len(batch)


def _take_errors(cells: list[Any], first_line: int) -> dict[int, str]:
    """Clears the cells that hold an error such as #DIV/0!, and gives by line those that are no way to say "blank"."""
    if CellError not in set(map(type, cells)):
        return {}
    errors = {row: cell.value for row, cell in enumerate(cells) if isinstance(cell, CellError)}
    for row in errors:
        cells[row] = None
    return {first_line + row: text for row, text in errors.items() if not is_blank(text)}
