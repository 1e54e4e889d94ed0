"""CSV and TSV as people save them."""

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
import polars as pl

from bbcast.arrays import Ints, in_threads
from bbcast.errors import BbcastError, place
from bbcast.io.encoding import to_utf8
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
from bbcast.io.numbers import Notation
from bbcast.io.pieces import Piece, cut_pieces
from bbcast.io.problems import MAX_INVALID, Kind, Log, Problem
from bbcast.io.rows import find_rows
from bbcast.io.sources import Bytes
from bbcast.io.table import Block, ColumnType, Table

_HEAD_BYTES = 1 << 22

TOO_MANY_CELLS = Kind(
    "row", "left out", "the row has more cells than the header", "Put quotes around cells that hold the separator"
)


_Types = dict[int, type[pl.DataType]]  # by position


class DelimitedTable(Table):
    def __init__(self, name: str, data: Bytes, wanted: Wanted, log: Log) -> None:
        text = to_utf8(name, data)
        # The separator is the one under which a header appears.
        top = text[:_HEAD_BYTES]
        heads = {separator: _head(top, separator) for separator in ",;\t"}
        found = {separator: find_header(rows, wanted) for separator, (rows, _) in heads.items()}
        separator = max(found, key=lambda each: found[each][0])
        (_, filled), index = found[separator]
        if not filled:
            raise BbcastError(
                f"the file is empty, or has no header in its top {TOP_ROWS} rows", "Export it again", name
            )
        rows, lines = heads[separator]
        first = index + 1 + extra_header_rows(rows[index + 1 :], lines[index + 1 :], name, log)
        super().__init__(name, _named_rows(rows[index], rows[first:]), lines[index], separator)

        self._log = log
        self._sample = rows[first:]
        self._width = _usual_width(len(self.header), rows[first:])
        self._ends_whole = text[-1:] == b"\n"
        self._pieces = list(cut_pieces(name, text, lines[first], separator, self._width, log))
        if self._pieces:
            self._pieces[-1] = self._without_ending(self._pieces[-1])

    def most_rows(self) -> int:
        return sum(min(piece.lines, len(piece.text) - piece.lines) for piece in self._pieces)

    def sample(self, position: int) -> list[str]:
        return [row[position] for row in self._sample if position < len(row)]

    def blocks(self, columns: Mapping[int, ColumnType]) -> Iterator[Block]:
        too_long: list[Ints] = [np.empty(0, np.int64)]
        rows = 0
        attempts = self._types_to_try(columns)
        for block, lines in in_threads(lambda piece: self._parse(piece, attempts), self._pieces):
            too_long.append(lines)
            rows += len(block.lines) + len(lines)
            yield block
        problem = Problem(TOO_MANY_CELLS, self.name, None, np.concatenate(too_long))
        if len(problem.lines) > MAX_INVALID * rows:
            self._log.refuse(problem.error(f", as do {len(problem.lines):,} of {rows:,} rows"))
        self._log.add(problem)

    def _without_ending(self, piece: Piece) -> Piece:
        """Take the totals off the last piece, and refuse it if it was cut off."""
        rows, last_line = find_rows(piece.text, self.separator, piece.quoted), piece.line + piece.lines - 1
        starts = np.concatenate([[0], rows.ends + 1])[-LAST_ROWS - 1 :]
        last, _ = _head(bytes(piece.text[starts[0] :]), self.separator)
        if len(last) == len(starts) - 1 and (totals := total_rows(last, self._sample, last_line, self.name, self._log)):
            return piece._replace(text=piece.text[: starts[-1 - totals]])
        is_short = rows.cells[-1] < len(self.header) and bytes(piece.text[starts[-2] :]).strip()
        if is_short and not self._ends_whole:
            raise BbcastError(
                "the last row is short and has no line end, so the file was cut off",
                "Copy or export it again; if it is whole, end it with a line break",
                place(self.name, last_line),
            )
        return piece

    def _parse(self, piece: Piece, attempts: list[_Types]) -> tuple[Block, Ints]:
        """The piece's rows, and the lines of those with too many cells."""
        rows = find_rows(piece.text, self.separator, piece.quoted)
        lines = rows.first_lines + piece.line
        too_long = rows.cells > len(self.header)
        if self._width > len(self.header):
            padded = np.frombuffer(piece.text, np.uint8)[rows.ends - 1] == ord(self.separator)
            too_long &= ~(padded & (rows.cells <= self._width))
        for types in attempts:
            try:
                frame = self._frame(piece, types)
                break
            except pl.exceptions.ComputeError:
                if types is attempts[-1]:
                    raise
        left_out = lines[too_long]
        if len(left_out):
            frame, lines = frame.filter(~too_long), lines[~too_long]
        return Block({position: frame[str(position)] for position in attempts[0]}, lines), left_out

    def _types_to_try(self, columns: Mapping[int, ColumnType]) -> list[_Types]:
        """The quickest first. A cell such as 33.3, NA or 45 % sends only its own piece on to the next."""
        usual: _Types = {}
        whole: _Types = {}
        for position, how in columns.items():
            cells = self.sample(position)
            is_number = how is ColumnType.NUMBER or (
                how in (ColumnType.AMOUNT, ColumnType.COUNT) and self._has_decimal_points(cells)
            )
            usual[position] = pl.Float64 if is_number else pl.Categorical if how is ColumnType.LABEL else pl.String
            if (
                how in (ColumnType.NUMBER, ColumnType.AMOUNT, ColumnType.COUNT, ColumnType.ID)
                and "".join(cells).isdigit()
            ):
                whole[position] = pl.Int16 if how is ColumnType.NUMBER else pl.Int64
        return [usual | whole] * bool(whole) + [usual, dict.fromkeys(columns, pl.String)]

    def _has_decimal_points(self, cells: list[str]) -> bool:
        """Until that is known, an amount waits as text for the file to show what 1.234 means."""
        return self.separator == "," and "." in Notation(cells, ",").decimal

    def _frame(self, piece: Piece, types: _Types) -> pl.DataFrame:
        # Columns go by position, since their names may repeat.
        schema = {str(position): types.get(position, pl.String) for position in range(max(types) + 1)}
        return pl.read_csv(
            b"".join([self.separator.join(schema).encode(), b"\n", piece.text]),
            separator=self.separator,
            schema=schema,
            columns=[str(position) for position in sorted(types)],
            quote_char='"' if piece.quoted else None,
            decimal_comma=self.separator != ",",
            truncate_ragged_lines=True,
        )


def delimited_table(name: str, data: Bytes, wanted: Wanted, log: Log, encoding: str | None) -> Table:
    return DelimitedTable(name, data[:].decode(encoding).encode() if encoding else data, wanted, log)


def _head(top: bytes, separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and the line on which each starts (and the one after the last)."""
    decoded = io.TextIOWrapper(io.BytesIO(top), "utf-8-sig", errors="replace")
    reader = csv.reader(decoded, delimiter=separator, skipinitialspace=True)
    rows, lines = [], [1]
    for row in islice(reader, SAMPLE_ROWS):
        rows.append(row)
        lines.append(reader.line_num + 1)
    return rows, lines


def _named_rows(header: Row, sample: list[Row]) -> Row:
    """R's write.table starts each row with its number, and gives that column no header."""
    numbers = [row[0] for row in sample if len(row) == len(header) + 1]
    is_r = sample and numbers == [str(number) for number in range(1, len(sample) + 1)] and any(r[-1] for r in sample)
    return ["", *header] if is_r else header


def _usual_width(header: int, sample: list[Row]) -> int:
    """Some programs end every row but the header with a separator."""
    widths = sorted(len(row) if not any(row[header:]) else header for row in sample if any(row))
    return max(header, widths[(len(widths) - 1) // 2]) if widths else header
