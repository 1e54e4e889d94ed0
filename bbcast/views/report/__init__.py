"""The report: one HTML page, with its charts inline, that needs no network and no script."""

from itertools import count

import jinja2
from markupsafe import Markup
from matplotlib.figure import Figure

import bbcast
from bbcast import progress
from bbcast.result import Result
from bbcast.views.report.charts.canvas import house_style
from bbcast.views.report.charts.svg import inline_svg
from bbcast.views.report.content import Content
from bbcast.views.report.sections import accuracy, circles, college, forecast, hidden, left_out, questions, regions
from bbcast.views.report.sections.assumptions import assumptions
from bbcast.views.report.sections.opening import opening

_SECTIONS = (forecast, regions, college, left_out, accuracy, questions, circles, hidden)


def report_page(result: Result) -> str:
    content, numbers = Content(result), count(1)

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
            opening=opening(content),
            sections=[section for each in _SECTIONS if (section := each.section(content)).has_content],
            assumptions=assumptions(content),
            details=content.details,
            version=bbcast.__version__,
            draw=draw,
        )
