"""Where the rows of delimited text begin, and how many cells each has.

Polars tells neither a row's line number nor, with columns selected, that it has too many cells.
"""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Ints

NEWLINE, QUOTE = ord("\n"), ord('"')


class Rows(NamedTuple):
    ends: Ints  # where each row's line end is
    cells: Ints
    first_lines: Ints  # counted from 0


def find_rows(text: memoryview, separator: str, quoted: bool) -> Rows:
    """The rows of text that ends with a whole row and has no stray quote."""
    data = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(data == NEWLINE)
    last_lines = np.arange(len(ends))
    separators = _bits(data == ord(separator))
    if quoted:
        outside = ~np.logical_xor.accumulate(data == QUOTE)
        separators &= _bits(outside)
        ends, last_lines = ends[outside[ends]], last_lines[outside[ends]]
    # Separators before each end, counted 64 bytes at a time.
    word, bit = ends >> 6, (ends & 63).astype(np.uint64)
    before = np.cumsum(np.bitwise_count(separators), dtype=np.int64)[word] - np.bitwise_count(separators[word] >> bit)
    return Rows(ends, np.diff(before, prepend=0) + 1, np.concatenate([[0], last_lines[:-1] + 1]))


def _bits(mask: np.typing.NDArray[np.bool_]) -> np.typing.NDArray[np.uint64]:
    packed = np.packbits(mask, bitorder="little")
    return np.pad(packed, (0, -len(packed) % 8)).view("<u8")
