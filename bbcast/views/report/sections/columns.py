"""Table columns that several sections show: a heading, the column's name and its format."""

from collections.abc import Callable, Iterable
from typing import Any

from bbcast.errors import printable
from bbcast.views import words
from bbcast.views.formats import chance, number, signed, whole
from bbcast.views.report.content import Content, method_name
from bbcast.views.report.tables import ColumnSpec

MARGIN = ("margin", "margin_low", "margin_high")

WAVE: ColumnSpec = ("Wave", "wave", str)
METHOD: ColumnSpec = ("Method", "method", method_name)
PEOPLE: ColumnSpec = ("People", "n", whole)


def in_words(label: str) -> str:
    """`High school or less` for `high_school_or_less`. A label with a capital is someone's own spelling, and stays."""
    label = printable(label)
    return label.replace("_", " ").capitalize() if label.islower() else label


def wave_column(content: Content) -> list[ColumnSpec]:
    """None for a lone wave."""
    return [WAVE] if content.has_waves else []


def region_column(content: Content) -> ColumnSpec:
    return content.region.title(), "state", content.place


def option_column(content: Content) -> ColumnSpec:
    return "Option", "option", content.name


def share_columns(content: Content, options: Iterable[str]) -> list[ColumnSpec]:
    return [(f"{content.name(option)} %", f"share_{option}", number) for option in options]


def interval_columns(text: Callable[[Any], str]) -> list[ColumnSpec]:
    return [("Low", "low", text), ("High", "high", text)]


def margin_columns(content: Content) -> list[ColumnSpec]:
    first_side = content.name(content.sides[0]) if content.sides else ""
    return [
        ("Margin", "margin", signed),
        ("Low", "margin_low", signed),
        ("High", "margin_high", signed),
        (f"Chance {first_side} is ahead", "p_lead", chance),
    ]


def margin_note(content: Content) -> str:
    """What a table's `margin_columns` are, if it has them."""
    if not content.sides:
        return ""
    note = words.margin_note(content.details)
    return f"{note} Low and high bound its {content.interval}." if content.details.draws else note


def forecast_columns(content: Content) -> list[ColumnSpec]:
    return [
        *margin_columns(content),
        *share_columns(content, content.details.options),
        PEOPLE,
        ("Result", "actual_margin", signed),
    ]
