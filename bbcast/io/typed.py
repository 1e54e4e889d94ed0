"""Tables whose cells have types: frames, and every format but text."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from bbcast.io.damage import damage_refused
from bbcast.io.header import SAMPLE_ROWS
from bbcast.io.labels import as_text
from bbcast.io.sources import MAX_BYTES, too_large
from bbcast.io.table import LINE, ColumnType, Table

Load = Callable[[list[int], int], list[pl.Series]]  # gives the columns at these positions, down to so many rows


class TypedTable(Table):
    """`lines` are those of a sheet's header and first row. Other tables count as if they were saved as one."""

    def __init__(
        self, name: str, header: list[str], rows: int, load: Load, lines: tuple[int, int] | None = None
    ) -> None:
        header_line, self._first_line = lines or (1, 2)
        super().__init__(name, header, header_line, is_sheet=lines is not None)
        self._rows, self._load = rows, load

    def load(self, types: Mapping[int, ColumnType]) -> pl.DataFrame:
        if 2 * self._rows * len(types) > MAX_BYTES:  # as text, each cell would take two bytes or more
            raise too_large(self.name)
        positions = sorted(types)
        with damage_refused(self.name):
            columns = self._load(positions, self._rows)
        loaded = zip(positions, columns, strict=True)
        frame = pl.DataFrame({str(position): _compact(cells, types[position]) for position, cells in loaded})
        return frame.with_row_index(LINE, self._first_line)

    def sample(self, positions: Sequence[int]) -> list[list[str]]:
        with damage_refused(self.name):
            columns = self._load(list(positions), min(SAMPLE_ROWS, self._rows))
        return [as_text(series).fill_null("").to_list() for series in columns]


def _compact(cells: pl.Series, wanted: ColumnType) -> pl.Series:
    """Small whole numbers in 16 bits, as from a text file. That takes a quarter of the usual memory."""
    if wanted is not ColumnType.NUMBER or not cells.dtype.is_integer():
        return cells
    small = cells.cast(pl.Int16, strict=False)
    return small if small.null_count() == cells.null_count() else cells
