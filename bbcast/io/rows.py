"""Which of the rows under a header are data."""

from collections.abc import Mapping

import polars as pl

from bbcast.errors import BbcastError, place
from bbcast.io.labels import as_text
from bbcast.io.problems import Log
from bbcast.io.table import LINE, ColumnType, Table


def data_rows(table: Table, types: Mapping[int, ColumnType], log: Log, keep_unanswered: bool) -> pl.DataFrame:
    """These columns, and a sheet's first, without blank rows and repeated headers.

    With `keep_unanswered`, a row stays if it is blank only in these columns, since it is still somebody's.
    """
    first = {0: ColumnType.RAW} if table.is_sheet else {}
    rows = table.load(first | dict(types))
    # A column of numbers without a gap shows that there is neither kind of row.
    if not any(cells.dtype.is_numeric() and not cells.has_nulls() for cells in file_columns(rows)):
        if not keep_unanswered:
            rows = _without_blank_rows(rows, [rows[str(position)] for position in types])
        elif table.is_sheet or len(types) == len(table.header):
            rows = _without_blank_rows(rows, file_columns(rows))
        rows = _without_headers(table, rows, log)
    if rows.is_empty():
        raise BbcastError("there are no rows under the header", "Export the file again", table.where())
    return rows


def file_columns(rows: pl.DataFrame) -> list[pl.Series]:
    """The columns that came from the file, in its order. Dropping `line` instead would copy them all."""
    return sorted((cells for cells in rows if cells.name != LINE), key=lambda cells: int(cells.name))


def _without_blank_rows(rows: pl.DataFrame, columns: list[pl.Series]) -> pl.DataFrame:
    """The rows that have something in these columns. Filtering copies a frame, so it is done only if need be."""
    suspects = pl.int_range(rows.height, dtype=pl.UInt32, eager=True)
    for cells in sorted(columns, key=lambda cells: cells.null_count()):  # so that few stay suspects
        own = cells.gather(suspects)
        is_blank = own.is_null() if own.dtype.is_numeric() else as_text(own).str.strip_chars().fill_null("") == ""
        suspects = suspects.filter(is_blank)
        if suspects.is_empty():
            return rows
    return rows.filter(pl.repeat(True, rows.height, eager=True).scatter(suspects, False))


def _without_headers(table: Table, rows: pl.DataFrame, log: Log) -> pl.DataFrame:
    """Files that were joined end to end repeat their header, which must then be the same."""
    names = _plain(pl.Series(table.header, dtype=pl.String)).to_list()
    named = {}
    for cells in file_columns(rows):
        if cells.dtype in (pl.String, pl.Categorical):
            written = as_text(cells.unique() if cells.dtype == pl.Categorical else cells)
            if len(found := written.filter(_plain(written).is_in(list(set(names) - {""})))):
                named[cells.name] = as_text(cells).is_in(found.implode()).fill_null(False)
    if len(named) < 2:
        return rows
    is_header = pl.DataFrame(named).sum_horizontal() > max((rows.width - 1) / 2, 1)
    headers = rows.filter(is_header)
    for cells in file_columns(headers):
        differs = _plain(as_text(cells)).fill_null("") != names[int(cells.name)]
        if differs.any():
            raise BbcastError(
                "a second header starts here, with other columns or another order",
                "Save each part as a file of its own",
                place(table.name, headers[LINE].filter(differs)[0]),
            )
    if headers.height:
        log.note(f"Skipped the repeated header at {place(table.name, headers[LINE][0])}.")
    return rows.filter(~is_header)


def _plain(text: pl.Series) -> pl.Series:
    return text.str.strip_chars(' \t\ufeff"').str.to_lowercase()
