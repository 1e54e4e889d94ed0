"""Numbers and forecasts in words, for the terminal and the report alike."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from bbcast.commands.details import Details
from bbcast.errors import counted, listed

Row = Mapping[str, Any]
About = Mapping[str, Any]

REAL_CHANGE = 0.05


def number(value: float | None, decimals: int = 1) -> str:
    return "" if value is None else f"{value:z,.{decimals}f}"


def signed(value: float | None, decimals: int = 1) -> str:
    return "" if value is None else f"{value:+z.{decimals}f}"


def span(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{signed(low)} to {signed(high)}"


def chance(p: float | None) -> str:
    """Draws cannot show certainty."""
    return "" if p is None else ">99%" if p > 0.99 else "<1%" if p < 0.01 else f"{p:.0%}"


def p_value(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def margin_name(details: Details) -> str:
    return " minus ".join(details.sides)


def lead(margin: float, details: Details) -> str:
    """`dem +3.1` or `rep +0.4`."""
    return f"{details.side_ahead(margin)} +{abs(margin):.1f}"


def standing(row: Row, details: Details) -> str:
    """`dem leads rep by 3.1 points`, or without a margin the largest shares."""
    if set(details.options) == {"yes", "no"}:
        return f"yes has {row['share_yes']:.1f}% and no {row['share_no']:.1f}%"
    if row["margin"] is None:
        ranked = sorted(details.options, key=lambda option: -row[f"share_{option}"])
        return listed((f"{each} has {row[f'share_{each}']:.1f}%" for each in ranked), 4)
    first, second = details.sides if row["margin"] >= 0 else details.sides[::-1]
    if round(row["margin"], 1) == 0:
        return f"{first} and {second} are level"
    return f"{first} leads {second} by {abs(row['margin']):.1f} points"


def interval(row: Row, details: Details) -> str:
    """`80% interval: rep +0.4 to dem +6.6`, if there is one."""
    if row["margin_low"] is None:
        return ""
    return f"{details.level:g}% interval: {lead(row['margin_low'], details)} to {lead(row['margin_high'], details)}"


def leaders_chance(row: Row) -> str:
    return chance(row["p_lead"] if row["margin"] >= 0 else 1 - row["p_lead"])


def headline(row: Row, details: Details) -> str:
    """One region's or the nation's forecast, in a sentence or two."""
    if row["p_lead"] is None:
        return f"If held today, {standing(row, details)}."
    return (
        f"If held today, {standing(row, details)} ({interval(row, details)}). "
        f"The chance that {details.side_ahead(row['margin'])} is ahead is {leaders_chance(row)}."
    )


def tally(led: pl.DataFrame, details: Details) -> str:
    """`dem leads in 26 states, rep in 25`."""
    (first, most), *others = led.rows() or [("nobody", 0)]
    return listed([f"{first} leads in {counted(most, details.region)}", *(f"{name} in {n:,}" for name, n in others)], 4)


def basis(method: str, wave: str, people: int | None, details: Details) -> str:
    sentence = f"This is the {method} forecast for {wave}" + (
        f", from {counted(people, 'respondent')}." if people else "."
    )
    if method != "anchored":
        return sentence
    return sentence


def college_sentence(college: pl.DataFrame, details: Details) -> str:
    """From one wave's and one method's rows."""
    top = college.sort("votes", descending=True, maintain_order=True).row(0, named=True)
    return (
        f"In the electoral college {top['option']} averages {top['votes']:.0f} of {details.electoral_votes:g} votes "
        f"({top['low']:.0f} to {top['high']:.0f}), and its chance of a majority is {chance(top['p_majority'])}."
    )


def move_sentence(change: Row, details: Details) -> str:
    towards = details.side_ahead(change["change"])
    sentence = f"The last move, {abs(change['change']):.1f} points towards {towards} since {change['previous']},"
    if change["p"] is None:
        return f"{sentence} cannot be tested without draws."
    verdict = "is real" if change["p"] < REAL_CHANGE else "is within the noise"
    p = p_value(change["p"])
    return f"{sentence} {verdict} (p {'< ' + p[1:] if p[0] == '<' else '= ' + p})."
