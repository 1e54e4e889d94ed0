"""The paper's Figures S2 and 2: how well respondents, and their circles, mirror the population."""

from bbcast.survey.fields import CIRCLES
from bbcast.views.formats import number
from bbcast.views.report.charts.canvas import series_with_errors
from bbcast.views.report.charts.rows import bars
from bbcast.views.report.content import Content
from bbcast.views.report.palette import GREEN, LIGHT_GREY, ORANGE, Style
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import in_words
from bbcast.views.report.sections.errors import as_asked, carried_note, split_exhibit
from bbcast.views.report.tables import table
from bbcast.views.rows import gaps_to_population

_GROUPS = {
    "sample": Style("Respondents", ORANGE),
    "circle": Style("Their circles", GREEN),
    "population": Style("Population", LIGHT_GREY),
}


def section(content: Content) -> Section:
    split = split_exhibit(
        content,
        content.tables.get("representativeness-split"),
        "variable",
        {"closer": "where it is closer to the population", "farther": "where it is farther"},
        "Do typical circles see the vote better?",
        f"People are split at their {content.region}'s median, by how close their circle's ages or schooling are to "
        f"the {content.region}'s.{carried_note(content, CIRCLES)}",
        "Figure 2",
    )
    return Section("Who was reached", _demographics(content) + split)


def _demographics(content: Content) -> list[Exhibit]:
    if (every := content.tables.get("representativeness-demographics")) is None:
        return []
    rows = as_asked(content, every, CIRCLES if content.waves_asking(CIRCLES) else CIRCLES.values())
    groups = {name: style for name, style in _GROUPS.items() if rows[name].count()}
    charts = {}
    for (variable,), levels in rows.group_by("variable", maintain_order=True):
        shares = [series_with_errors(style, levels, name, f"{name}_se") for name, style in groups.items()]
        charts[f"Percent, by {variable}"] = bars([in_words(level) for level in levels["level"]], shares)
    gaps = [f"{gap:.1f} points for {_GROUPS[name].label.lower()}" for name, gap in gaps_to_population(rows).items()]
    finding = "The population's shares were not given."
    if gaps:
        finding = f"The average gap to the population is {' and '.join(gaps)}."
    numbers = table(
        rows,
        ("Variable", "variable", in_words),
        ("Level", "level", in_words),
        ("Respondents", "sample", number),
        ("Standard error", "sample_se", number),
        ("Their circles", "circle", number),
        ("Standard error", "circle_se", number),
        ("Population", "population", number),
    )
    exhibit = Exhibit(
        "Respondents, their circles and the population" if "circle" in groups else "Respondents and the population",
        finding,
        charts,
        f"Shares{content.during(rows['wave'][0])}, with any survey weights applied. "
        "Lines reach one standard error each way.",
        [numbers],
        list(groups.values()),
        "Figure S2" if "circle" in groups else "",
    )
    return [exhibit]
