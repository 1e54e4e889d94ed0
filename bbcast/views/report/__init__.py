"""The report: one HTML page, with its charts inline, that needs no network and no script."""

from dataclasses import replace
from itertools import count

import jinja2
from markupsafe import Markup
from matplotlib.figure import Figure

import bbcast
from bbcast import progress
from bbcast.commands.details import each_poll
from bbcast.result import Result
from bbcast.views.report.charts.canvas import house_style
from bbcast.views.report.charts.svg import inline_svg
from bbcast.views.report.content import Content
from bbcast.views.report.parts import Section
from bbcast.views.report.sections import accuracy, circles, college, forecast, hidden, left_out, questions, regions
from bbcast.views.report.sections.assumptions import assumptions
from bbcast.views.report.sections.opening import opening, opening_of_several

_OF_EACH_POLL = (forecast, regions, college)
_OF_ALL_WAVES = (left_out, accuracy, questions, circles, hidden)


def report_page(result: Result) -> str:
    content, numbers = Content(result), count(1)
    polls = [Content(poll) for poll in each_poll(result)]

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
        return templates.get_template("page.html").render(
            opening=opening(content) if len(polls) == 1 else opening_of_several(polls),
            sections=_sections(content, polls),
            assumptions=assumptions(content),
            details=content.details,
            version=bbcast.__version__,
            draw=draw,
        )


def _sections(content: Content, polls: list[Content]) -> list[Section]:
    """Those that have anything to show. Separate polls each get their own forecast."""
    sections = []
    for poll in polls:
        for each in _OF_EACH_POLL:
            section = each.section(poll)
            sections.append(replace(section, title=f"{section.title}: {poll.wave}") if len(polls) > 1 else section)
    sections += [each.section(content) for each in _OF_ALL_WAVES]
    return [section for section in sections if section.has_content]
