"""The parts of a terminal view: a headline, tables and sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Column:
    heading: str
    cells: Sequence[str]
    label: bool = False  # left-aligned and may wrap; those at the left repeat if the table is split
    optional: bool = False  # dropped if it would split the table
    bold: bool = False
    note: str = ""  # goes under the table if the column is shown


@dataclass
class Grid:
    title: str
    columns: list[Column]
    footnote: str = ""
    bold_rows: set[int] = field(default_factory=set)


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
