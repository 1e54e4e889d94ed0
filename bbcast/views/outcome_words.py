"""Tipping points, seats and trends in words. Each sentence takes the rows of one wave and one method."""

import numpy as np
import polars as pl

from bbcast.commands.details import Details
from bbcast.views import words
from bbcast.views.words import TOSS_UP, Row, chance

_IN_DOUBT = 0.05  # a chance within this of 0 or 1 is as good as settled


def tipping_sentence(races: pl.DataFrame, details: Details) -> str:
    """The likeliest tipping point, if there are draws to tell."""
    if not races["p_tipping"].count():
        return ""
    top = races.row(0, named=True)
    at = "" if top["margin"] is None else f", at {words.lead(top['margin'], details)}"
    return f"The likeliest tipping point is {details.place(top['state'])} ({chance(top['p_tipping'])}){at}."


def split_sentence(nation: Row, college: pl.DataFrame, details: Details) -> str:
    """That the national vote and the electoral college point different ways, if they do."""
    if college.is_empty() or nation["leader"] is None:
        return ""
    favourite = words.college_favourite(college)["option"]
    if favourite == nation["leader"]:
        return ""
    return (
        f"The vote and the college point different ways: {details.name(nation['leader'])} is ahead in the national "
        f"vote, and {details.name(favourite)} is likelier to win the college."
    )


def seats_sentence(seats: pl.DataFrame, details: Details) -> str:
    """Who can govern: a party alone, or the best placed coalition, or else how many parties it would take."""
    assert details.seats is not None
    majority = details.seats // 2 + 1
    parties = seats.head(len(details.options))
    largest = parties.row(0, named=True)
    coalitions = seats.slice(len(details.options))
    opening = words.when(details)
    if largest["seats"] >= majority:
        return f"{opening}, {_majority(largest, details)}"
    if coalitions.height:
        best = coalitions.sort("seats", descending=True, maintain_order=True).row(0, named=True)
        if best["seats"] >= majority:
            return f"{opening}, {_majority(best, details)}"
        return (
            f"{opening}, no party or named coalition has the {majority:,} seats of a majority. The nearest is "
            f"{details.name(best['option'])}, with {_seats(best, details)}.{_chance_of_majority(best)}"
        )
    needed = int(np.argmax(parties["seats"].cum_sum().to_numpy() >= majority)) + 1
    first = "is narrowly the largest, in a toss-up," if _is_toss_up(largest["p_largest"]) else "is the largest,"
    return (
        f"{opening}, no party can govern alone: a majority takes {majority:,} seats, and at least {needed} parties. "
        f"{details.name(largest['option'])} {first} with {_seats(largest, details)}."
    )


def _majority(row: Row, details: Details) -> str:
    name, seats = details.name(row["option"]), _seats(row, details)
    if _is_toss_up(row["p_majority"]):
        return f"it is a toss-up whether {name} can govern: it has {seats}.{_chance_of_majority(row)}"
    return f"{name} can govern, with {seats}.{_chance_of_majority(row)}"


def _is_toss_up(p: float | None) -> bool:
    return p is not None and p < TOSS_UP


def _seats(row: Row, details: Details) -> str:
    text = f"{row['seats']:,} of {details.seats:,} seats"
    return text if row["low"] is None else f"{text} ({details.level:g}% interval: {row['low']:,} to {row['high']:,})"


def _chance_of_majority(row: Row) -> str:
    return "" if row["p_majority"] is None else f" Its chance of a majority is {chance(row['p_majority'])}."


def threshold_sentence(seats: pl.DataFrame, details: Details) -> str:
    """The parties that may or may not win a seat, if there are any."""
    doubtful = seats.head(len(details.options)).filter(pl.col("p_any").is_between(_IN_DOUBT, 1 - _IN_DOUBT))
    if doubtful.is_empty() or details.parliament is None:
        return ""
    chances = words.joined(f"{chance(p)} for {details.name(party)}" for party, p in doubtful["option", "p_any"].rows())
    threshold = 100 * details.parliament.threshold
    if threshold:
        return f"With a threshold of {threshold:g}%, the chance of any seats is {chances}."
    return f"The chance of any seats is {chances}."


def smoothed_sentence(trend: Row, details: Details) -> str:
    """From the latest row of the trend table."""
    ends = words.interval({"margin_low": trend["low"], "margin_high": trend["high"]}, details)
    return f"Smoothed over the waves so far, the margin is {words.lead(trend['smoothed'], details)} ({ends})."


def since_first_sentence(change: Row, details: Details) -> str:
    """From a row of the details' `since_first`."""
    move = words.move_size(change, details) + words.on_what_both_asked(change, details)
    return f"The whole move since {change['previous']}, {move}, {words.verdict(change['p'])}."
