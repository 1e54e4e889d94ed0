"""What `forecast` and `national` both do around their own tables."""

from collections.abc import Callable, Iterator

import polars as pl

from bbcast.commands.details import Details, details_of, each_poll
from bbcast.result import Result
from bbcast.views import basis, words
from bbcast.views.rows import leading_rows
from bbcast.views.terminal.layout import Lead, Part


def poll_by_poll(result: Result, view: Callable[[Result], Iterator[Part]]) -> Iterator[Part]:
    """The view of each separate poll, and the account of all their rows."""
    details, polls = details_of(result), each_poll(result)
    if len(polls) > 1:
        yield Lead(basis.separate_polls(details))
    for poll in polls:
        yield from view(poll)
    yield basis.row_account(details.rows)


def opening(place: pl.DataFrame, details: Details, name: str = "", college: str = "") -> Iterator[Part]:
    """The headline of one region or the nation, from its rows in one wave, and what it rests on."""
    chosen = leading_rows(place)
    row, poll = chosen.row(0, named=True), basis.poll_alone(place)
    headline = words.sentences(
        words.headline(row, details), basis.far_from_the_poll(row["method"], row["wave"], details, poll)
    )
    yield Lead(f"{name}: {headline}" if name else headline)
    yield words.sentences(college, basis.basis(chosen))
    yield basis.anchoring(row["method"], row["wave"], details, poll)
