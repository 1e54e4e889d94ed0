"""The parts of a terminal view: a headline, tables and sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bbcast.views.formats import number, sentences

WIDEST_TABLE = 120  # in characters, however wide the terminal
WIDEST_LABEL = 28  # a longer one wraps


@dataclass
class Column:
    heading: str
    cells: Sequence[str]
    label: bool = False  # left-aligned and may wrap; those at the left repeat if the table is split
    optional: bool = False  # dropped if it would split the table
    bold: bool = False
    note: str = ""  # goes under the table if the column is shown


def labels(heading: str, cells: Iterable[str]) -> Column:
    return Column(heading, list(cells), label=True)


def figures(
    heading: str, values: Iterable[Any], text: Callable[[Any], str] = number, *, bold: bool = False, note: str = ""
) -> Column:
    return Column(heading, [text(value) for value in values], bold=bold, note=note)


def marker(word: str, marked: int | None, rows: int) -> Column:
    """A column with a word, such as `best`, in one of its rows or in none."""
    return labels("", (word if row == marked else "" for row in range(rows)))


@dataclass
class Grid:
    title: str
    columns: list[Column]
    footnote: str = ""
    bold_rows: set[int] = field(default_factory=set)

    def notes(self, shown: Iterable[Column]) -> str:
        """What goes under the table: each note of the columns that are shown, once, and then the footnote."""
        return sentences(*dict.fromkeys([*(column.note for column in shown), self.footnote]))


@dataclass
class Lead:
    """The answer, in a sentence or two."""

    text: str


@dataclass
class Title:
    """The poll's own, above the answer."""

    text: str


Part = Title | Lead | Grid | str


def render(parts: Iterable[Part]) -> bytes:
    """The parts as the terminal shows them. Only this loads rich."""
    from bbcast.views.terminal.printing import printed

    return printed(parts)
