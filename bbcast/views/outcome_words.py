"""The electoral college and a parliament's seats in words. Each sentence takes the rows of one wave and one method."""

import polars as pl

from bbcast.commands.details import Details
from bbcast.views import words
from bbcast.views.formats import chance, interval_name, joined, sentences, span, whole
from bbcast.views.words import Row, is_unsure

_IN_DOUBT = 0.05  # a chance within this of 0 or 1 is as good as settled


def majority_of(total: float) -> int:
    """The fewest seats or electoral votes that make a majority."""
    return int(total // 2) + 1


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
    favourite = college_favourite(college)["option"]
    if favourite == nation["leader"]:
        return ""
    return (
        f"The vote and the college point different ways: {details.name(nation['leader'])} is ahead in the national "
        f"vote, and {details.name(favourite)} is likelier to win the college."
    )


def seats_sentence(seats: pl.DataFrame, details: Details) -> str:
    """Who can govern: a party alone, or the named coalitions, or else how many parties it would take."""
    assert details.seats is not None
    majority = majority_of(details.seats)
    parties = seats.head(len(details.options))
    largest = parties.row(0, named=True)
    coalitions = seats.slice(len(details.options)).sort("seats", descending=True, maintain_order=True).to_dicts()
    if largest["seats"] >= majority:
        text = _can_govern(largest, details)
    elif not coalitions:
        text = _no_majority(parties, majority, details)
    elif coalitions[0]["seats"] >= majority:
        also = [_can_also_govern(row, majority, details) for row in coalitions[1:]]
        text = sentences(_can_govern(coalitions[0], details), *also)
    else:
        nearest = max([*coalitions, largest], key=lambda row: row["seats"])
        text = sentences(
            f"no party or named coalition has the {majority:,} seats of a majority.",
            f"The nearest is {details.name(nearest['option'])}, with {_seats(nearest, details)}.",
            _chance_of_majority(nearest),
        )
    return f"{words.when(details)}, {text}"


def _can_govern(row: Row, details: Details) -> str:
    name, seats = details.name(row["option"]), _seats(row, details)
    text = f"{name} can govern, with {seats}."
    if is_unsure(row["p_majority"]):
        text = f"it is a toss-up whether {name} can govern: it has {seats}."
    return sentences(text, _chance_of_majority(row))


def _can_also_govern(row: Row, majority: int, details: Details) -> str:
    """Empty for a coalition that has a majority neither in the point forecast nor in half of the draws."""
    name, p = details.name(row["option"]), row["p_majority"]
    if row["seats"] >= majority:
        likely = "" if p is None else f" (chance: {chance(p)})"
        return f"There is also a majority for {name}, with {row['seats']:,}{likely}."
    if p is not None and p >= 0.5:
        return f"{name} has {row['seats']:,}, but its chance of a majority is {chance(p)}."
    return ""


def _no_majority(parties: pl.DataFrame, majority: int, details: Details) -> str:
    """Where the point forecast gives no party a majority. The draws may still give the largest a fair chance."""
    largest = parties.row(0, named=True)
    needed = int((parties["seats"].cum_sum() < majority).sum()) + 1
    within_reach = (largest["p_majority"] or 0) >= _IN_DOUBT
    alone = "no party is forecast to govern alone" if within_reach else "no party can govern alone"
    said = [
        f"{alone}: a majority takes {majority:,} seats, and at least {needed} parties.",
        f"The largest is {details.name(largest['option'])}, with {_seats(largest, details)}.",
    ]
    if within_reach:
        said.append(_chance_of_majority(largest))
    if is_unsure(largest["p_largest"]):
        said.append(f"First place is a toss-up, which it wins with a chance of {chance(largest['p_largest'])}.")
    return sentences(*said, _blocs(parties, details))


def _blocs(parties: pl.DataFrame, details: Details) -> str:
    """The seats of the margin's two sides, if either is a bloc."""
    if set(details.sides) <= set(details.options):
        return ""
    first, second = map(details.name, details.sides)
    seats = [parties.filter(pl.col("option").is_in(side.split("+")))["seats"].sum() for side in details.sides]
    return f"As blocs, {first} has {seats[0]:,} seats and {second} {seats[1]:,}."


def _seats(row: Row, details: Details) -> str:
    text = f"{row['seats']:,} of {details.seats:,} seats"
    if row["low"] is None:
        return text
    return f"{text} ({interval_name(details.level)}: {span(row['low'], row['high'], whole)})"


def _chance_of_majority(row: Row) -> str:
    return "" if row["p_majority"] is None else f"Its chance of a majority is {chance(row['p_majority'])}."


def threshold_sentence(seats: pl.DataFrame, details: Details) -> str:
    """The parties that may or may not win a seat, if there are any."""
    doubtful = seats.head(len(details.options)).filter(pl.col("p_any").is_between(_IN_DOUBT, 1 - _IN_DOUBT))
    if doubtful.is_empty() or details.parliament is None:
        return ""
    chances = joined(f"{chance(p)} for {details.name(party)}" for party, p in doubtful["option", "p_any"].rows())
    threshold = 100 * details.parliament.threshold
    if threshold:
        return f"With a threshold of {threshold:g}%, the chance of any seats is {chances}."
    return f"The chance of any seats is {chances}."
