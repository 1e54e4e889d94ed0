"""Tables whose cells have types: frames, Parquet, Stata and SPSS."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import polars as pl

from bbcast.errors import BbcastError
from bbcast.io.damage import damage_refused
from bbcast.io.sources import MAX_BYTES, too_large
from bbcast.io.table import Block, ColumnType, Table

Load = Callable[[list[int]], list[pl.Series]]


class TypedTable(Table):
    """Loads the columns that are asked for in one go. Lines count as in a spreadsheet, the header included."""

    def __init__(self, name: str, header: list[str], rows: int, load: Load, lines: tuple[int, int] = (1, 2)) -> None:
        super().__init__(name, header, lines[0])
        self._rows, self._load, self._first_line = rows, load, lines[1]

    def most_rows(self) -> int:
        return self._rows

    def blocks(self, columns: Mapping[int, ColumnType]) -> Iterator[Block]:
        if 2 * self._rows * len(columns) > MAX_BYTES:  # as text, each cell would take two bytes or more
            raise too_large(self.name)
        positions = sorted(columns)
        with damage_refused(self.name):
            loaded = dict(zip(positions, self._load(positions), strict=True))
        for position, series in loaded.items():
            if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object, pl.Duration):
                cause = f"the column holds {series.dtype}"
                raise BbcastError(cause, "Give it as numbers or text", self.where(self.header[position]))
        yield Block(loaded, np.arange(len(loaded[positions[0]])) + self._first_line)


def frame_table(name: str, frame: pl.DataFrame) -> Table:
    return TypedTable(name, frame.columns, frame.height, lambda positions: [frame.to_series(i) for i in positions])
