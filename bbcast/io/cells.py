"""The one reader: a table's columns as numbers, labels or ids, in a frame with line numbers."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import polars as pl

from bbcast.arrays import Ints
from bbcast.errors import BbcastError, place, quoted
from bbcast.io.labels import distinct, to_ids, to_labels
from bbcast.io.number_columns import number_columns
from bbcast.io.problems import Log
from bbcast.io.rows import data_rows, file_columns
from bbcast.io.table import LINE, ColumnType, Table
from bbcast.io.totals import count_totals

Requests = Collection[tuple[int, ColumnType]]  # a position in the header, and how to read it


@dataclass(frozen=True, eq=False, repr=False)
class Cells:
    """A file's rows. Each method gives a column that was asked for, by its position in the header."""

    file: str
    header: list[str]
    frame: pl.DataFrame
    counts_from_1904: bool

    @property
    def lines(self) -> Ints:
        return self.frame[LINE].to_numpy()

    def numbers(self, position: int) -> pl.Series:
        """The numbers, which are null where a cell is blank or a word."""
        return self.frame[f"{position} numbers"]

    def words(self, position: int) -> pl.Series:
        """The cells of a number column that are neither blank nor numbers, with null for the others."""
        return self._sparse(f"{position} words", pl.Categorical)

    def percent_signs(self, position: int) -> pl.Series:
        """Which cells of a number column have a % sign."""
        return self._sparse(f"{position} percent", pl.Boolean).fill_null(False)

    def has_odd_cells(self, position: int) -> bool:
        """Whether a number column may have words or % signs."""
        return f"{position} words" in self.frame

    def labels(self, position: int) -> pl.Series:
        return self.frame[f"{position} labels"]

    def ids(self, position: int) -> pl.Series:
        return self.frame[f"{position} ids"]

    def raw(self, position: int) -> pl.Series:
        return self.frame[f"{position} raw"]

    def _sparse(self, name: str, dtype: type[pl.DataType]) -> pl.Series:
        return self.frame[name] if name in self.frame else pl.Series(name, dtype=dtype).clear(self.frame.height)

    def blanked(self, rows: pl.Series, spared: Collection[int]) -> "Cells":
        """These cells, blank in the given rows except in the `spared` columns."""
        names = [name for name in self.frame.columns if name != LINE and int(name.split()[0]) not in spared]
        return replace(
            self, frame=self.frame.with_columns(pl.when(~rows).then(pl.col(name)).alias(name) for name in names)
        )

    def rechunked(self) -> "Cells":
        """These cells with each column in one piece, which NumPy can use without a copy."""
        return replace(self, frame=self.frame.rechunk())

    def error(self, row: int, position: int, cause: str, cure: str) -> BbcastError:
        return BbcastError(cause, cure, place(self.file, self.frame[LINE][row], self.header[position].strip()))


def raw_requests(table: Table) -> Requests:
    """Every column as it is written. Those whose first cells repeat are loaded as categories."""
    every = range(len(table.header))
    if not table.separator:
        return [(position, ColumnType.RAW) for position in every]
    requests = []
    for position, cells in zip(every, table.sample(every), strict=True):
        is_repeating = len(set(cells)) < 0.9 * len(cells)
        requests.append((position, ColumnType.RAW_CATEGORIES if is_repeating else ColumnType.RAW))
    return requests


def read_cells(
    table: Table, requests: Requests, log: Log, kept_totals: Collection[str] = (), keep_unanswered: bool = False
) -> Cells:
    """Each column in each way that is asked for, without blank rows, repeated headers and totals."""
    requests = list(dict.fromkeys(requests))
    types: dict[int, ColumnType] = {}
    for position, wanted in requests:
        if position not in types:
            types[position] = wanted
        elif {types[position], wanted} == {ColumnType.LABEL, ColumnType.RAW_CATEGORIES}:
            types[position] = ColumnType.RAW_CATEGORIES
        else:
            types[position] = ColumnType.RAW
    rows = data_rows(table, types, log, keep_unanswered)

    columns = {LINE: rows[LINE]}
    numeric = {position: wanted for position, wanted in requests if wanted in (ColumnType.NUMBER, ColumnType.AMOUNT)}
    columns |= number_columns(table, rows, numeric)
    for position, wanted in requests:
        written = rows[str(position)]
        if wanted is ColumnType.LABEL:
            columns[f"{position} labels"] = to_labels(written)
            if table.is_encoding_guessed:
                _refuse_two_encodings(table, columns[f"{position} labels"], position)
        elif wanted is ColumnType.ID:
            columns[f"{position} ids"] = to_ids(written)
        elif wanted in (ColumnType.RAW, ColumnType.RAW_CATEGORIES):
            columns[f"{position} raw"] = written
    frame = pl.DataFrame(columns)

    numbers = [frame[f"{position} numbers"] for position in numeric]
    if totals := count_totals(file_columns(rows), numbers, kept_totals):
        log.note(f"Skipped the totals at {place(table.name, frame[LINE][-totals])}.")
        frame = frame.head(-totals)
    return Cells(table.name, table.header, frame, table.counts_from_1904)


def _refuse_two_encodings(table: Table, labels: pl.Series, position: int) -> None:
    """One stray byte makes UTF-8 pass for another encoding, and one label then has two spellings."""
    written = set(distinct(labels))
    for label in sorted(written):
        garbled = label.encode().decode(table.encoding, "replace")
        if garbled != label and garbled in written:
            cause = f"the file mixes UTF-8 and {table.encoding}, so it has both {quoted(label)} and {quoted(garbled)}"
            cure = "Give --encoding utf-8 to find the line to retype"
            raise BbcastError(cause, cure, place(table.name, column=table.header[position]))
