"""A table whose header is known and whose cells are still to be read."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import polars as pl

from bbcast.arrays import Ints
from bbcast.errors import BbcastError, place
from bbcast.io.text import name_key

MAX_COLUMNS = 20_000


class ColumnType(Enum):
    """How a column is read."""

    NUMBER = auto()  # small, so a point is always decimal
    AMOUNT = auto()  # may run to thousands, so 1.234 can be ambiguous
    COUNT = auto()  # an amount of people or votes, where a fraction is suspect
    LABEL = auto()
    ID = auto()
    RAW = auto()


class Block(NamedTuple):
    columns: dict[int, pl.Series]  # by position in the header
    lines: Ints


@dataclass
class Table(ABC):
    name: str
    header: list[str]
    header_line: int
    separator: str = ""  # of a text file
    value_labels: dict[int, dict[str, str]] = field(default_factory=dict)  # Stata's and SPSS's, by the code's key

    def __post_init__(self) -> None:
        if len(self.header) > MAX_COLUMNS:
            cause = f"the table has over {MAX_COLUMNS:,} columns"
            raise BbcastError(cause, "Export only those that are needed", self.name)

    @abstractmethod
    def most_rows(self) -> int:
        """An upper bound, for making room."""

    @abstractmethod
    def blocks(self, columns: Mapping[int, ColumnType]) -> Iterator[Block]:
        """These columns, some rows at a time. `As` is a hint: a column may come as any type."""

    def sample(self, position: int) -> list[str]:
        """A column's first cells, where they are text."""
        return []

    def where(self, column: str | None = None) -> str:
        return place(self.name, self.header_line, column)

    def find(self, name: str) -> int | None:
        """The position of the one column of this name. `column 3` is the third, whatever its name."""
        found = [position for position, each in enumerate(self.header) if name_key(each) == name_key(name)]
        if len(found) > 1:
            raise self.named_twice(found[0], found[1])
        if not found and (numbered := re.fullmatch(r"column_(\d{1,5})", name_key(name))):
            found = [position for position in range(len(self.header)) if position + 1 == int(numbered[1])]
        return found[0] if found else None

    def named_twice(self, first: int, second: int) -> BbcastError:
        cause = f"columns {first + 1} ({self.header[first]}) and {second + 1} ({self.header[second]}) mean the same"
        return BbcastError(cause, "Rename or delete one", self.where(self.header[second]))
