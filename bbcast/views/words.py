"""Numbers and forecasts in words, for the terminal and the report alike."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import polars as pl

from bbcast.commands.details import Details
from bbcast.elections.options import OTHER
from bbcast.elections.regions import WHOLE
from bbcast.errors import counted, listed
from bbcast.views.rows import regions_led

Row = Mapping[str, Any]

REAL_CHANGE = 0.05
TOSS_UP = 0.55  # a leader whose chance is under this is no favourite


def number(value: float | None, decimals: int = 1) -> str:
    return "" if value is None else f"{value:z,.{decimals}f}"


def signed(value: float | None, decimals: int = 1) -> str:
    return "" if value is None else f"{value:+z.{decimals}f}"


def span(low: float | None, high: float | None, text: Callable[[float | None], str] = signed) -> str:
    return "" if low is None else f"{text(low)} to {text(high)}"


def chance(p: float | None) -> str:
    """A percentage, but never 0 or 100: draws cannot show certainty."""
    if p is None:
        return ""
    if p > 0.99:
        return ">99%"
    return "<1%" if p < 0.01 else f"{p:.0%}"


def p_value(p: float | None) -> str:
    if p is None:
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def sentences(*texts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(text for text in texts if text)


def joined(texts: Iterable[str]) -> str:
    """`A, B and C`."""
    *others, last = texts
    return f"{', '.join(others)} and {last}" if others else last


def margin_name(details: Details) -> str:
    return " minus ".join(map(details.name, details.sides))


def lead(margin: float, details: Details) -> str:
    """`dem +3.1`, `rep +0.4` or `even`."""
    if round(margin, 1) == 0:
        return "even"
    return f"{details.name(details.side_ahead(margin))} +{abs(margin):.1f}"


def by_size(row: Row, details: Details) -> list[str]:
    """The options, the largest in this row first and `other` last."""
    return sorted(details.options, key=lambda option: (option == OTHER, -row[f"share_{option}"]))


def figure_kind(details: Details) -> str:
    """`forecast`, or `estimate` where nothing lies ahead."""
    return "forecast" if details.is_election or details.election_day else "estimate"


def day_forecast(details: Details) -> str:
    """`if held today` or `on 3 November 2020`."""
    if day := details.election_day:
        return f"on {day.day} {day:%B %Y}"
    return "if held today" if details.is_election else "at present"


def when(details: Details) -> str:
    """How a forecast's sentence opens: `If held today`, `On 3 November 2020`, and any what-if."""
    day = day_forecast(details)
    opening = day[0].upper() + day[1:]
    if not details.given:
        return opening
    wins = []
    for state, winner in details.given.items():
        outcome = "comes first" if state == WHOLE else f"wins {details.place(state)}"
        wins.append(f"{details.name(winner)} {outcome}")
    return f"{opening}, and given that {joined(wins)}"


def is_unsure(p: float | None) -> bool:
    """Whether a chance, if there is one, is too low to make a favourite."""
    return p is not None and p < TOSS_UP


def is_toss_up(row: Row) -> bool:
    """Whether the leader is hardly more likely to be first than not."""
    return is_unsure(row["p_leader"])


def is_outsider(row: Row, details: Details) -> bool:
    """Whether the leader is neither side of the margin."""
    return row["leader"] is not None and row["leader"] not in details.sides


def standing(row: Row, details: Details) -> str:
    """`dem leads rep by 3.1 points`, or without a margin the largest shares. It says if that is a toss-up."""
    if not details.is_election:
        text = f"{details.name('yes')} has {row['share_yes']:.1f}% and {details.name('no')} {row['share_no']:.1f}%"
        return f"it is too close to call: {text}" if is_toss_up(row) else text
    if row["margin"] is None:
        text = _largest_shares(row, details)
    elif is_outsider(row, details):
        sides = _between_sides(row, details, "is ahead of")
        text = f"{details.name(row['leader'])} leads by {row['leader_margin']:.1f} points, and {sides}"
    else:
        text = _between_sides(row, details, "leads")
    return f"it is a toss-up: {text}" if is_toss_up(row) else text


def _largest_shares(row: Row, details: Details) -> str:
    first, *others = by_size(row, details)[:4]
    shares = [f"{details.name(first)} has {row[f'share_{first}']:.1f}%"]
    shares += [f"{details.name(option)} {row[f'share_{option}']:.1f}%" for option in others]
    return joined(shares)


def _between_sides(row: Row, details: Details, verb: str) -> str:
    first, second = map(details.name, details.sides)
    if row["margin"] < 0:
        first, second = second, first
    if round(row["margin"], 1) == 0:
        return f"{first} and {second} are level"
    return f"{first} {verb} {second} by {abs(row['margin']):.1f} points"


def interval(row: Row, details: Details) -> str:
    """`80% interval: rep +0.4 to dem +6.6`, if there is one."""
    if row["margin_low"] is None:
        return ""
    return f"{details.level:g}% interval: {lead(row['margin_low'], details)} to {lead(row['margin_high'], details)}"


def leaders_chance(row: Row, details: Details) -> tuple[str, str]:
    """The name of whoever is ahead, and how likely that is, in a forecast with a margin and draws."""
    return details.name(row["leader"] or details.side_ahead(row["margin"])), chance(row["p_leader"])


def headline(row: Row, details: Details) -> str:
    """One region's or the nation's forecast, in a sentence or two."""
    opening = f"{when(details)}, {standing(row, details)}"
    if row["p_lead"] is None:
        return f"{opening}."
    leader, likely = leaders_chance(row, details)
    ends = interval(row, details)
    if not details.is_election:
        ends = ends.replace("interval:", "interval of the gap:", 1)
    return f"{opening} ({ends}). The chance that {leader} is ahead is {likely}."


def regions(states: Iterable[str], details: Details, noun: bool = True) -> str:
    """How many they are: `26 states and DC`, or without the noun `26 and DC`."""
    states = list(states)
    has_dc = details.region == "state" and "DC" in states
    count = len(states) - 1 if has_dc else len(states)
    text = counted(count, details.region) if noun else f"{count:,}"
    if has_dc:
        return f"{text} and DC" if count else "DC"
    return text


def tally(rows: pl.DataFrame, details: Details) -> str:
    """`dem leads in 25 states and DC, rep in 25; 2 of them are toss-ups`, from a row for each region."""
    counts: list[str] = []
    for leader in regions_led(rows)["leader"]:
        states = rows.filter(leader=leader)["state"]
        if counts:
            counts.append(f"{details.name(leader)} in {regions(states, details, noun=False)}")
        else:
            counts.append(f"{details.name(leader)} leads in {regions(states, details)}")
    text = listed(counts, 4) or f"every {details.region} is level"
    toss_ups = rows.filter(pl.col("leader").is_not_null(), pl.col("p_leader") < TOSS_UP).height
    if not toss_ups:
        return text
    if toss_ups == 1:
        return f"{text}; 1 of them is {'a toss-up' if details.is_election else 'too close to call'}"
    return f"{text}; {toss_ups:,} of them are {'toss-ups' if details.is_election else 'too close to call'}"


def college_favourite(college: pl.DataFrame) -> Row:
    """Of one wave's and one method's rows, the one with the best chance of a majority."""
    return college.sort("p_majority", "votes", descending=True, maintain_order=True).row(0, named=True)


def college_sentence(college: pl.DataFrame, details: Details) -> str:
    """From one wave's and one method's rows."""
    top = college_favourite(college)
    opening = "The electoral college is a toss-up:" if is_unsure(top["p_majority"]) else "In the electoral college"
    text = (
        f"{opening} {details.name(top['option'])} averages {top['votes']:.0f} of {details.electoral_votes:g} votes "
        f"({top['low']:.0f} to {top['high']:.0f}), and its chance of a majority is {chance(top['p_majority'])}."
    )
    return f"{text} The chance of a tie is {chance(top['p_tie'])}." if top["p_tie"] >= 0.01 else text


def move_sentence(change: Row, details: Details) -> str:
    """From a row of the change table."""
    move, caveat = move_size(change, details), on_what_both_asked(change, details)
    if details.since:
        return f"The move since {change['previous']}, {move}{caveat}, {verdict(change['p'])}."
    return f"The last move, {move} since {change['previous']}{caveat}, {verdict(change['p'])}."


def move_size(change: Row, details: Details) -> str:
    """`2.9 points towards rep`."""
    if round(change["change"], 1) == 0:
        return "0.0 points"
    return f"{abs(change['change']):.1f} points towards {details.name(details.side_ahead(change['change']))}"


def on_what_both_asked(change: Row, details: Details) -> str:
    """Words to add where a move is not the gap between the two margins, as their questions or regions differ."""
    return " on what both waves asked" if (change["previous"], change["wave"]) in details.asked_differently else ""


def verdict(p: float | None) -> str:
    """What the test of a move found: `is real (p = 0.012)`."""
    if p is None:
        return "cannot be tested without draws"
    figure = "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"
    return f"is real ({figure})" if p < REAL_CHANGE else f"is within the noise ({figure})"
