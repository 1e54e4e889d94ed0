"""Table columns that several sections show: a heading, the column's name and its format."""

from functools import partial

from bbcast.views.report.content import Content, method_name, option_name
from bbcast.views.report.parts import ColumnSpec
from bbcast.views.words import chance, number, signed

MARGIN = ("margin", "margin_low", "margin_high")

whole = partial(number, decimals=0)

WAVE: ColumnSpec = ("Wave", "wave", str)
METHOD: ColumnSpec = ("Method", "method", method_name)
PEOPLE: ColumnSpec = ("People", "n", whole)


def region_column(content: Content) -> ColumnSpec:
    return content.region.title(), "state", str


def forecast_columns(content: Content) -> list[ColumnSpec]:
    return [
        ("Margin", "margin", signed),
        ("Low", "margin_low", signed),
        ("High", "margin_high", signed),
        (f"Chance {''.join(content.sides[:1])} is ahead", "p_lead", chance),
        *((f"{option_name(option)} %", f"share_{option}", number) for option in content.details.options),
        PEOPLE,
        ("Result", "actual_margin", signed),
    ]
