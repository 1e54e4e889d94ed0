"""Seats in a proportional parliament, and who can govern."""

import polars as pl

from bbcast.views import outcome_words
from bbcast.views.formats import chance, sentences, whole
from bbcast.views.report.charts.canvas import series
from bbcast.views.report.charts.rows import bars
from bbcast.views.report.content import Content
from bbcast.views.report.palette import GREY, Style
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import interval_columns
from bbcast.views.report.tables import table


def section(content: Content) -> Section:
    rows, details = leading_seats(content), content.details
    if rows is None or details.seats is None:
        return Section("")
    majority = outcome_words.majority_of(details.seats)
    names = [content.name(option) for option in rows["option"]]
    colours = [content.colours.get(option) or content.poll.colour(option) or GREY for option in rows["option"]]
    seats = series(Style("", GREY), rows, "seats", "low", "high")
    chart = bars(names, [seats], colours, decimals=0, line=majority)
    caption = f"{content.by_method(rows['method'][0])} The dotted line is a majority."
    if rows["low"].count():
        caption += f" The others are {content.interval}s."
    numbers = table(
        rows,
        ("Party or bloc", "option", content.name),
        ("Seats", "seats", whole),
        *interval_columns(whole),
        ("Chance of any seat", "p_any", chance),
        ("Chance of the most", "p_largest", chance),
        ("Chance of a majority", "p_majority", chance),
        title="Seats and chances",
    )
    exhibit = Exhibit(
        f"{details.seats:,} seats, {majority:,} for a majority",
        sentences(outcome_words.seats_sentence(rows, details), outcome_words.threshold_sentence(rows, details)),
        {"Seats": chart},
        caption,
        [numbers],
    )
    return Section("The seats", [exhibit])


def leading_seats(content: Content) -> pl.DataFrame | None:
    """The last wave's rows, by the headline's method."""
    return content.latest(content.tables.get("national-seats"), content.lead["method"]) if content.lead else None
