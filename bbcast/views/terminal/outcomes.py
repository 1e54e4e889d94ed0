"""A margin's columns, and the tables of the closest races and of a parliament's seats."""

from collections.abc import Callable, Iterable
from typing import Any

import polars as pl

from bbcast.commands.details import Details
from bbcast.views import words
from bbcast.views.formats import chance, interval_name, signed, span, whole
from bbcast.views.terminal.layout import Column, Grid, figures, labels

_RULES = {"sainte-lague": "Sainte-Laguë's rule", "dhondt": "D'Hondt's rule"}


def lead_note(details: Details) -> str:
    first, second = map(details.name, details.sides)
    return f"Lead is the chance that {first} is ahead of {second} {words.day_forecast(details)}."


def interval_column(ends: pl.DataFrame, details: Details, text: Callable[[Any], str] = signed) -> Column:
    """From a frame of the low ends and the high ends."""
    return Column(interval_name(details.level), [span(low, high, text) for low, high in ends.rows()])


def margin_columns(rows: pl.DataFrame, details: Details) -> list[Column]:
    """The margin, its interval and the chance of a lead. There are none without a margin."""
    if not details.sides:
        return []
    return [
        figures("margin", rows["margin"], signed, note=words.margin_note(details)),
        interval_column(rows["margin_low", "margin_high"], details),
        figures("lead", rows["p_lead"], chance, note=lead_note(details)),
    ]


def share_columns(rows: pl.DataFrame, options: Iterable[str], details: Details, note: str = "") -> list[Column]:
    return [figures(details.name(option), rows[f"share_{option}"], note=note) for option in options]


def races_grid(title: str, races: pl.DataFrame, details: Details) -> Grid:
    note = f"Tipping is the chance that this {details.region} decides the college."
    columns = [
        labels(details.region, map(details.place, races["state"])),
        Column("votes", ["" if votes is None else f"{votes:,g}" for votes in races["votes"]]),
        *margin_columns(races, details),
        figures("tipping", races["p_tipping"], chance, note=note),
    ]
    return Grid(title, columns)


def seats_grid(seats: pl.DataFrame, nation: words.Row, details: Details) -> Grid:
    parliament = details.parliament
    assert parliament is not None
    blocs = [(party,) for party in seats["option"].head(len(details.options))] + parliament.coalitions
    shares = [sum(nation[f"share_{party}"] for party in bloc) for bloc in blocs]
    note = "The last three columns are chances."
    columns = [
        labels("party", map(details.name, seats["option"])),
        figures("vote %", shares),
        figures("seats", seats["seats"], whole, bold=True),
        interval_column(seats["low", "high"], details, whole),
        figures("any seat", seats["p_any"], chance, note=note),
        figures("largest", seats["p_largest"], chance),
        figures("majority", seats["p_majority"], chance),
    ]
    where = "nationally" if parliament.by_region is None else f"in each {details.region}"
    threshold = f", with a threshold of {100 * parliament.threshold:g}%" if parliament.threshold else ""
    return Grid(f"Seats, by {_RULES[parliament.rule]} {where}{threshold}", columns)
