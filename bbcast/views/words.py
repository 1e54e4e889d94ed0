"""Margins and forecasts in words, for the terminal and the report alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from bbcast.commands.details import Details
from bbcast.elections.options import OTHER
from bbcast.elections.regions import WHOLE
from bbcast.errors import counted, listed
from bbcast.methods import METHODS
from bbcast.views.formats import chance, interval_name, joined, long_date, number
from bbcast.views.rows import regions_led

Row = Mapping[str, Any]

TOSS_UP = 0.55  # a leader whose chance is under this is no favourite


def margin_name(details: Details) -> str:
    return " minus ".join(map(details.name, details.sides))


def margin_note(details: Details) -> str:
    return f"The margin is {margin_name(details)}."


def lead(margin: float, details: Details) -> str:
    """`dem +3.1`, `rep +0.4` or `even`."""
    if round(margin, 1) == 0:
        return "even"
    return f"{details.name(details.side_ahead(margin))} +{abs(margin):.1f}"


def has_the_most(names: Sequence[str], shares: Sequence[float]) -> str:
    """Who has the largest of these percentages. Those that print alike are level."""
    most = number(max(shares))
    top = [name for name, share in zip(names, shares, strict=True) if number(share) == most]
    return f"{top[0]} has the most, at {most}%." if len(top) == 1 else f"{joined(top)} are level, at {most}%."


def by_size(row: Row, details: Details) -> list[str]:
    """The options, the largest in this row first and `other` last."""
    return sorted(details.options, key=lambda option: (option == OTHER, -row[f"share_{option}"]))


def figure_kind(details: Details) -> str:
    """`forecast`, or `estimate` where nothing lies ahead."""
    return "forecast" if details.is_election or details.election_day else "estimate"


def method_adjective(method: str) -> str:
    """As in `the own-intention forecast`."""
    return METHODS[method].label.lower().replace(" ", "-")


def day_forecast(details: Details) -> str:
    """`if held today` or `on 3 November 2020`."""
    if day := details.election_day:
        return f"on {long_date(day)}"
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


def interval(low: float | None, high: float | None, details: Details) -> str:
    """A margin's, as in `80% interval: rep +0.4 to dem +6.6`. Empty if there is none."""
    if low is None or high is None:
        return ""
    return f"{interval_name(details.level)}: {lead(low, details)} to {lead(high, details)}"


def front_runner(row: Row, details: Details) -> str:
    """The leader of a forecast that has a margin, or in a tie the side that the margin favours."""
    return str(row["leader"] or details.side_ahead(row["margin"]))


def headline(row: Row, details: Details) -> str:
    """One region's or the nation's forecast, in a sentence or two."""
    opening = f"{when(details)}, {standing(row, details)}"
    if row["p_lead"] is None:
        return f"{opening}."
    leader = details.name(front_runner(row, details))
    ends = interval(row["margin_low"], row["margin_high"], details)
    if not details.is_election:
        ends = ends.replace("interval:", "interval of the gap:", 1)
    return f"{opening} ({ends}). The chance that {leader} is ahead is {chance(row['p_leader'])}."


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


def hidden_shares(means: Mapping[str, float], details: Details) -> str:
    """`2.1% for dem, 5.3% for rep`."""
    return listed(f"{mean:.1f}% for {details.name(option)}" for option, mean in means.items())
