"""Tables whose cells have types: frames, Parquet, Stata and SPSS."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl

from bbcast.errors import BbcastError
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
        with damage_refused(self.name):
            loaded = dict(zip(positions, self._load(positions), strict=True))
        for position, series in loaded.items():
            if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object, pl.Duration):
                cause = f"the column holds {series.dtype}"
                raise BbcastError(cause, "Give it as numbers or text", self.where(self.header[position]))
        yield Block(loaded, np.arange(len(loaded[positions[0]])) + self._first_line)


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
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
    with damage_refused(name):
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

    with damage_refused(name):
        _, about = read(metadataonly=True)
        rows = about.number_rows if about.number_rows is not None else len(load([0])[0])
    table = TypedTable(name, about.column_names, rows, load)
    for position, column in enumerate(table.header):
        if labels := about.variable_value_labels.get(column):
            table.value_labels[position] = {key(str(code)): label for code, label in labels.items()}
    return table
