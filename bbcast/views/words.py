"""Numbers and forecasts in words, for the terminal and the report alike."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from bbcast.commands.details import Details
from bbcast.errors import counted, listed
from bbcast.views.rows import regions_led

Row = Mapping[str, Any]

REAL_CHANGE = 0.05
TOSS_UP = 0.55  # a leader whose chance is under this is no favourite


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


def sentences(*texts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(text for text in texts if text)


def is_toss_up(row: Row) -> bool:
    """Whether the leader is hardly more likely to be first than not."""
    return row["p_leader"] is not None and row["p_leader"] < TOSS_UP


def is_outsider(row: Row, details: Details) -> bool:
    """Whether the leader is neither side of the margin."""
    return row["leader"] is not None and row["leader"] not in details.sides


def standing(row: Row, details: Details) -> str:
    """`dem leads rep by 3.1 points`, or without a margin the largest shares. It says if that is a toss-up."""
    if set(details.options) == {"yes", "no"}:
        text = f"yes has {row['share_yes']:.1f}% and no {row['share_no']:.1f}%"
    elif row["margin"] is None:
        ranked = sorted(details.options, key=lambda option: -row[f"share_{option}"])
        text = listed((f"{each} has {row[f'share_{each}']:.1f}%" for each in ranked), 4)
    elif is_outsider(row, details):
        sides = _between_sides(row, details, "is ahead of")
        text = f"{row['leader']} leads by {row['leader_margin']:.1f} points, and {sides}"
    else:
        text = _between_sides(row, details, "leads")
    return f"it is a toss-up: {text}" if is_toss_up(row) else text


def _between_sides(row: Row, details: Details, verb: str) -> str:
    first, second = details.sides if row["margin"] >= 0 else details.sides[::-1]
    if round(row["margin"], 1) == 0:
        return f"{first} and {second} are level"
    return f"{first} {verb} {second} by {abs(row['margin']):.1f} points"


def interval(row: Row, details: Details) -> str:
    """`80% interval: rep +0.4 to dem +6.6`, if there is one."""
    if row["margin_low"] is None:
        return ""
    return f"{details.level:g}% interval: {lead(row['margin_low'], details)} to {lead(row['margin_high'], details)}"


def leaders_chance(row: Row, details: Details) -> tuple[str, str]:
    """Who is ahead, and how likely that is, in a forecast with a margin and draws."""
    return row["leader"] or details.side_ahead(row["margin"]), chance(row["p_leader"])


def headline(row: Row, details: Details) -> str:
    """One region's or the nation's forecast, in a sentence or two."""
    if row["p_lead"] is None:
        return f"If held today, {standing(row, details)}."
    leader, likely = leaders_chance(row, details)
    return (
        f"If held today, {standing(row, details)} ({interval(row, details)}). "
        f"The chance that {leader} is ahead is {likely}."
    )


def tally(rows: pl.DataFrame, details: Details) -> str:
    """`dem leads in 26 states, rep in 25; 2 are toss-ups`, from a row for each region."""
    (first, most), *others = regions_led(rows).rows() or [("nobody", 0)]
    text = listed([f"{first} leads in {counted(most, details.region)}", *(f"{name} in {n:,}" for name, n in others)], 4)
    toss_ups = rows.filter(pl.col("leader").is_not_null(), pl.col("p_leader") < TOSS_UP).height
    if not toss_ups:
        return text
    return f"{text}; 1 is a toss-up" if toss_ups == 1 else f"{text}; {toss_ups:,} are toss-ups"


def college_sentence(college: pl.DataFrame, details: Details) -> str:
    """From one wave's and one method's rows."""
    top = college.sort("votes", descending=True, maintain_order=True).row(0, named=True)
    opening = "The electoral college is a toss-up:" if top["p_majority"] < TOSS_UP else "In the electoral college"
    return (
        f"{opening} {top['option']} averages {top['votes']:.0f} of {details.electoral_votes:g} votes "
        f"({top['low']:.0f} to {top['high']:.0f}), and its chance of a majority is {chance(top['p_majority'])}."
    )


def move_sentence(change: Row, details: Details) -> str:
    towards = details.side_ahead(change["change"])
    sentence = f"The last move, {abs(change['change']):.1f} points towards {towards} since {change['previous']},"
    if change["p"] is None:
        return f"{sentence} cannot be tested without draws."
    verdict = "is real" if change["p"] < REAL_CHANGE else "is within the noise"
    p = "< 0.001" if change["p"] < 0.001 else f"= {p_value(change['p'])}"
    return f"{sentence} {verdict} (p {p})."
