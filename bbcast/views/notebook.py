"""A result as Jupyter shows it: the terminal's sentences, one of the report's charts, and the main table."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import takewhile

import polars as pl

from bbcast.commands.details import each_poll
from bbcast.errors import counted, printable
from bbcast.result import Result
from bbcast.views.about import is_made_up
from bbcast.views.crosstabs import Crosstabs
from bbcast.views.crowd_plot import crowd_figure
from bbcast.views.lookup import terminal_parts
from bbcast.views.report.charts.canvas import house_style
from bbcast.views.report.charts.svg import inline_svg
from bbcast.views.report.content import Content
from bbcast.views.report.palette import INK, option_colours
from bbcast.views.report.parts import Exhibit
from bbcast.views.report.sections import circles, forecast, hidden, questions, regions, topline
from bbcast.views.report.sections.opening import opening
from bbcast.views.terminal.layout import Column, Grid, Lead, Title
from bbcast.views.terminal.plain import grid

_ROWS_AT_EACH_END = 10
_MAX_COLUMNS = 30
_MAX_CHARACTERS = 80
_LAID_OUT = ("topline", "weight")  # these also show the terminal's first table

# The report's sections that a command's tables can fill. The first exhibit among them is shown.
_SECTIONS = {
    "national": [forecast],
    "forecast": [regions, forecast],
    "fit": [questions],
    "hidden-voters": [hidden],
    "representativeness": [circles],
    "report": [forecast, regions],
}


def notebook_html(result: Result) -> str:
    """A piece of HTML that needs no script and changes no other cell's style."""
    name = next(iter(result))
    table = _table(name, result[name])
    parts = _sentences(result)
    if is_made_up(result):
        parts.append(_element("p", "The data is made up."))
    if result.table is None:
        # Every cell shares one page, so each chart needs ids of its own.
        parts.append(_chart(result, f"bbcast{zlib.crc32(table.encode()):x}"))
    if result.table is None and result.command in _LAID_OUT:
        parts.append(_first_grid(result))
    parts += [table, _element("p", f"Tables: {', '.join(result)}.")]
    return f"<div>{''.join(parts)}</div>"


def _element(tag: str, text: str, style: str = "") -> str:
    # A dollar sign would start a formula in Jupyter, unless it stands in an element of its own.
    safe = escape(printable(text)).replace("$", "<span>$</span>")
    return f'<{tag} style="{style}">{safe}</{tag}>' if style else f"<{tag}>{safe}</{tag}>"


def _sentences(result: Result) -> list[str]:
    """What the terminal says before its first table."""
    if result.command == "report":
        return [_element("p", opening([Content(poll) for poll in each_poll(result)]).headline, "font-weight: bold")]
    paragraphs = []
    for part in takewhile(lambda part: not isinstance(part, Grid), terminal_parts(result)):
        if isinstance(part, Lead):
            paragraphs.append(_element("p", part.text, "font-weight: bold"))
        elif isinstance(part, Title):
            paragraphs.append(_element("p", part.text))
        elif isinstance(part, str) and part:
            paragraphs.append(_element("p", part))
    return paragraphs


def _table(name: str, table: pl.DataFrame) -> str:
    """The table, or if it is long, its first and last rows."""
    shown = table[:, :_MAX_COLUMNS]
    is_long = table.height > 2 * _ROWS_AT_EACH_END
    if is_long:
        shown = pl.concat([shown.head(_ROWS_AT_EACH_END), shown.tail(_ROWS_AT_EACH_END)])
    columns = grid(name, shown).columns
    rows = [[column.cells[index] for column in columns] for index in range(shown.height)]
    if is_long:
        rows.insert(_ROWS_AT_EACH_END, ["…"] * len(columns))
    size = f"{name}: {counted(table.height, 'row')}, {counted(table.width, 'column')}"
    if table.width > _MAX_COLUMNS:
        size += f" (the first {_MAX_COLUMNS} are shown)"
    return _element("p", size) + _html_table(shown.columns, rows, columns)


def _first_grid(result: Result) -> str:
    first = next(part for part in terminal_parts(result) if isinstance(part, Grid))
    columns = first.columns
    rows = list(zip(*(column.cells for column in columns), strict=True))
    table = _html_table([column.heading for column in columns], rows, columns)
    return _element("p", first.title) + table + _element("p", first.notes(columns))


def _html_table(headings: Sequence[str], rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> str:
    sides = ["text-align: left" if column.label else "text-align: right" for column in columns]

    def row(tag: str, cells: Sequence[str]) -> str:
        elements = [_element(tag, _shortened(cell), side) for cell, side in zip(cells, sides, strict=True)]
        return f"<tr>{''.join(elements)}</tr>"

    body = f"<thead>{row('th', headings)}</thead><tbody>{''.join(row('td', cells) for cells in rows)}</tbody>"
    return f'<div style="overflow-x: auto"><table style="white-space: nowrap">{body}</table></div>'


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else text[: _MAX_CHARACTERS - 1] + "…"


def _chart(result: Result, id_prefix: str) -> str:
    """The chart that goes with the headline, or nothing if the command has none."""
    with house_style():
        if result.command == "pivot" and "reduction" not in result.missing:
            return _on_white(inline_svg(crowd_figure(result), id_prefix, "What pivoting gains, by the truth"), 800)
        exhibit = _first_exhibit(result)
        if exhibit is None:
            return ""
        axis, figure = next(iter(exhibit.charts.items()))
        svg = inline_svg(figure, id_prefix, f"{exhibit.title}. {axis}. {exhibit.finding}")
    key = [
        _element("span", style.glyph, f"color: {style.colour}")
        + _element("span", f" {style.label}", "margin-right: 1em")
        for style in exhibit.key
    ]
    title = _element("div", f"{exhibit.title}. {axis}", "font-weight: bold")
    return _on_white(f"{title}<div>{' '.join(key)}</div>{svg}{_element('div', exhibit.caption)}", 480)


def _first_exhibit(result: Result) -> Exhibit | None:
    if result.command == "topline":
        tabs = Crosstabs(result)
        wave = tabs.latest_wave
        colours = option_colours(tabs.details.options, (), tabs.details.poll)
        return topline.answers_chart(tabs, tabs.questions(wave)[0], wave, colours)
    if result.command not in _SECTIONS:
        return None
    content = _content(result)
    exhibits = (exhibit for each in _SECTIONS[result.command] for exhibit in each.section(content).exhibits)
    return next(exhibits, None)


def _content(result: Result) -> Content:
    """One command's tables, under the names that they have in a report."""
    if result.command == "report":
        return Content(result)
    tables = {f"{result.command}-{name}": table for name, table in result.items() if table.height}
    # A report reads its last wave from the states' table. Without one, the main table has the same waves.
    tables.setdefault("forecast-states", result.main)
    content = Content(replace(result, tables=tables))
    if result.command != "forecast":
        content.only_region = None
    return content


def _on_white(html: str, width: int) -> str:
    """The charts' colours are chosen for a white page, whatever the notebook's theme."""
    style = f"max-width: {width}px; padding: 8px; background: white; color: {INK}; font: 12px sans-serif"
    return f'<div style="{style}">{html}</div>'
