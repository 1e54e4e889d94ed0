"""CSV and TSV as people save them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Ints, in_threads
from bbcast.errors import BbcastError, place
from bbcast.tables.encoding import to_utf8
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
from bbcast.tables.problems import MOST_INVALID, Kind, Log, Problem
from bbcast.tables.rows import find_rows, has_stray_quote, requote
from bbcast.tables.sources import Bytes
from bbcast.tables.table import As, Block, Table

BLOCK_BYTES = 1 << 21
_HEAD_BYTES = 1 << 22

TOO_MANY_CELLS = Kind(
    "row", "left out", "the row has more cells than the header", "Put quotes around cells that hold the separator"
)


_Types = dict[int, type[pl.DataType]]  # by position


class _Piece(NamedTuple):
    """Whole rows, without stray quotes."""

    text: memoryview
    quoted: bool
    line: int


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
        self._pieces, self._last_line = self._cut_pieces(
            text if self._ends_whole else b"".join([text, b"\n"]), lines[first]
        )

    def most_rows(self) -> int:
        return min(self._last_line, sum(len(piece.text) for piece in self._pieces) // 2)

    def blocks(self, columns: Mapping[int, As]) -> Iterator[Block]:
        too_long: list[Ints] = [np.empty(0, np.int64)]
        rows = 0
        attempts = self._types_to_try(columns)
        for block, lines in in_threads(lambda piece: self._parse(piece, attempts), self._pieces):
            too_long.append(lines)
            rows += len(block.lines) + len(lines)
            yield block
        problem = Problem(TOO_MANY_CELLS, self.name, None, np.concatenate(too_long))
        if len(problem.lines) > MOST_INVALID * rows:
            self._log.refuse(problem.error(f", as do {len(problem.lines):,} of {rows:,} rows"))
        self._log.add(problem)

    def _cut_pieces(self, text: Bytes, line: int) -> tuple[list[_Piece], int]:
        """The rows from this line on, in pieces that can be parsed apart, and the line after them."""
        pieces: list[_Piece] = []
        start, size = 0, BLOCK_BYTES
        for _ in range(line - 1):
            start = text.find(b"\n", start) + 1
        while start < len(text):
            end = text.find(b"\n", start + size) + 1 or len(text)
            piece = memoryview(text)[start:end]
            quoted = text.find(b'"', start, end) >= 0
            unclosed = quoted and _count(piece, '"') % 2
            if quoted and (has_stray_quote(piece, self.separator) or (unclosed and end == len(text))):
                text, start = requote(memoryview(text)[start:], self.separator, self.name, line), 0
            elif unclosed:  # the piece ends inside a cell
                size = _row_end(text, end) - start
            else:
                pieces.append(_Piece(piece, quoted, line))
                start, line, size = end, line + _count(piece, "\n"), BLOCK_BYTES
        if pieces:
            pieces[-1] = self._without_ending(pieces[-1], line - 1)
        return pieces, line

    def _without_ending(self, piece: _Piece, last_line: int) -> _Piece:
        """Take the totals off the last piece, and refuse it if it was cut off."""
        rows = find_rows(piece.text, self.separator, piece.quoted)
        starts = np.concatenate([[0], rows.ends + 1])[-LAST_ROWS - 1 :]
        last, _ = _head(bytes(piece.text[starts[0] :]), self.separator)
        if len(last) == len(starts) - 1 and (totals := total_rows(last, last_line, self.name, self._log)):
            return piece._replace(text=piece.text[: starts[-1 - totals]])
        if not self._ends_whole and rows.cells[-1] < len(self.header) and bytes(piece.text[starts[-2] :]).strip():
            raise BbcastError(
                "the last row is short and has no line end, so the file was cut off",
                "Copy or export it again; if it is whole, end it with a line break",
                place(self.name, last_line),
            )
        return piece

    def _parse(self, piece: _Piece, attempts: list[_Types]) -> tuple[Block, Ints]:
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

    def _types_to_try(self, columns: Mapping[int, As]) -> list[_Types]:
        """The quickest first. A cell such as 33.3, NA or 45 % sends only its own piece on to the next."""
        usual: _Types = {}
        whole: _Types = {}
        for position, how in columns.items():
            is_number = how is As.NUMBER or (how is As.AMOUNT and self.separator == ",")
            usual[position] = pl.Float64 if is_number else pl.Categorical if how is As.LABEL else pl.String
            cells = "".join(row[position] for row in self._sample if position < len(row))
            if (is_number or how is As.ID) and cells.isdigit():
                whole[position] = pl.Int16 if how is As.NUMBER else pl.Int64
        return [usual | whole] * bool(whole) + [usual, dict.fromkeys(columns, pl.String)]

    def _frame(self, piece: _Piece, types: _Types) -> pl.DataFrame:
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


def _head(top: bytes, separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and the line on which each starts (and the one after the last)."""
    decoded = io.TextIOWrapper(io.BytesIO(top), "utf-8-sig", errors="replace")
    reader = csv.reader(decoded, delimiter=separator, skipinitialspace=True)
    rows, lines = [], [1]
    with suppress(csv.Error):  # a cell of over 128 KB ends the sample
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


def _row_end(text: Bytes, inside: int) -> int:
    """Where the row ends, from a place inside one of its quoted cells."""
    found = re.compile(rb'[^"]*+"(?:[^"\n]*+"[^"]*+")*+[^"\n]*+(?=\n)').match(text, inside)
    return found.end() if found else len(text)


def _count(text: memoryview, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))
