"""Delimited text cut into pieces that polars can parse apart, with irregular quotes made regular."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bbcast.errors import BbcastError, place
from bbcast.io.problems import Log
from bbcast.io.rows import NEWLINE, QUOTE, find_rows
from bbcast.io.sources import MAX_BYTES, Bytes

PIECE_BYTES = 1 << 21
_REST_OF_ROW = re.compile(rb'[^"]*+"(?:[^"\n]*+"[^"]*+")*+[^"\n]*+(?=\n)')  # from inside a quoted cell

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


class Piece(NamedTuple):
    """Whole rows, whose quotes are all regular."""

    text: memoryview
    quoted: bool
    line: int
    lines: int


def cut_pieces(name: str, text: Bytes, line: int, separator: str, width: int, log: Log) -> Iterator[Piece]:
    """The rows from this line on."""
    if cut_off := text[-1:] != b"\n":  # or merely without a last line end
        text = b"".join([text, b"\n"])
    start, size = 0, PIECE_BYTES
    for _ in range(line - 1):
        start = text.find(b"\n", start) + 1
    while start < len(text):
        end = text.find(b"\n", start + size) + 1 or len(text)
        piece = memoryview(text)[start:end]
        quoted = text.find(b'"', start, end) >= 0
        stray, unclosed, spans_lines = _quotes(piece, separator) if quoted else (False, False, False)
        never_closed = unclosed and end == len(text)
        beyond = memoryview(text)[start : text.find(b"\n", end + 2) + 1 or len(text)]  # a cell may go on past the end
        unescaped = (
            (stray or spans_lines) and not (never_closed and cut_off) and _lines_are_rows(beyond, separator, width)
        )
        if unescaped and (stray or never_closed or separator == "\t"):
            piece = memoryview(_written(_split_lines(piece, separator), separator))
        elif stray or never_closed:
            text, start = _written(_parsed(memoryview(text)[start:], separator, name, line), separator), 0
            continue
        elif unclosed:  # the piece ends inside a cell
            size = (found.end() if (found := _REST_OF_ROW.match(text, end)) else len(text)) - start
            continue
        elif unescaped:  # or valid quoting that only looks so
            log.warn(f"A quoted cell in {name} takes in lines that look like rows. If they are, take its quotes off.")
        lines = int(np.count_nonzero(np.frombuffer(piece, np.uint8) == NEWLINE))
        yield Piece(piece, quoted, line, lines)
        start, line, size = end, line + lines, PIECE_BYTES


def _quotes(text: memoryview, separator: str) -> tuple[bool, bool, bool]:
    """Whether a quote is stray (neither around a whole cell nor doubled), left open, or open at any line end."""
    data = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(data == QUOTE)
    neighbours = np.concatenate([data[quotes[0::2] - 1], data[quotes[1::2] + 1]])
    regular = (neighbours == ord(separator)) | (neighbours == NEWLINE) | (neighbours == QUOTE)
    is_open = np.searchsorted(quotes, np.flatnonzero(data == NEWLINE)) % 2
    return not regular.all(), bool(is_open[-1]), bool(is_open.any())


def _lines_are_rows(text: memoryview, separator: str, width: int) -> bool:
    """Then the file does not escape its quotes, and one in a comment must not swallow the rows below it."""
    rows = find_rows(text, separator, quoted=False)
    return width > 1 and bool(((rows.cells == width) | (np.diff(rows.ends, prepend=-1) == 1)).all())


def _split_lines(text: memoryview, separator: str) -> Iterator[list[str]]:
    for line in str(text, "utf-8").split("\n")[:-1]:
        cells = [cell.strip() for cell in line.split(separator)] if line else []
        yield [
            cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells
        ]


def _parsed(text: memoryview, separator: str, name: str, first_line: int) -> Iterator[list[str]]:
    """Python's reader takes the quote in 5'11" as it is meant, where polars would not."""
    reader = csv.reader(io.StringIO(str(text, "utf-8")), delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in reader:
            yield row
            done = reader.line_num
    except csv.Error:
        raise BbcastError(
            "a quote opens here and does not close at the end of its cell",
            "Mend the quote, or export the file again if it was cut off",
            place(name, first_line + done),
        ) from None


def _written(rows: Iterable[list[str]], separator: str) -> bytes:
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue().encode()
