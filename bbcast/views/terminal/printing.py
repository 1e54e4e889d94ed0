"""Tables that fit the terminal without cutting a number, and in which users' text stays text."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from bbcast.errors import printable
from bbcast.views.terminal.layout import WIDEST_LABEL, WIDEST_TABLE, Column, Grid, Lead, Part


def printed(parts: Iterable[Part]) -> bytes:
    """The parts as the terminal shows them."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(max(console.width, 40), WIDEST_TABLE)
    with console.capture() as captured:
        for index, part in enumerate(filter(None, parts)):
            if index:
                console.print()
            if isinstance(part, Grid):
                _print_grid(console, part)
            elif isinstance(part, str):
                console.print(Text(printable(part)))
            else:
                console.print(Text(printable(part.text), "bold" if isinstance(part, Lead) else "underline"))
    lines = (line.rstrip() + "\n" for line in captured.get().splitlines())
    return "".join(lines).encode(sys.stdout.encoding, "replace")


def _print_grid(console: Console, grid: Grid) -> None:
    console.print(Text(printable(grid.title), "bold"))
    groups = list(_fitting(grid.columns, console.width))
    for index, columns in enumerate(groups):
        spare = (console.width - _width(columns)) // max(len(columns) - 1, 1)
        left, right = (1 if spare >= 1 else 0), (1 if spare >= 2 else 0)
        padding = (0, right, 0, left)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=padding, header_style="")
        for column in columns:
            heading = Text("\n".join(map(printable, column.heading.split("\n"))))
            justify: JustifyMethod = "left" if column.label else "right"
            table.add_column(
                heading, width=_column_width(column), justify=justify, overflow="fold", style=_style(column.bold)
            )
        for row, cells in enumerate(zip(*(column.cells for column in columns), strict=True)):
            table.add_row(*(Text(printable(cell)) for cell in cells), style=_style(row in grid.bold_rows))
        if index:
            console.print()
        console.print(table, crop=False)
    if footnote := grid.notes(column for columns in groups for column in columns):
        console.print(Text(printable(footnote), "dim"))


def _style(bold: bool) -> str:
    return "bold" if bold else ""


def _column_width(column: Column) -> int:
    """A long label or heading wraps, but a number never does."""
    texts = [*column.heading.split("\n"), *column.cells]
    width = min(max(cell_len(printable(text)) for text in texts), WIDEST_LABEL)
    if not column.label:
        width = max([width, *map(len, column.cells)])
    return max(width, 1)


def _width(columns: Sequence[Column]) -> int:
    return sum(_column_width(column) + 1 for column in columns) - 1


def _fitting(columns: list[Column], width: int) -> Iterator[list[Column]]:
    """The non-empty columns, in as many tables as it takes."""
    columns = [column for column in columns if any(column.cells)] or columns
    for column in reversed([column for column in columns if column.optional]):
        if _width(columns) > width:
            columns = [each for each in columns if each is not column]
    keys = 0
    while keys < len(columns) - 1 and columns[keys].label and _width(columns[: keys + 1]) <= width / 2:
        keys += 1
    group = columns[:keys]
    for column in columns[keys:]:
        if len(group) > keys and _width([*group, column]) > width:
            yield group
            group = columns[:keys]
        group.append(column)
    yield group
