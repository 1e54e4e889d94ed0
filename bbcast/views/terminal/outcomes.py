"""The tables of the closest races and of a parliament's seats, from one wave's and one method's rows."""

import polars as pl

from bbcast.commands.details import Details
from bbcast.views import words
from bbcast.views.terminal.layout import Column, Grid
from bbcast.views.words import chance, number, signed, span

_RULES = {"sainte-lague": "Sainte-Laguë's rule", "dhondt": "D'Hondt's rule"}


def lead_note(details: Details) -> str:
    first, second = map(details.name, details.sides)
    return f"Lead is the chance that {first} is ahead of {second} {words.day_forecast(details)}."


def races_grid(title: str, rows: pl.DataFrame, details: Details) -> Grid:
    """The rows have the margin's columns, and may have those of the races table too."""
    columns = [Column(details.region, [details.place(state) for state in rows["state"]], label=True)]
    if "votes" in rows.columns:
        columns.append(Column("votes", ["" if votes is None else f"{votes:,g}" for votes in rows["votes"]]))
    if details.sides:
        note = f"The margin is {words.margin_name(details)}."
        columns += [
            Column("margin", [signed(margin) for margin in rows["margin"]], note=note),
            Column(f"{details.level:g}% interval", [span(*ends) for ends in rows["margin_low", "margin_high"].rows()]),
            Column("lead", [chance(p) for p in rows["p_lead"]], note=lead_note(details)),
        ]
    if "p_tipping" in rows.columns:
        note = f"Tipping is the chance that this {details.region} decides the college."
        columns.append(Column("tipping", [chance(p) for p in rows["p_tipping"]], note=note))
    return Grid(title, columns)


def seats_grid(seats: pl.DataFrame, nation: words.Row, details: Details) -> Grid:
    parliament = details.parliament
    assert parliament is not None
    blocs = [(party,) for party in seats["option"].head(len(details.options))] + parliament.coalitions
    shares = [sum(nation[f"share_{party}"] for party in bloc) for bloc in blocs]
    ranges = [span(low, high, "{:,}".format) for low, high in seats["low", "high"].rows()]
    note = "The last three columns are chances."
    columns = [
        Column("party", [details.name(option) for option in seats["option"]], label=True),
        Column("vote %", [number(share) for share in shares]),
        Column("seats", [number(count, 0) for count in seats["seats"]], bold=True),
        Column(f"{details.level:g}% interval", ranges),
        Column("any seat", [chance(p) for p in seats["p_any"]], note=note),
        Column("largest", [chance(p) for p in seats["p_largest"]]),
        Column("majority", [chance(p) for p in seats["p_majority"]]),
    ]
    where = "nationally" if parliament.by_region is None else f"in each {details.region}"
    threshold = f", with a threshold of {100 * parliament.threshold:g}%" if parliament.threshold else ""
    return Grid(f"Seats, by {_RULES[parliament.rule]} {where}{threshold}", columns)
