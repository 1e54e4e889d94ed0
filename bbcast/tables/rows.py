"""Where the rows of delimited text begin, and how many cells each has.

Polars tells neither a row's line number nor, with columns selected, that it has too many cells.
"""

import csv
import io
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Ints
from bbcast.errors import BbcastError, place

_NEWLINE, _QUOTE = ord("\n"), ord('"')


class Rows(NamedTuple):
    ends: Ints  # where each row's line end is
    cells: Ints
    first_lines: Ints  # counted from 0


def has_stray_quote(text: memoryview, separator: str) -> bool:
    """Whether a quote stands anywhere but around a whole cell, or doubled inside one. The text ends with a line end."""
    data = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    neighbours = np.concatenate([data[quotes[0::2] - 1], data[quotes[1::2] + 1]])
    return not ((neighbours == ord(separator)) | (neighbours == _NEWLINE) | (neighbours == _QUOTE)).all()


def find_rows(text: memoryview, separator: str, quoted: bool) -> Rows:
    """The rows of text that ends with a whole row and has no stray quote."""
    data = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(data == _NEWLINE)
    last_lines = np.arange(len(ends))
    separators = _bits(data == ord(separator))
    if quoted:
        outside = ~np.logical_xor.accumulate(data == _QUOTE)
        separators &= _bits(outside)
        ends, last_lines = ends[outside[ends]], last_lines[outside[ends]]
    # Separators before each end, counted 64 bytes at a time.
    word, bit = ends >> 6, (ends & 63).astype(np.uint64)
    before = np.cumsum(np.bitwise_count(separators), dtype=np.int64)[word] - np.bitwise_count(separators[word] >> bit)
    return Rows(ends, np.diff(before, prepend=0) + 1, np.concatenate([[0], last_lines[:-1] + 1]))


def _bits(mask: np.typing.NDArray[np.bool_]) -> np.typing.NDArray[np.uint64]:
    packed = np.packbits(mask, bitorder="little")
    return np.pad(packed, (0, -len(packed) % 8)).view("<u8")


def requote(text: memoryview, separator: str, name: str, first_line: int) -> bytes:
    """The same cells on the same lines, with a quote such as the one in 5'11" made regular."""
    reader = csv.reader(io.StringIO(str(text, "utf-8")), delimiter=separator, skipinitialspace=True, strict=True)
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    done = 0
    try:
        for row in reader:
            writer.writerow(row)
            done = reader.line_num
    except csv.Error:
        raise BbcastError(
            "a quote opens here and does not close at the end of its cell",
            "Mend the quote, or export the file again if it was cut off",
            place(name, first_line + done),
        ) from None
    return out.getvalue().encode()
