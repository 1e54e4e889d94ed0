"""Excel workbooks: which sheet holds the table, and where on it."""

import io
import logging
import re
import zipfile
from functools import reduce
from typing import NamedTuple

import fastexcel
import numpy as np
import polars as pl

from bbcast.errors import BbcastError
from bbcast.io.damage import damage_refused
from bbcast.io.header import (
    LAST_ROWS,
    SAMPLE_ROWS,
    TOP_ROWS,
    Row,
    Wanted,
    extra_header_rows,
    find_header,
    total_rows,
)
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.sources import MAX_BYTES, too_large
from bbcast.io.table import Table
from bbcast.io.text import is_blank, name_key
from bbcast.io.typed import TypedTable

FORMULA_ERROR = Kind("cell", "read as blank", "the cell holds a formula's error", "Mend the formula, or clear the cell")
_FEW_CELLS = 10**7

for _library in ("calamine", "fastexcel"):  # they remark on every chart sheet and empty column
    logging.getLogger(_library).setLevel(logging.ERROR)


class _Error(NamedTuple):
    column: int
    line: int
    text: str


def excel_table(name: str, data: bytes, wanted: Wanted, log: Log) -> Table:
    with damage_refused(name):
        errors = _inspect(name, data) if data.startswith(b"PK") else []
        book = fastexcel.read_excel(data)
        tops = [
            book.load_sheet(title, header_row=None, skip_rows=0, n_rows=SAMPLE_ROWS, dtypes="string")
            for title in book.sheet_names
        ]
        heads = {top.name: _rows(top.to_polars()) for top in tops}
    title, index = _choose_sheet(name, heads, wanted)
    rows, height = heads[title], next(top.total_height for top in tops if top.name == title)
    first = index + 1 + extra_header_rows(rows[index + 1 :], [index + 2], name, log)

    def load(positions: list[int]) -> list[pl.Series]:
        if first >= height:
            return [pl.Series(dtype=pl.String) for _ in positions]
        # The first column may say "Total". Types go by whole columns, which can be empty for a long way.
        columns = sorted({0, *positions})
        sheet = book.load_sheet(
            title, header_row=None, skip_rows=first, schema_sample_rows=None, use_columns=lambda c: c.index in columns
        )
        frame = sheet.to_polars()
        frame = frame.head(frame.height - total_rows(_rows(frame.tail(LAST_ROWS)), rows[first:], height, name, log))
        for column, series in zip(sheet.selected_columns, frame, strict=True):
            # Errors come from every sheet, so only those on this one's empty cells count.
            own = [
                each for each in errors if each.column == column.absolute_index and 0 < each.line - first <= len(series)
            ]
            if column.index in positions and (own := [each for each in own if series[each.line - first - 1] is None]):
                lines, texts = np.array([each.line for each in own]), np.array([each.text for each in own])
                log.add(Problem(FORMULA_ERROR, name, rows[index][column.index], lines, texts))
        return [frame.to_series(columns.index(position)) for position in positions]

    return TypedTable(name, rows[index], height, load, (index + 1, first + 1))


def _rows(frame: pl.DataFrame) -> list[Row]:
    return [[cell or "" for cell in row] for row in frame.cast(pl.String).rows()]


def _choose_sheet(name: str, heads: dict[str, list[Row]], wanted: Wanted) -> tuple[str, int]:
    """The sheet whose header names the most columns we need, and that header's row."""
    found = {title: find_header(rows, wanted) for title, rows in heads.items()}
    title = max(found, key=lambda each: found[each][0])
    (named, filled), index = found[title]
    if not filled:
        cause = f"the workbook is empty, or no sheet has a header in its top {TOP_ROWS} rows"
        raise BbcastError(cause, "Export it again", name)
    for other, ((also_named, _), row) in found.items():
        telling = {name_key(cell) for cell in heads[other][row] if wanted(cell) > 1} if also_named else set()
        if other != title and also_named and (also_named == named or len(telling) > 1):
            cause = f"the sheets {title} and {other} both hold columns that are needed"
            raise BbcastError(cause, "Save each as a file of its own", name)
    return title, index


def _inspect(name: str, data: bytes) -> list[_Error]:
    """What fastexcel would not survive or not tell: a workbook too large to load, and its formula errors."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.filelist) > MAX_BYTES:
        raise too_large(name)
    errors = []
    for xml in (archive.read(part) for part in archive.filelist if re.search(r"worksheets/[^/]*xml$", part.filename)):
        # It makes room for every cell up to the last, filled or not.
        extent = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096])
        if extent and (_position(extent[1]) + 1) * int(extent[2]) > max(_FEW_CELLS, len(xml)):
            cause = f"a nearly empty sheet reaches to cell {(extent[1] + extent[2]).decode()}"
            raise BbcastError(cause, "Delete the stray cell far out on it, or save the data as CSV", name)
        if b't="e"' in xml:
            cells = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*t="e"[^>]*>(?:<f[^>]*>[^<]*(?:</f>)?)?<v>([^<]*)', xml)
            errors += [_Error(_position(letters), int(line), text.decode()) for letters, line, text in cells]
    return [each for each in errors if not is_blank(each.text)]


def _position(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0) - 1
