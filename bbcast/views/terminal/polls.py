"""What `forecast` and `national` both do around their own tables."""

from collections.abc import Callable, Iterator

import polars as pl

from bbcast.commands.details import Details, details_of, each_poll
from bbcast.result import Result
from bbcast.views import basis, words
from bbcast.views.formats import sentences
from bbcast.views.rows import leading_rows
from bbcast.views.terminal.layout import Lead, Part, Title


def poll_by_poll(result: Result, view: Callable[[Result], Iterator[Part]]) -> Iterator[Part]:
    """The view of each separate poll, and the account of all their rows."""
    details, polls = details_of(result), each_poll(result)
    if details.poll.title:
        yield Title(details.poll.title)
    if len(polls) > 1:
        yield Lead(basis.separate_polls(details))
    for poll in polls:
        yield from view(poll)
    yield basis.row_account(details.rows)


def opening(
    place: pl.DataFrame, details: Details, name: str = "", headline: str = "", outcomes: str = ""
) -> Iterator[Part]:
    """The headline of one region or the nation, from its rows in one wave, and what it rests on.

    After a `headline` of its own, any margin comes second. The sentences on `outcomes` follow it.
    """
    chosen = leading_rows(place)
    row = chosen.row(0, named=True)
    far = basis.far_from_the_poll(row["method"], row["wave"], details)
    if headline:
        yield Lead(headline)
        vote = f"In the vote, {words.standing(row, details)}." if details.sides else ""
        yield sentences(vote, far, outcomes)
    else:
        headline = sentences(words.headline(row, details), far)
        yield Lead(f"{name}: {headline}" if name else headline)
        yield outcomes
    yield basis.rests_on(chosen, details)
