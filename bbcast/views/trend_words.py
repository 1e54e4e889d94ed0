"""A tracker's moves and its smoothed margin in words."""

from bbcast.commands.details import Details
from bbcast.views import words
from bbcast.views.formats import p_value
from bbcast.views.words import Row

REAL_CHANGE = 0.05  # a move whose p-value is under this is more than noise


def move_sentence(change: Row, details: Details) -> str:
    """From a row of the change table."""
    move, caveat = _size(change, details), on_what_both_asked(change, details)
    if details.since:
        return f"The move since {change['previous']}, {move}{caveat}, {_verdict(change['p'])}."
    return f"The last move, {move} since {change['previous']}{caveat}, {_verdict(change['p'])}."


def since_first_sentence(change: Row, details: Details) -> str:
    """From a row of the details' `since_first`."""
    move, caveat = _size(change, details), on_what_both_asked(change, details)
    return f"The whole move since {change['previous']}, {move}{caveat}, {_verdict(change['p'])}."


def smoothed_sentence(trend: Row, details: Details) -> str:
    """From the latest row of the trend table."""
    ends = words.interval(trend["low"], trend["high"], details)
    return f"Smoothed over the waves so far, the margin is {words.lead(trend['smoothed'], details)} ({ends})."


def on_what_both_asked(change: Row, details: Details) -> str:
    """Words to add where a move is not the gap between the two margins, as their questions or regions differ."""
    return " on what both waves asked" if (change["previous"], change["wave"]) in details.asked_differently else ""


def _size(change: Row, details: Details) -> str:
    """`2.9 points towards rep`."""
    if round(change["change"], 1) == 0:
        return "0.0 points"
    return f"{abs(change['change']):.1f} points towards {details.name(details.side_ahead(change['change']))}"


def _verdict(p: float | None) -> str:
    """What the test of a move found: `is real (p = 0.012)`."""
    if p is None:
        return "cannot be tested without draws"
    figure = "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"
    return f"is real ({figure})" if p < REAL_CHANGE else f"is within the noise ({figure})"
