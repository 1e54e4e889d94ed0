"""The latest wave's crosstabs, and then the waves side by side."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bbcast.result import Result
from bbcast.views.crosstabs import SMALL_MARK, SMALL_NOTE, Crosstab, Crosstabs, Kind
from bbcast.views.crosstabs_words import blanks_sentence, headline, poll_facts, sample_sentence
from bbcast.views.formats import headed
from bbcast.views.terminal.layout import WIDEST_LABEL, WIDEST_TABLE, Column, Grid, Lead, Part, labels

_HEADING_WIDTH = 11  # a group's name wraps beyond this
_LONGEST_WORD = 22


def view(result: Result) -> Iterator[Part]:
    tabs = Crosstabs(result)
    wave = tabs.latest_wave
    yield Lead(headline(tabs, wave))
    yield headed(poll_facts(tabs))
    yield sample_sentence(tabs, wave)
    for question in tabs.questions(wave):
        footnote = blanks_sentence(tabs, question, wave)
        if not tabs.has_groups:
            yield from _grids(tabs.by_base(question, wave), footnote)
            continue
        for base in tabs.bases(question, wave):
            yield from _grids(tabs.by_group(question, wave, base), footnote)
            footnote = ""
    if tabs.has_groups:
        yield from _grids(tabs.profile(wave))
    if len(tabs.waves) > 1:
        for question in tabs.questions():
            for base in tabs.bases(question):
                yield from _grids(tabs.by_wave(question, base))


class _Section(NamedTuple):
    """Neighbouring columns of one variable."""

    variable: str
    columns: list[Column]


def _grids(crosstab: Crosstab, footnote: str = "") -> Iterator[Grid]:
    """The crosstab in as many tables as the terminal's width takes, each with the answers and the total."""
    repeated = [labels("", (line.label for line in crosstab.lines))]
    by_variable: dict[str, list[Column]] = {}
    for position, heading in enumerate(crosstab.headings):
        column = _column(crosstab, position)
        if not heading.variable:
            repeated.append(column)
        elif any(column.cells):
            by_variable.setdefault(heading.variable, []).append(column)
    margin_rows = {row for row, line in enumerate(crosstab.lines) if line.kind is Kind.MARGIN}

    room = min(shutil.get_terminal_size().columns, WIDEST_TABLE) - _width(repeated)
    tables = _packed([section for each in by_variable.items() for section in _sections(*each, room)], room)
    for sections in tables:
        columns = list(repeated)
        for section in sections:
            columns += _under_its_name(section) if len(sections) > 1 else section.columns
        if crosstab.lines[-1].kind is Kind.P_VALUE and not any(column.cells[-1] for column in columns[1:]):
            columns = [replace(column, cells=column.cells[:-1]) for column in columns]
        variables = " and ".join(section.variable for section in sections)
        title = f"{crosstab.title}, by {variables}" if variables else crosstab.title
        yield Grid(title, columns, footnote if sections is tables[-1] else "", margin_rows)


def _column(crosstab: Crosstab, position: int) -> Column:
    label = crosstab.headings[position].label
    # Our own levels, such as high_school_or_less, wrap at their underscores.
    words = label.replace("_", " ") if len(label) > _HEADING_WIDTH else label
    longest_word = min(max(map(len, words.split()), default=0), _LONGEST_WORD)
    heading = "\n".join(textwrap.wrap(words, max(_HEADING_WIDTH, longest_word)))
    cells = [line.text(position) for line in crosstab.lines]
    if crosstab.small[position]:
        return Column(heading + SMALL_MARK, cells, note=SMALL_NOTE)
    return Column(heading, cells)


def _sections(variable: str, columns: Sequence[Column], room: int) -> list[_Section]:
    """A variable's columns, cut into runs that fit."""
    sections: list[_Section] = []
    for column in columns:
        if not sections or _width([*sections[-1].columns, column]) > room:
            sections.append(_Section(variable, []))
        sections[-1].columns.append(column)
    return sections


def _packed(sections: Sequence[_Section], room: int) -> list[list[_Section]]:
    """The sections of each table. There is one table even if there are no sections."""
    tables: list[list[_Section]] = [[]]
    left = room
    for section in sections:
        width = _width(_under_its_name(section))
        if tables[-1] and width > left:
            tables.append([])
            left = room
        tables[-1].append(section)
        left -= width
    return tables


def _width(columns: Sequence[Column]) -> int:
    """With two spaces after each column."""
    widths = [max(map(len, [*column.heading.split("\n"), *column.cells])) for column in columns]
    return sum(min(width, WIDEST_LABEL) + 2 for width in widths)


def _under_its_name(section: _Section) -> list[Column]:
    """The columns, with the variable's name over the first, on a line above all their headings."""
    first, *others = section.columns
    height = max(column.heading.count("\n") for column in section.columns)
    blank_lines = "\n" * (height - first.heading.count("\n"))
    return [replace(first, heading=f"{section.variable}:\n{blank_lines}{first.heading}"), *others]
