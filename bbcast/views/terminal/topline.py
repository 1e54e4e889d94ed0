"""The latest wave's crosstabs, and then the waves side by side."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bbcast.commands.topline import ALL
from bbcast.errors import counted
from bbcast.result import Result
from bbcast.views.crosstabs import SMALL_MARK, SMALL_NOTE, Crosstab, Crosstabs, Kind
from bbcast.views.crosstabs_words import headline, sample_sentence
from bbcast.views.terminal.layout import Column, Grid, Lead, Part
from bbcast.views.words import number, p_value, signed

_HEADING_WIDTH = 11  # a group's name wraps beyond this
_LONGEST_WORD = 22
_WIDEST_ANSWER = 28


def view(result: Result) -> Iterator[Part]:
    tabs = Crosstabs(result)
    wave = result["topline"]["wave"][-1]
    yield Lead(headline(result))
    yield sample_sentence(result, wave)
    for question in tabs.questions(wave):
        blanks = tabs.blanks(question, wave)
        footnote = f"Percent of those who answered; {counted(blanks, 'blank')} left out." if blanks else ""
        if not tabs.has_groups:
            yield from _grids(tabs.by_base(question, wave), footnote)
            continue
        for base in tabs.bases(question, wave):
            yield from _grids(tabs.by_group(question, wave, base), footnote)
            footnote = ""
    if tabs.has_groups:
        yield from _grids(tabs.profile(wave, ALL))
    if len(tabs.waves) > 1:
        for question in tabs.questions():
            for base in tabs.bases(question):
                yield from _grids(tabs.by_wave(question, base))


def _grids(crosstab: Crosstab, footnote: str = "") -> Iterator[Grid]:
    """The crosstab in as many tables as the terminal's width takes, each with the answers and the total."""
    answers = Column("", [line.label for line in crosstab.lines], label=True)
    by_variable: dict[str, list[Column]] = {}
    for variable, positions in groupby(range(len(crosstab.headings)), lambda each: crosstab.headings[each].variable):
        by_variable[variable] = [_column(crosstab, position) for position in positions]
    repeated = [answers, *by_variable.pop("", [])]
    margin_rows = {row for row, line in enumerate(crosstab.lines) if line.kind is Kind.MARGIN}

    batches = _batches(by_variable, _width(repeated))
    for variables in batches:
        columns = list(repeated)
        for variable in variables:
            if len(variables) > 1:
                _name_variable(by_variable[variable], variable)
            columns += by_variable[variable]
        if crosstab.lines[-1].kind is Kind.P_VALUE and not any(column.cells[-1] for column in columns[1:]):
            columns = [replace(column, cells=column.cells[:-1]) for column in columns]
        title = f"{crosstab.title}, by {' and '.join(variables)}" if variables else crosstab.title
        yield Grid(title, columns, footnote if variables is batches[-1] else "", margin_rows)


def _column(crosstab: Crosstab, position: int) -> Column:
    label = crosstab.headings[position].label
    # Our own levels, such as high_school_or_less, wrap at their underscores.
    words = label.replace("_", " ") if len(label) > _HEADING_WIDTH else label
    longest_word = min(max(map(len, words.split()), default=0), _LONGEST_WORD)
    heading = "\n".join(textwrap.wrap(words, max(_HEADING_WIDTH, longest_word)))
    cells = [_cell(line.values[position], line.kind) for line in crosstab.lines]
    if crosstab.small[position]:
        return Column(heading + SMALL_MARK, cells, note=SMALL_NOTE)
    return Column(heading, cells)


def _cell(value: float | None, kind: Kind) -> str:
    if kind is Kind.PEOPLE:
        return number(value, 0)
    if kind is Kind.MARGIN:
        return signed(value)
    if kind is Kind.P_VALUE:
        return p_value(value)
    if kind is Kind.ERROR and value is not None:
        return f"±{value:.1f}"
    return number(value)


def _batches(by_variable: dict[str, list[Column]], taken: int) -> list[list[str]]:
    """The variables, in runs that fit beside each other. One that is too wide is alone, and is split in printing."""
    room = min(shutil.get_terminal_size().columns, 120) - taken
    batches: list[list[str]] = [[]]
    left = room
    for variable, columns in by_variable.items():
        width = _width(columns) + max(len(variable) + 2 - _width(columns[:1]), 0)
        if batches[-1] and width > left:
            batches.append([])
            left = room
        batches[-1].append(variable)
        left -= width
    return batches


def _width(columns: Sequence[Column]) -> int:
    """With two spaces after each column."""
    widths = [max(map(len, [*column.heading.split("\n"), *column.cells])) for column in columns]
    return sum(min(width, _WIDEST_ANSWER) + 2 for width in widths)


def _name_variable(columns: Sequence[Column], variable: str) -> None:
    """Puts the variable's name over its first group, on a line above all their names."""
    height = max(column.heading.count("\n") for column in columns)
    first = next((column for column in columns if any(column.cells)), columns[0])
    blank_lines = "\n" * (height - first.heading.count("\n"))
    first.heading = f"{variable}:\n{blank_lines}{first.heading}"
