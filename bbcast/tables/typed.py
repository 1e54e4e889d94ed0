"""Tables whose cells have types: frames, Parquet, Excel, Stata and SPSS."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl

from bbcast.errors import BbcastError
from bbcast.tables.header import (
    LAST_ROWS,
    SAMPLE_ROWS,
    TOP_ROWS,
    Row,
    Wanted,
    extra_header_rows,
    find_header,
    total_rows,
)
from bbcast.tables.problems import Log
from bbcast.tables.sources import MOST_BYTES, too_large
from bbcast.tables.table import As, Block, Table
from bbcast.tables.text import key

Load = Callable[[list[int]], list[pl.Series]]


class TypedTable(Table):
    """Loads the columns that are asked for in one go. Lines count as in a spreadsheet, the header included."""

    def __init__(self, name: str, header: list[str], rows: int, load: Load, lines: tuple[int, int] = (1, 2)) -> None:
        super().__init__(name, header, lines[0])
        self._rows, self._load, self._first_line = rows, load, lines[1]

    def most_rows(self) -> int:
        return self._rows

    def blocks(self, columns: Mapping[int, As]) -> Iterator[Block]:
        if 2 * self._rows * len(columns) > MOST_BYTES:  # as text, each cell would take two bytes or more
            raise too_large(self.name)
        positions = sorted(columns)
        with _damage_refused(self.name):
            loaded = dict(zip(positions, self._load(positions), strict=True))
        for position, series in loaded.items():
            if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object, pl.Duration):
                cause = f"the column holds {series.dtype}"
                raise BbcastError(cause, "Give it as numbers or text", self.where(self.header[position]))
        yield Block(loaded, np.arange(len(loaded[positions[0]])) + self._first_line)


@contextmanager
def _damage_refused(name: str) -> Iterator[None]:
    """Each library has its own exceptions for a broken file."""
    try:
        yield
    except (BbcastError, MemoryError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        reason = str(error).strip().split("\n")[0][:100]
        raise BbcastError(f"the file is cut off or damaged ({reason})", "Copy or export it again", name) from None


def frame_table(name: str, frame: pl.DataFrame) -> Table:
    return TypedTable(name, frame.columns, frame.height, lambda positions: [frame.to_series(i) for i in positions])


def parquet_table(name: str, data: bytes) -> Table:
    with _damage_refused(name):
        scan = pl.scan_parquet(io.BytesIO(data))
        header, rows = scan.collect_schema().names(), scan.select(pl.len()).collect().item()
    return TypedTable(name, header, rows, lambda positions: scan.select(pl.nth(positions)).collect().get_columns())


def labelled_table(name: str, data: bytes, stata: bool) -> Table:
    """A Stata or SPSS file. Its declared missing values come as blanks."""
    import pyreadstat

    def read(**how: Any) -> Any:
        reader = pyreadstat.read_dta if stata else pyreadstat.read_sav
        return reader(io.BytesIO(data), output_format="polars", **how)

    def load(positions: list[int]) -> list[pl.Series]:
        names = [about.column_names[position] for position in positions]
        frame, _ = read(usecols=names)
        return [frame[each] for each in names]

    with _damage_refused(name):
        _, about = read(metadataonly=True)
        rows = about.number_rows if about.number_rows is not None else len(load([0])[0])
    table = TypedTable(name, about.column_names, rows, load)
    for position, column in enumerate(table.header):
        if labels := about.variable_value_labels.get(column):
            table.value_labels[position] = {key(str(code)): label for code, label in labels.items()}
    return table


def excel_table(name: str, data: bytes, wanted: Wanted, log: Log) -> Table:
    """The sheet whose header names the most columns we need."""
    import zipfile

    import fastexcel

    def rows_of(sheet: Any) -> list[Row]:
        return [[cell or "" for cell in row] for row in sheet.to_polars().rows()]

    with _damage_refused(name):
        if (
            data.startswith(b"PK")
            and sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist) > MOST_BYTES
        ):
            raise too_large(name)
        book = fastexcel.read_excel(data)
        tops = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, n_rows=SAMPLE_ROWS, dtypes="string")
            for title in book.sheet_names
        }
        heads = {title: rows_of(top) for title, top in tops.items()}
    found = {title: find_header(rows, wanted) for title, rows in heads.items()}
    title = max(found, key=lambda each: found[each][0])
    (named, filled), index = found[title]
    if not filled:
        raise BbcastError(
            f"the workbook is empty, or no sheet has a header in its top {TOP_ROWS} rows", "Export it again", name
        )
    if rivals := [each for each in found if each != title and named and found[each][0][0] == named]:
        cause = f"the sheets {title} and {rivals[0]} both hold the columns needed"
        raise BbcastError(cause, "Save each as a file of its own", name)
    rows = heads[title]
    first = index + 1 + extra_header_rows(rows[index + 1 :], [index + 2], name, log)
    height = tops[title].total_height

    def load(positions: list[int]) -> list[pl.Series]:
        if first >= height:
            return [pl.Series(dtype=pl.String) for _ in positions]
        # The first column may say "Total". Types go by whole columns, which can be empty for a long way.
        columns = sorted({0, *positions})
        sheet = book.load_sheet(
            title, header_row=None, skip_rows=first, schema_sample_rows=None, use_columns=lambda c: c.index in columns
        )
        frame = sheet.to_polars()
        last = [[cell or "" for cell in row] for row in frame.tail(LAST_ROWS).cast(pl.String).rows()]
        frame = frame.head(frame.height - total_rows(last, height, name, log))
        return [frame.to_series(columns.index(position)) for position in positions]

    return TypedTable(name, rows[index], height, load, (index + 1, first + 1))
