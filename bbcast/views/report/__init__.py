"""The report: one HTML page, with its charts inline, that needs no network and no script."""

from dataclasses import replace
from itertools import count

import jinja2
from markupsafe import Markup
from matplotlib.figure import Figure

import bbcast
from bbcast import progress
from bbcast.commands.details import each_poll
from bbcast.errors import listed
from bbcast.result import Result
from bbcast.views.report.charts.canvas import house_style
from bbcast.views.report.charts.svg import inline_svg
from bbcast.views.report.content import Content
from bbcast.views.report.parts import Section
from bbcast.views.report.sections import (
    accuracy,
    circles,
    college,
    forecast,
    hidden,
    left_out,
    method,
    questions,
    regions,
    seats,
    topline,
)
from bbcast.views.report.sections.opening import opening

_OF_EACH_POLL = (seats, forecast, regions, college, topline, accuracy, questions, circles, hidden)


def report_page(result: Result) -> str:
    content = Content(result)
    polls = [Content(poll) for poll in each_poll(result)]
    numbers = count(1)

    def draw(chart: Figure, section: str, description: str) -> Markup:
        progress.now(f"Drawing: {section}")
        return Markup(inline_svg(chart, f"chart{next(numbers)}", description))

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    progress.now("Laying out the report")
    with house_style():
        sections = _sections(content, polls)
        return templates.get_template("page.html").render(
            title=content.poll.title,
            opening=opening(polls),
            sections=sections,
            cites_the_paper=any(exhibit.source for section in sections for exhibit in section.exhibits),
            files=listed(content.details.provenance.files),
            details=content.details,
            version=bbcast.__version__,
            draw=draw,
        )


def _sections(content: Content, polls: list[Content]) -> list[Section]:
    """Those that have anything to show. Separate polls each get their own, and share only the last three."""
    sections = []
    for poll in polls:
        for each in _OF_EACH_POLL:
            section = each.section(poll)
            sections.append(replace(section, title=f"{section.title}: {poll.wave}") if len(polls) > 1 else section)
    sections += [method.section(content, polls), left_out.section(content, polls), method.forecast_section(content)]
    return [section for section in sections if section.has_content]
