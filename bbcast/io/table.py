"""A table whose header is known and whose cells are still to be read."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import polars as pl

from bbcast.errors import BbcastError, place
from bbcast.io.labels import relabel
from bbcast.io.text import key, name_key

MAX_COLUMNS = 20_000
LINE = "line"


class ColumnType(Enum):
    """How a column is read."""

    NUMBER = auto()  # small, so a point is always decimal
    AMOUNT = auto()  # may run to thousands, so 1.234 can be ambiguous
    LABEL = auto()
    ID = auto()
    RAW = auto()  # as the file has it
    RAW_CATEGORIES = auto()  # the same, in less memory where few cells are distinct


@dataclass(eq=False, repr=False)
class Table(ABC):
    name: str
    header: list[str]
    header_line: int
    separator: str = ""  # of a text file
    encoding: str = ""  # likewise
    is_encoding_guessed: bool = False  # it is no Unicode, and nobody named it
    counts_from_1904: bool = False  # a workbook's serial dates do, rather than from 1900
    is_sheet: bool = False  # text or a workbook, which people edit, so it may have blank rows and totals
    wording: dict[int, str] = field(default_factory=dict)  # each question's, from a variable label or a second header
    value_labels: dict[int, dict[str, str]] = field(default_factory=dict)  # Stata's and SPSS's, by the code's key

    def __post_init__(self) -> None:
        if len(self.header) > MAX_COLUMNS:
            cause = f"the table has over {MAX_COLUMNS:,} columns"
            raise BbcastError(cause, "Export only those that are needed", self.name)

    @abstractmethod
    def load(self, types: Mapping[int, ColumnType]) -> pl.DataFrame:
        """A frame of `line` and these columns, named by position. A type is a hint: any may come as text."""

    @abstractmethod
    def sample(self, positions: Sequence[int]) -> list[list[str]]:
        """The first cells of each of these columns, as text."""

    def where(self, column: str | None = None) -> str:
        return place(self.name, self.header_line, column)

    def find(self, name: str) -> int | None:
        """The position of the one column of this name. `column 3` is the third, whatever its name."""
        wanted = name_key(name)
        found = [position for position, each in enumerate(self.header) if name_key(each) == wanted]
        if len(found) > 1:
            raise self.named_twice(found[0], found[1])
        if found:
            return found[0]
        numbered = re.fullmatch(r"column_(\d{1,5})", wanted)
        if numbered and 1 <= int(numbered[1]) <= len(self.header):
            return int(numbered[1]) - 1
        return None

    def with_value_labels(self, position: int, codes: pl.Series) -> pl.Series:
        """A column of labels, with each code that has a value label replaced by it."""
        meanings = self.value_labels.get(position)
        return relabel(codes, lambda code: meanings.get(key(code), code)) if meanings else codes

    def named_twice(self, first: int, second: int) -> BbcastError:
        cause = f"columns {first + 1} ({self.header[first]}) and {second + 1} ({self.header[second]}) mean the same"
        return BbcastError(cause, "Rename or delete one", self.where(self.header[second]))
