"""A topline as a workbook to send to a client: a sheet per question, then the sample and the method."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from bbcast.commands.topline import ALL
from bbcast.io.workbook import Cell, Sheet, Style
from bbcast.result import Result
from bbcast.views.crosstabs import BASE_NAMES, SMALL_MARK, SMALL_NOTE, Crosstab, Crosstabs, Heading, Kind, Line
from bbcast.views.crosstabs_words import MADE_UP_NOTE, blanks_sentence, method_statement, poll_facts, sample_sentence
from bbcast.views.formats import sentences
from bbcast.views.sheets.plain import MADE_UP_FOOTER

_GREY = "#595959"
_TITLE = Style(bold=True, font_size=13)
_REMARK = Style(font_color=_GREY)
_HEADING = Style(bold=True, font_color="#FFFFFF", bg_color="#1F3A5F", align="center", valign="bottom", text_wrap=True)
_BLOCK = Style(bold=True, bg_color="#DDE4EE")
_PARAGRAPH = Style(text_wrap=True, valign="top")
_STYLES = {
    Kind.PEOPLE: Style("#,##0", font_color=_GREY),
    Kind.ERROR: Style('"±"0.0', font_color=_GREY, bottom=1),
    Kind.SHARE: Style("0.0%"),
    Kind.MARGIN: Style("+0.0;-0.0;0.0", bold=True),
    Kind.P_VALUE: Style('[<0.001]"<0.001";0.000', font_color=_GREY),
}
_LETTERS_PER_DIGIT = 0.9  # a column's width is in digits
_WIDEST_ANSWER = 45
_NARROWEST_GROUP, _WIDEST_GROUP = 10, 24


class _Block(NamedTuple):
    """A crosstab with a name above it, and perhaps a remark below."""

    name: str
    crosstab: Crosstab
    remark: str = ""


def sheets(result: Result) -> Iterator[Sheet]:
    tabs = Crosstabs(result)
    footer = MADE_UP_FOOTER if tabs.details.made_up else tabs.details.poll.title[:100]
    latest_first = tabs.waves[::-1]
    for question in tabs.questions():
        blocks = []
        for wave in latest_first:
            for base in tabs.bases(question, wave):
                name = _block_name(tabs, wave, tabs.base_name(question, base))
                remark = blanks_sentence(tabs, question, wave) if base == ALL else ""
                blocks.append(_Block(name, tabs.by_group(question, wave, base), remark))
        yield _sheet(question, tabs.title(question), blocks, tabs, footer)
    if len(tabs.waves) > 1:
        trends = [tabs.by_wave(question, base) for question in tabs.questions() for base in tabs.bases(question)]
        yield _sheet("by wave", "The waves side by side", [_Block(each.title, each) for each in trends], tabs, footer)
    if tabs.has_groups:
        blocks = [_Block(_block_name(tabs, wave, BASE_NAMES[ALL]), tabs.profile(wave)) for wave in latest_first]
        yield _sheet("sample", "Who the sample is", blocks, tabs, footer)
    yield _method_sheet(tabs, footer)


def _block_name(tabs: Crosstabs, wave: str, base_name: str) -> str:
    return f"{wave}, {base_name}" if len(tabs.waves) > 1 else base_name.capitalize()


def _sheet(name: str, title: str, blocks: Sequence[_Block], tabs: Crosstabs, footer: str) -> Sheet:
    """Crosstabs with the same columns, one under another."""
    headings = blocks[0].crosstab.headings
    longest = max(len(line.label) for block in blocks for line in block.crosstab.lines)
    widths = [min(max(longest, 24) + 6, _WIDEST_ANSWER), *map(_column_width, headings)]
    subtitle = sentences(tabs.details.poll.title, MADE_UP_NOTE if tabs.details.made_up else "")
    rows: list[Sequence[Cell]] = [[Cell(title, _TITLE)], [Cell(subtitle, _REMARK)]]
    rows += _heading_rows(headings)
    frozen_rows = len(rows)
    for block_name, crosstab, remark in blocks:
        rows.append([Cell(block_name, _BLOCK), *[Cell(None, _BLOCK)] * len(headings)])
        rows += [_line_row(line, crosstab) for line in crosstab.lines]
        if remark:
            rows.append([Cell(remark, _REMARK)])
        rows.append([])
    if any(any(block.crosstab.small) for block in blocks):
        rows.append([Cell(SMALL_NOTE, _REMARK)])
    lines = _lines_by_row(rows, widths)
    return Sheet(name, rows, widths, frozen_rows=frozen_rows, frozen_columns=1, footer=footer, lines=lines)


def _column_width(heading: Heading) -> int:
    """Wide enough for the longest word, and for the whole name in three lines."""
    longest_word = max(map(len, heading.label.split()), default=0)
    wanted = max(longest_word + 3, math.ceil(len(heading.label) / 3) + 3)
    return min(max(wanted, _NARROWEST_GROUP), _WIDEST_GROUP)


def _heading_rows(headings: Sequence[Heading]) -> list[Sequence[Cell]]:
    """The variables, each over its first group, and then the groups."""
    variables = [Cell(None, _HEADING)]
    groups = [Cell(None, _HEADING)]
    for variable, run in groupby(headings, lambda heading: heading.variable):
        labels = [heading.label for heading in run]
        variables.append(Cell(variable or None, replace(_HEADING, align="left", text_wrap=False, left=1)))
        variables += [Cell(None, _HEADING)] * (len(labels) - 1)
        groups += [Cell(label, replace(_HEADING, left=int(index == 0))) for index, label in enumerate(labels)]
    return [variables, groups]


def _line_row(line: Line, crosstab: Crosstab) -> Sequence[Cell]:
    style = _STYLES[line.kind]
    row = [Cell(line.label, replace(style, num_format=None, text_wrap=True))]
    previous_variable = None
    for value, heading, is_small in zip(line.values, crosstab.headings, crosstab.small, strict=True):
        own = replace(style, align="center", left=int(heading.variable != previous_variable))
        previous_variable = heading.variable
        if is_small:
            own = replace(own, italic=True, font_color=_GREY)
        if is_small and line.kind is Kind.PEOPLE:
            own = replace(own, num_format=f'#,##0"{SMALL_MARK}"')
        if value is not None and line.kind is Kind.SHARE:
            value /= 100  # a spreadsheet keeps a percentage as a fraction
        row.append(Cell(value, own))
    return row


def _method_sheet(tabs: Crosstabs, footer: str) -> Sheet:
    samples = [("Sample", sample_sentence(tabs, wave)) for wave in reversed(tabs.waves)]
    rows: list[Sequence[Cell]] = [[Cell("Method", _TITLE)]]
    for heading, text in [*poll_facts(tabs), *samples, *method_statement(tabs)]:
        rows.append([Cell(heading, replace(_PARAGRAPH, bold=True)), Cell(text, _PARAGRAPH)])
    widths = [20, 100]
    return Sheet("method", rows, widths, footer=footer, lines=_lines_by_row(rows, widths))


def _lines_by_row(rows: Sequence[Sequence[Cell]], widths: Sequence[int]) -> dict[int, int]:
    """How many lines each row's wrapped text takes, allowing for letters that are wider than digits."""
    lines: dict[int, int] = {}
    for index, row in enumerate(rows):
        for cell, width in zip(row, widths, strict=False):
            if isinstance(cell.value, str) and cell.style.text_wrap:
                wrapped = textwrap.wrap(cell.value, int(_LETTERS_PER_DIGIT * width))
                lines[index] = max(lines.get(index, 1), len(wrapped))
    return lines
