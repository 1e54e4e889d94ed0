"""Which of the rows under a header are data."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import polars as pl

from bbcast.errors import BbcastError, place
from bbcast.io.labels import as_text
from bbcast.io.problems import Log
from bbcast.io.table import LINE, ColumnType, Table

_WITNESSES = 5


def data_rows(table: Table, types: Mapping[int, ColumnType], log: Log, keep_unanswered: bool) -> pl.DataFrame:
    """These columns, and a sheet's first, without blank rows and repeated headers.

    With `keep_unanswered`, a row stays if it is blank only in these columns, since it is still somebody's.
    """
    first = {0: ColumnType.RAW} if table.is_sheet else {}
    rows = table.load(first | dict(types))
    # A column of numbers without a gap shows that there is neither kind of row.
    if not any(cells.dtype.is_numeric() and not cells.has_nulls() for cells in file_columns(rows)):
        if keep_unanswered:
            blank = _blank_respondents(table, rows, log)
        else:
            blank = _blank_rows([rows[str(position)] for position in types])
        if len(blank):  # filtering copies the frame
            rows = rows.filter(pl.repeat(True, rows.height, eager=True).scatter(blank, False))
        rows = _without_headers(table, rows, log)
    if rows.is_empty():
        raise BbcastError("there are no rows under the header", "Export the file again", table.where())
    return rows


def file_columns(rows: pl.DataFrame) -> list[pl.Series]:
    """The columns that came from the file, in its order. Dropping `line` instead would copy them all."""
    return sorted((cells for cells in rows if cells.name != LINE), key=lambda cells: int(cells.name))


def _blank_rows(columns: list[pl.Series]) -> pl.Series:
    """The positions of the rows that have nothing in these columns."""
    suspects = pl.int_range(len(columns[0]), dtype=pl.UInt32, eager=True)
    for cells in sorted(columns, key=lambda cells: cells.null_count()):  # so that few stay suspects
        own = cells.gather(suspects)
        is_blank = own.is_null() if own.dtype.is_numeric() else as_text(own).str.strip_chars().fill_null("") == ""
        suspects = suspects.filter(is_blank)
        if suspects.is_empty():
            break
    return suspects


def _blank_respondents(table: Table, rows: pl.DataFrame, log: Log) -> pl.Series:
    """The rows that are nobody's. Someone who skipped our questions shows in a few of the other columns."""
    blank = _blank_rows(file_columns(rows))
    others = [position for position in range(len(table.header)) if str(position) not in rows][:_WITNESSES]
    if blank.is_empty() or not others:
        return blank
    if not table.is_sheet:
        return blank.clear()
    with log.muted(), suppress(BbcastError):
        witnesses = table.load(dict.fromkeys(others, ColumnType.RAW_CATEGORIES))
        blank = blank.gather(_blank_rows([cells.gather(blank) for cells in file_columns(witnesses)]))
    return blank


def _without_headers(table: Table, rows: pl.DataFrame, log: Log) -> pl.DataFrame:
    """Files that were joined end to end repeat their header, which must then be the same."""
    names = _plain(pl.Series(table.header, dtype=pl.String)).to_list()
    texts = [cells for cells in file_columns(rows) if cells.dtype in (pl.String, pl.Categorical)]
    # Beside one name, own_trump counts as another under a header that has own_dem.
    stems = list({name.partition("_")[0] for name in names if name})

    def has_stem(text: pl.Series) -> pl.Series:
        return text.str.extract("^([^_]*)").is_in(stems)

    # A header has names in most columns. Categories are quick to search, and often show that there is none.
    needed = max((rows.width - 1) // 2, 1) + 1
    categories = [cells for cells in texts if cells.dtype == pl.Categorical]
    at_most = _count_where(categories, has_stem) + (len(texts) - len(categories))
    if (at_most < needed).all():
        return rows
    is_header = _count_where(texts, lambda text: text.is_in(list(set(names) - {""}))) > 0
    if is_header.any():
        is_header &= _count_where(texts, has_stem) >= needed
    if not is_header.any():
        return rows
    headers = rows.filter(is_header)
    for cells in file_columns(headers):
        differs = _plain(as_text(cells)).fill_null("") != names[int(cells.name)]
        if differs.any():
            raise BbcastError(
                "a second header starts here, with other columns or another order",
                "Save each part as a file of its own",
                place(table.name, headers[LINE].filter(differs)[0]),
            )
    log.note(f"Skipped the repeated header at {place(table.name, headers[LINE][0])}.")
    return rows.filter(~is_header)


def _count_where(columns: list[pl.Series], test: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """For each row, in how many of these columns of text the plain cell passes the test."""
    counts = pl.Series([0], dtype=pl.UInt16)
    for cells in columns:
        written = as_text(cells.unique())
        if len(found := written.filter(test(_plain(written)))):
            counts = counts + as_text(cells).is_in(found.implode()).fill_null(False).cast(pl.UInt16)
    return counts


def _plain(text: pl.Series) -> pl.Series:
    return text.str.strip_chars(' \t\ufeff"').str.to_lowercase().str.replace_many([" ", ".", "-"], ["_"] * 3)
