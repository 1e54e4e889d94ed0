"""The headline, and the few numbers under it."""

from collections.abc import Sequence
from typing import NamedTuple

from bbcast.elections.regions import WHOLE
from bbcast.views import basis, outcome_words, words
from bbcast.views.formats import chance, headed, sentences
from bbcast.views.report.content import Content, fieldwork
from bbcast.views.report.palette import INK
from bbcast.views.report.sections.college import favourite, leading_college
from bbcast.views.report.sections.forecast import trend_sentences
from bbcast.views.report.sections.seats import leading_seats
from bbcast.views.rows import last_wave, leading_method, leading_rows
from bbcast.views.words import Row


class KeyNumber(NamedTuple):
    label: str
    value: str
    detail: str
    colour: str = INK


class Opening(NamedTuple):
    subject: str
    headline: str
    paragraphs: Sequence[str]
    byline: str
    numbers: Sequence[KeyNumber] = ()


def opening(polls: Sequence[Content]) -> Opening:
    """That of one poll, or of separate ones, none of which is the latest."""
    content = polls[0]
    if len(polls) == 1:
        headline, paragraphs = _findings(content)
        when = fieldwork(content.waves.tail(1)) or (content.wave if content.has_waves else "")
        numbers = _numbers(content, content.lead) if content.lead else []
        return Opening(_subject(content, when), headline, paragraphs, _byline(content), numbers)
    paragraphs = [basis.separate_polls(content.details)]
    for poll in polls:
        headline, more = _findings(poll)
        paragraphs.append(sentences(f"{poll.wave}: {headline}.", *more))
    return Opening(_subject(content), f"{len(polls)} separate polls", paragraphs, _byline(content))


def _findings(content: Content) -> tuple[str, list[str]]:
    """One poll's headline, and the paragraphs below it."""
    details, wave, row = content.details, content.wave, content.lead
    overall = content.overall()
    of_regions = row is None
    rows = content.lead_by_state if overall is None else leading_rows(last_wave(overall))
    method = leading_method(rows)
    headline = _headline(
        content, words.tally(content.lead_by_state, details) if row is None else words.standing(row, details)
    )
    if far := basis.far_from_the_poll(method, wave, details, of_regions):
        headline = f"{headline}. {far.removesuffix('.')}"
    caveat = f"The poll covers too few {content.region}s for a national figure." if of_regions else ""
    summary = basis.rests_on(rows, details, caveat)
    if row is None:
        return headline, [summary]

    college, seats = leading_college(content), leading_seats(content)
    split = "" if college is None else outcome_words.split_sentence(row, college, details)
    if seats is not None:  # who can govern matters more than who is ahead
        summary = f"{headline}. {summary}"
        headline = outcome_words.seats_sentence(seats, details).removesuffix(".")
    return headline, [split, summary, trend_sentences(content)]


def _headline(content: Content, finding: str) -> str:
    region = content.only_region
    where = f" in {content.place(region)}" if region and region != WHOLE else ""
    return f"{words.when(content.details)}{where}, {finding}"


def _subject(content: Content, when: str = "") -> str:
    """The poll's title, its election and its dates, as far as they are known."""
    election = ""
    if content.details.election:
        _, office, year = content.details.election.split("-")
        election = f"{year} US {'presidential' if office == 'president' else office.title()} election"
    return " · ".join(part for part in (content.poll.title, election, when) if part) or "Poll report"


def _byline(content: Content) -> str:
    poll = content.poll
    facts = {"Sponsor": poll.sponsor, "Conducted by": poll.pollster, "Population": poll.population, "Mode": poll.mode}
    return headed(facts.items())


def _numbers(content: Content, row: Row) -> list[KeyNumber]:
    details, margin, numbers = content.details, row["margin"], []
    if margin is not None:
        colour = content.leader_colour(margin)
        interval = words.interval(row["margin_low"], row["margin_high"], details)
        label = words.margin_name(details) if words.is_outsider(row, details) else "Margin"
        numbers.append(KeyNumber(label, words.lead(margin, details), interval or "No interval", colour))
    if row["p_lead"] is not None:
        leader = words.front_runner(row, details)
        detail = "In votes" if content.details.is_election else "In the population"
        label = f"Chance {content.name(leader)} is ahead"
        numbers.append(KeyNumber(label, chance(row["p_leader"]), detail, content.colours[leader]))
    if top := favourite(content):
        name, colour = content.name(top["option"]), content.colours[top["option"]]
        interval = f"On average; {content.interval}: {top['low']:.0f} to {top['high']:.0f}"
        numbers.append(KeyNumber(f"{name} electoral votes", f"{top['votes']:.0f}", interval, colour))
        majority = chance(top["p_majority"])
        numbers.append(KeyNumber(f"Chance {name} wins", majority, "In the electoral college", colour))
    return numbers
