"""The headline, and the few numbers under it."""

from typing import NamedTuple

from bbcast.elections.regions import WHOLE
from bbcast.views import words
from bbcast.views.report.content import Content
from bbcast.views.report.palette import INK
from bbcast.views.report.sections.college import favourite
from bbcast.views.report.sections.forecast import last_move
from bbcast.views.report.sections.regions import tally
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
    subject = f"{_election(content)} · {content.wave}"
    if (row := content.lead) is None:
        rows = content.lead_by_state
        basis = words.basis(rows["method"][0], content.wave, int(rows["n"].sum()), content.details)
        summary = f"{basis} The poll gives no national forecast."
        return Opening(subject, f"If held today, {tally(content)}", summary, [])
    where = (
        f" in {content.region_name(content.only_region)}"
        if content.only_region and content.only_region != WHOLE
        else ""
    )
    headline = f"If held today{where}, {words.standing(row, content.details)}"
    sentences = [words.basis(row["method"], row["wave"], row["n"], content.details), last_move(content)]
    return Opening(subject, headline, " ".join(filter(None, sentences)), _numbers(content, row))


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
        numbers.append(KeyNumber("Margin", words.lead(margin, details), interval or "No interval", colour))
    if row["p_lead"] is not None:
        ahead = words.leaders_chance(row)
        numbers.append(
            KeyNumber(f"Chance {content.details.side_ahead(margin)} is ahead", ahead, "In votes, if held today", colour)
        )
    if top := favourite(content):
        name, colour = top["option"], content.colours[top["option"]]
        interval = f"On average; {content.interval}: {top['low']:.0f} to {top['high']:.0f}"
        numbers.append(KeyNumber(f"{name} electoral votes", f"{top['votes']:.0f}", interval, colour))
        majority = chance(top["p_majority"])
        numbers.append(KeyNumber(f"Chance {name} wins", majority, "In the electoral college, if held today", colour))
    return numbers
