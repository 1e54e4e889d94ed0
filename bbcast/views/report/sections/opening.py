"""The headline, and the few numbers under it."""

from typing import NamedTuple

from bbcast.elections.regions import WHOLE
from bbcast.views import words
from bbcast.views.report.palette import INK
from bbcast.views.report.sections.college import favourite
from bbcast.views.report.sections.forecast import last_move
from bbcast.views.report.sections.regions import tally
from bbcast.views.report.story import Story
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


def opening(story: Story) -> Opening:
    subject = f"{_election(story)} · {story.wave}"
    if (row := story.lead) is None:
        rows = story.lead_by_state
        basis = words.basis(rows["method"][0], story.wave, int(rows["n"].sum()), story.about)
        summary = f"{basis} The poll gives no national forecast."
        return Opening(subject, f"If held today, {tally(story)}", summary, [])
    where = f" in {story.region_name(story.only_region)}" if story.only_region and story.only_region != WHOLE else ""
    headline = f"If held today{where}, {words.standing(row, story.about)}"
    sentences = [words.basis(row["method"], row["wave"], row["n"], story.about), last_move(story)]
    return Opening(subject, headline, " ".join(filter(None, sentences)), _numbers(story, row))


def _election(story: Story) -> str:
    if not story.about["election"]:
        return "Forecast"
    _, office, year = story.about["election"].split("-")
    return f"{year} US {'presidential' if office == 'president' else office.title()} election"


def _numbers(story: Story, row: Row) -> list[KeyNumber]:
    about, margin, numbers = story.about, row["margin"], []
    if margin is not None:
        colour = story.leader_colour(margin)
        interval = words.interval(row, about)
        numbers.append(KeyNumber("Margin", words.lead(margin, about), interval or "No interval", colour))
    if row["p_lead"] is not None:
        ahead = words.leaders_chance(row)
        numbers.append(
            KeyNumber(f"Chance {story.sides[margin < 0]} is ahead", ahead, "In votes, if held today", colour)
        )
    if top := favourite(story):
        name, colour = top["option"], story.colours[top["option"]]
        interval = f"On average; {story.interval}: {top['low']:.0f} to {top['high']:.0f}"
        numbers.append(KeyNumber(f"{name} electoral votes", f"{top['votes']:.0f}", interval, colour))
        majority = chance(top["p_majority"])
        numbers.append(KeyNumber(f"Chance {name} wins", majority, "In the electoral college, if held today", colour))
    return numbers
