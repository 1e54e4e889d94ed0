from collections.abc import Iterator

import polars as pl

from bbcast.commands.details import details_of
from bbcast.elections.options import OTHER
from bbcast.result import Result
from bbcast.views import outcome_words, words
from bbcast.views.rows import last_wave, leading_method
from bbcast.views.terminal.layout import Column, Grid, Part
from bbcast.views.terminal.outcomes import races_grid, seats_grid
from bbcast.views.terminal.polls import opening, poll_by_poll
from bbcast.views.terminal.trend import methods, trend
from bbcast.views.words import number, signed

_OUTCOMES = ("college", "races", "seats")
_TIPPING_POINTS = 5


def view(result: Result) -> Iterator[Part]:
    return poll_by_poll(result, _one_poll)


def _one_poll(result: Result) -> Iterator[Part]:
    details, last = details_of(result), last_wave(result["national"])
    method = leading_method(last)
    college, races, seats = (result[name].filter(wave=last["wave"][0], method=method) for name in _OUTCOMES)
    row = last.filter(method=method).row(0, named=True)
    headline, outcomes = "", []
    if seats.height:
        headline = outcome_words.seats_sentence(seats, details)
        outcomes.append(outcome_words.threshold_sentence(seats, details))
    if college.height:
        outcomes += [words.college_sentence(college, details), outcome_words.split_sentence(row, college, details)]
    yield from opening(last, details, headline=headline, outcomes=words.sentences(*outcomes))
    if seats.height:
        yield seats_grid(seats, row, details)
    if races["p_tipping"].count():
        yield races_grid("The likeliest tipping points", races.head(_TIPPING_POINTS), details)
    yield from methods(last, result["shares"], method, details)
    if details.seats is None and len(set(details.options) - {OTHER}) > 3 and not details.election:
        yield "For a parliament, --seats N shares out its seats and says who can govern."
    yield from trend(result, method)
    if (result["accuracy"]["waves"] > 1).any():
        yield _accuracy(result["accuracy"], bool(details.sides))


def _accuracy(accuracy: pl.DataFrame, has_margin: bool) -> Grid:
    best, footnote = None, "Mean absolute errors, in points."
    if accuracy["same_waves"].all():
        best = accuracy["margin_mae" if has_margin else "share_mae"].arg_min()
    else:
        footnote += " The methods cover different waves, so these do not compare."
    columns = [
        Column("method", accuracy["method"].to_list(), label=True),
        Column("waves", [str(waves) for waves in accuracy["waves"]]),
        Column("share error", [number(error) for error in accuracy["share_mae"]]),
        Column("margin error", [number(error) for error in accuracy["margin_mae"]]),
        Column("bias", [signed(bias) for bias in accuracy["bias"]]),
        Column("", ["best" if row == best else "" for row in range(accuracy.height)], label=True),
    ]
    return Grid("Against the result, over all waves", columns, footnote)
