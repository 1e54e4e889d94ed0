"""The headline, and the few numbers under it."""

from collections.abc import Sequence
from typing import NamedTuple

from bbcast.elections.regions import WHOLE
from bbcast.views import basis, words
from bbcast.views.report.content import Content
from bbcast.views.report.palette import INK
from bbcast.views.report.sections.college import favourite
from bbcast.views.report.sections.forecast import last_move
from bbcast.views.report.sections.regions import tally
from bbcast.views.rows import last_wave, leading_method, leading_rows
from bbcast.views.words import Row, chance


class KeyNumber(NamedTuple):
    label: str
    value: str
    detail: str
    colour: str = INK


class Opening(NamedTuple):
    subject: str
    headline: str
    summary: str
    numbers: list[KeyNumber]


def opening(content: Content) -> Opening:
    """That of one poll."""
    details, wave = content.details, content.wave
    subject = f"{_election(content)} · {wave}"
    row, overall = content.lead, content.overall()
    if row is None or overall is None:
        method = leading_method(content.states)
        summary = words.sentences(
            basis.basis(content.lead_by_state),
            "The poll gives no national forecast.",
            basis.anchoring(method, wave, details),
        )
        return Opening(subject, f"If held today, {tally(content)}", summary, [])
    region, place = content.only_region, last_wave(overall)
    where = f" in {content.region_name(region)}" if region and region != WHOLE else ""
    headline = f"If held today{where}, {words.standing(row, details)}"
    poll = basis.poll_alone(place)
    if far := basis.far_from_the_poll(row["method"], wave, details, poll):
        headline = f"{headline}. {far.removesuffix('.')}"
    summary = words.sentences(
        basis.basis(leading_rows(place)), basis.anchoring(row["method"], wave, details, poll), last_move(content)
    )
    return Opening(subject, headline, summary, _numbers(content, row))


def opening_of_several(polls: Sequence[Content]) -> Opening:
    """That of separate polls, none of which is the latest."""
    paragraphs = [basis.separate_polls(polls[0].details)]
    for content in polls:
        each = opening(content)
        paragraphs += [f"{content.wave}: {each.headline}.", each.summary]
    return Opening(_election(polls[0]), f"{len(polls)} separate polls", words.sentences(*paragraphs), [])


def _election(content: Content) -> str:
    if not content.details.election:
        return "Forecast"
    _, office, year = content.details.election.split("-")
    return f"{year} US {'presidential' if office == 'president' else office.title()} election"


def _numbers(content: Content, row: Row) -> list[KeyNumber]:
    details, margin, numbers = content.details, row["margin"], []
    if margin is not None:
        colour = content.leader_colour(margin)
        interval = words.interval(row, details)
        label = words.margin_name(details) if words.is_outsider(row, details) else "Margin"
        numbers.append(KeyNumber(label, words.lead(margin, details), interval or "No interval", colour))
    if row["p_lead"] is not None:
        leader, likely = words.leaders_chance(row, details)
        detail = "In votes, if held today"
        numbers.append(KeyNumber(f"Chance {leader} is ahead", likely, detail, content.colours[leader]))
    if top := favourite(content):
        name, colour = top["option"], content.colours[top["option"]]
        interval = f"On average; {content.interval}: {top['low']:.0f} to {top['high']:.0f}"
        numbers.append(KeyNumber(f"{name} electoral votes", f"{top['votes']:.0f}", interval, colour))
        majority = chance(top["p_majority"])
        numbers.append(KeyNumber(f"Chance {name} wins", majority, "In the electoral college, if held today", colour))
    return numbers
