from collections.abc import Iterator

import polars as pl

from bbcast.commands.details import details_of
from bbcast.result import Result
from bbcast.views import outcome_words
from bbcast.views.formats import sentences, signed, whole
from bbcast.views.rows import last_wave, leading_method
from bbcast.views.terminal.layout import Grid, Part, figures, labels, marker
from bbcast.views.terminal.outcomes import races_grid, seats_grid
from bbcast.views.terminal.polls import opening, poll_by_poll
from bbcast.views.terminal.trend import methods, trend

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
        outcomes += [
            outcome_words.college_sentence(college, details),
            outcome_words.split_sentence(row, college, details),
        ]
    yield from opening(last, details, headline=headline, outcomes=sentences(*outcomes))
    if seats.height:
        yield seats_grid(seats, row, details)
    if races["p_tipping"].count():
        yield races_grid("The likeliest tipping points", races.head(_TIPPING_POINTS), details)
    yield from methods(last, result["shares"], method, details)
    if details.seats is None and len(details.parties) > 3 and not details.election:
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
        labels("method", accuracy["method"]),
        figures("waves", accuracy["waves"], whole),
        figures("share error", accuracy["share_mae"]),
        figures("margin error", accuracy["margin_mae"]),
        figures("bias", accuracy["bias"], signed),
        marker("best", best, accuracy.height),
    ]
    return Grid("Against the result, over all waves", columns, footnote)
