"""Where the rows of delimited text are, and what to do about quotes that polars would misread."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Ints, in_threads
from bbcast.errors import BbcastError, place
from bbcast.io.problems import Log
from bbcast.io.sources import MAX_BYTES

_PIECE_BYTES = 1 << 20

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


class Rows(NamedTuple):
    cells: Ints  # how many each row has
    lines: Ints  # the line on which each starts, counted from 0


def cells_per_line(text: bytes, separator: str) -> Ints:
    """How many cells each line has if quotes mean nothing, which polars does not tell. The text must end its line."""

    def count(piece: slice) -> Ints:
        characters = np.frombuffer(text, np.uint8)[piece]
        ends = np.flatnonzero(characters == ord("\n")) + 1
        starts = np.concatenate([[0], ends[:-1]])
        is_separator = (characters == ord(separator)).view(np.uint8)
        smallest_type = np.min_scalar_type((ends - starts).max())  # in which the sums are much quicker
        return np.asarray(np.add.reduceat(is_separator, starts, dtype=smallest_type) + 1)

    return np.concatenate([np.zeros(0, np.uint8), *in_threads(count, _pieces(text))])


def _pieces(text: bytes) -> Iterator[slice]:
    """Runs of whole lines that are small enough for the processor's cache."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + _PIECE_BYTES) + 1 or len(text)
        yield slice(start, end)
        start = end


def _quoted_rows(text: bytes, separator: str) -> Rows:
    """Each row's width and line, in text whose quotes are regular."""
    others = bytes(set(range(256)) - set(f'{separator}\n"'.encode()))
    marks = np.frombuffer(b"".join(text[piece].translate(None, others) for piece in _pieces(text)), np.uint8)
    is_quote = marks == ord('"')
    outside = ~np.logical_xor.accumulate(is_quote) & ~is_quote
    last_lines = np.flatnonzero(outside[marks == ord("\n")])
    ends = np.flatnonzero(marks[outside] == ord("\n"))
    return Rows(np.diff(ends, prepend=-1), np.concatenate([[0], last_lines[:-1] + 1]).astype(np.uint32))


def regular_quotes(text: bytes, separator: str, width: int, name: str, line: int, log: Log) -> tuple[bytes, Rows]:
    """The text, from this line of the file on, with quotes only around whole cells. Also its rows."""
    if _is_regular(text, separator):
        rows = _quoted_rows(text, separator)
        if len(rows.lines) == text.count(b"\n") or not _lines_are_rows(text, separator, width):
            return text, rows
        if separator != "\t":  # many programs write TSV without escaping quotes, but few write CSV so
            log.warn(f"A quoted cell in {name} takes in lines that look like rows. If they are, take its quotes off.")
            return text, rows
    if _lines_are_rows(text, separator, width):
        text = _written(_split_lines(text, separator), separator)
    else:
        text = _written(_parsed(text, separator, name, line), separator)
    return text, _quoted_rows(text, separator)


def _is_regular(text: bytes, separator: str) -> bool:
    cell = f'"(?:[^"]|"")*"|[^"{separator}\n]*'
    return bool(pl.Series([text]).cast(pl.String).str.contains(rf"\A(?:(?:{cell})[{separator}\n])*\z").item())


def _lines_are_rows(text: bytes, separator: str, width: int) -> bool:
    """Whether each line is a full row by itself. Then a quote in a comment must not swallow the rows below it."""
    cells = cells_per_line(text, separator)
    blank_lines = text.split(b"\n")[:-1].count(b"") if (cells == 1).any() else 0
    return width > 1 and np.count_nonzero(cells == width) + blank_lines == len(cells)


def _split_lines(text: bytes, separator: str) -> Iterator[list[str]]:
    for line in text.decode().split("\n")[:-1]:
        yield [_unquoted(cell.strip()) for cell in line.split(separator)] if line else []


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _parsed(text: bytes, separator: str, name: str, first_line: int) -> Iterator[list[str]]:
    """The rows by Python's reader, which takes the quote in 5'11" as it is meant."""
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in reader:
            yield row
            done = reader.line_num
    except csv.Error:
        raise unclosed_quote(name, first_line + done) from None


def unclosed_quote(name: str, line: int) -> BbcastError:
    cause = "a quote opens here and does not close at the end of its cell"
    return BbcastError(cause, "Mend the quote, or export the file again if it was cut off", place(name, line))


def _written(rows: Iterable[list[str]], separator: str) -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue().encode()
