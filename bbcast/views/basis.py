"""What a forecast rests on, in words: its respondents, its rows, and how far the poll moved the baseline."""

from dataclasses import replace

import polars as pl

from bbcast.arrays import Floats
from bbcast.commands.details import Details, RowCount
from bbcast.errors import counted, listed
from bbcast.methods.core.swing import Swing
from bbcast.views.formats import sentences, with_counts
from bbcast.views.rows import leading_method
from bbcast.views.words import figure_kind, lead, method_adjective

_US_PARTIES = {"dem": "Democrats", "rep": "Republicans"}
_FAR_FROM_THE_POLL = 5  # points
_MUCH_SMALLER = 0.75  # an effective size, as a fraction of the count


def rests_on(rows: pl.DataFrame, details: Details, caveat: str = "") -> str:
    """A paragraph on the method, the respondents and the baseline behind one wave's leading rows."""
    method, wave = leading_method(rows), rows["wave"][0]
    return sentences(
        _respondents(rows, method, details),
        caveat,
        _anchoring(method, wave, details, of_regions=rows.height > 1),
        _what_if(method, wave, details),
    )


def _respondents(rows: pl.DataFrame, method: str, details: Details) -> str:
    """Which forecast the rows are, and from how many people."""
    sentence = f"This is the {method_adjective(method)} {figure_kind(details)}"
    if details.names_waves:
        sentence += f" for {rows['wave'][0]}"
    exceptions = other_methods(rows, details)
    people, effective = int(rows["n"].sum()), float(rows["effective_n"].sum())
    if "state" in rows.columns and rows.height > 1 and not exceptions:
        effective = details.latest[rows["wave"][0]].effective_n.get(method, effective)
    if people:
        sentence += f", from {counted(people, 'respondent')}"
        if effective < _MUCH_SMALLER * people:
            sentence += f" (an effective sample of {effective:,.0f})"
    return sentences(f"{sentence}.", exceptions)


def other_methods(rows: pl.DataFrame, details: Details) -> str:
    """The regions, if any, whose leading row is not by the method of the rest."""
    others = rows.filter(pl.col("method") != leading_method(rows))
    if others.is_empty():
        return ""
    places = listed(
        f"{details.place(state)} ({method_adjective(name)})" for state, name in others["state", "method"].rows()
    )
    return f"Another method is the best at hand in {places}."


def _anchoring(method: str, wave: str, details: Details, of_regions: bool) -> str:
    """How the poll moved a baseline, if it did. It follows a headline, and repeats none of its figures."""
    swing = _swing_of(method, wave, details)
    if swing is None:
        return ""
    alone, previous = _figure(swing.poll, swing, details), _past_figure(swing.baseline, swing, details)
    if far_from_the_poll(method, wave, details):
        figures = f"The previous result was {previous}."
    elif of_regions:
        figures = (
            f"{_area(wave, details)}, the poll alone gives {alone} and the previous result was {previous}. "
            f"The forecast is {_figure(swing.forecast, swing, details)}."
        )
    else:
        figures = f"The poll alone gives {alone} and the previous result was {previous}."
    trust = f"The poll counts for {swing.trust:.0%} of the swing, and the swing expected beforehand for the rest."
    if round(swing.trust, 9) == 1:
        trust = "All of the swing comes from the poll."
    return sentences(figures, trust, _recall(swing, details))


def _recall(swing: Swing, details: Details) -> str:
    """How well respondents recall their last vote, and how much their change since then counts."""
    if swing.recalled is None or swing.recalled_baseline is None:
        return ""
    text = (
        f"Respondents recall their last vote as {_past_figure(swing.recalled, swing, details)}, against a real "
        f"{_past_figure(swing.recalled_baseline, swing, details)} where they live"
    )
    weight = next((source.weight for source in swing.sources if source.name == "recall"), None)
    if weight is None:
        return f"{text}, so it was not used."
    text += f". How they have changed since counts for {weight:.0%} of the swing"
    return f"{text}." if round(swing.trust, 9) == 1 else f"{text}, out of the poll's {swing.trust:.0%}."


def far_from_the_poll(method: str, wave: str, details: Details, of_regions: bool = False) -> str:
    """A sentence for the headline, where the forecast is far from the poll's own figure.

    A headline `of_regions` does not give the forecast of them all together, so then this does.
    """
    swing = _swing_of(method, wave, details)
    if swing is None:
        return ""
    if abs(_points(swing.poll - swing.forecast, swing, details)) <= _FAR_FROM_THE_POLL:
        return ""
    alone, forecast = _figure(swing.poll, swing, details), _figure(swing.forecast, swing, details)
    if of_regions:
        return f"{_area(wave, details)}, the poll alone gives {alone}, against this forecast's {forecast}."
    return f"The poll alone gives {alone}."


def _what_if(method: str, wave: str, details: Details) -> str:
    """How many draws a what-if rests on, which is also how likely it is."""
    if not details.given:
        return ""
    kept = details.latest[wave].kept_draws.get(method, 0)
    return f"The what-if holds in {kept:,} of {details.draws:,} draws, and the figures come from those."


def row_account(count: RowCount) -> str:
    """How many rows were read and used, and why the rest were not."""
    if not count.left_out:
        return f"Rows: {count.read:,} read, and all used."
    return f"Rows: {count.read:,} read and {count.used:,} used. Left out: {with_counts(count.left_out.items())}."


def separate_polls(details: Details) -> str:
    why = "The waves share no region" if details.ordered else "Nothing settles the order of the waves"
    return f"{why}, so they are shown as {len(details.polls)} separate polls, with no move between them."


def _area(wave: str, details: Details) -> str:
    return "Nationally" if details.latest[wave].covers_nation else f"Over these {details.region}s together"


def _swing_of(method: str, wave: str, details: Details) -> Swing | None:
    swing = details.swings.get(wave)
    # A what-if moves the forecast away from the figures of this account.
    return swing if swing and swing.method == method and not details.given else None


def _points(shares: Floats, swing: Swing, details: Details) -> float:
    """The margin, or without one the share of the forecast's largest option."""
    return 100 * float(shares[swing.forecast.argmax()] if details.signs is None else details.signs @ shares)


def _figure(shares: Floats, swing: Swing, details: Details) -> str:
    """`dem +3.1`, or without a margin `42.0% for s`."""
    points = _points(shares, swing, details)
    if details.sides:
        return lead(points, details)
    return f"{points:.1f}% for {details.name(details.options[int(swing.forecast.argmax())])}"


def _past_figure(shares: Floats, swing: Swing, details: Details) -> str:
    """The figure of the last election. It names a US party, since today's candidate may not have run then."""
    names = dict(details.poll.names)
    for option, party in _US_PARTIES.items():
        if details.name(option).lower() != option:
            names[frozenset([option])] = party
    return _figure(shares, swing, details._replace(poll=replace(details.poll, names=names)))
