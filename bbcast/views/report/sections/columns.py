"""Table columns that several sections show: a heading, the column's name and its format."""

from functools import partial

from bbcast.views.report.parts import ColumnOf
from bbcast.views.report.story import Story, method_name, option_name
from bbcast.views.words import chance, number, signed

MARGIN = ("margin", "margin_low", "margin_high")

whole = partial(number, decimals=0)

WAVE: ColumnOf = ("Wave", "wave", str)
METHOD: ColumnOf = ("Method", "method", method_name)
PEOPLE: ColumnOf = ("People", "n", whole)


def region_column(story: Story) -> ColumnOf:
    return story.region.title(), "state", str


def forecast_columns(story: Story) -> list[ColumnOf]:
    return [
        ("Margin", "margin", signed),
        ("Low", "margin_low", signed),
        ("High", "margin_high", signed),
        (f"Chance {''.join(story.sides[:1])} is ahead", "p_lead", chance),
        *((f"{option_name(option)} %", f"share_{option}", number) for option in story.about["options"]),
        PEOPLE,
        ("Result", "actual_margin", signed),
    ]
