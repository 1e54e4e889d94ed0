"""The paper's Figures S3, 4 and 3: contacts who would keep their choice from a pollster."""

from bbcast.survey.fields import REASONS
from bbcast.views.formats import number, signed
from bbcast.views.report.charts.canvas import series_with_errors
from bbcast.views.report.charts.rows import bars
from bbcast.views.report.charts.scatter import scatter
from bbcast.views.report.content import Content
from bbcast.views.report.palette import WINE, Style
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import PEOPLE, option_column, region_column
from bbcast.views.report.sections.errors import as_asked, carried_note, split_exhibit
from bbcast.views.report.tables import table
from bbcast.views.rows import mean_by_option
from bbcast.views.words import hidden_shares, regions

_REASONS = {"embarrassed": "Embarrassed", "harassed": "Fear harassment", "obstruct": "Obstruct polls"}


def section(content: Content) -> Section:
    split = split_exhibit(
        content,
        content.tables.get("hidden-voters-split"),
        "reason",
        {"high": "where it holds many hidden voters", "low": "where it holds few"},
        "Do circles with hidden voters see the vote better?",
        f"For each reason, people are split at their {content.region}'s median of hidden voters among their contacts."
        f"{carried_note(content, REASONS)}",
        "Figure 3",
    )
    return Section("Hidden voters", _prevalence(content) + _poll_error(content) + split)


def _prevalence(content: Content) -> list[Exhibit]:
    every = content.tables.get("hidden-voters-prevalence")
    if every is None:
        return []
    rows = as_asked(content, every, REASONS).drop_nulls("percent")
    if rows.is_empty():
        return []
    reasons = rows.select("reason").unique(maintain_order=True)
    means, groups = mean_by_option(rows), []
    for option in means:
        by_reason = reasons.join(rows.filter(option=option), "reason", "left", maintain_order="left")
        style = Style(content.name(option), content.colours[option])
        groups.append(series_with_errors(style, by_reason, "percent", "se"))
    numbers = table(
        rows,
        ("Reason", "reason", lambda reason: _REASONS[reason]),
        option_column(content),
        ("Percent", "percent", number),
        ("Standard error", "se", lambda se: number(se, 2)),
        PEOPLE,
    )
    exhibit = Exhibit(
        "Who would hide their vote",
        f"Averaged over the reasons: {hidden_shares(means, content.details)}.",
        {"Percent of contacts": bars([_REASONS[reason] for reason in reasons["reason"]], groups)},
        "Contacts who back an option but would not tell a pollster so, "
        f"as respondents{content.during(rows['wave'][0])} judge them. Lines reach one standard error each way.",
        [numbers],
        [group.style for group in groups],
        "Figure S3",
    )
    return [exhibit]


def _poll_error(content: Content) -> list[Exhibit]:
    every = content.tables.get("hidden-voters-poll_error")
    if every is None or not (lines := every.drop_nulls()).height:
        return []
    line = as_asked(content, lines, REASONS).row(0, named=True)
    first, second = map(content.name, content.sides)
    rows = content.tables["hidden-voters-states"].filter(wave=line["wave"]).drop_nulls(["gap", "poll_error"])
    gap = f"Hidden {second} minus hidden {first}, points"
    chart = scatter(rows, "gap", "poll_error", gap, (line["intercept"], line["slope"]), WINE)
    columns = [("Gap in hidden voters", "gap", signed), ("Polls' error", "poll_error", signed)]
    exhibit = Exhibit(
        "Hidden voters and the polls' miss",
        f"Over {regions(rows['state'], content.details)}, the correlation is {number(line['r'], 2)}.",
        {f"How far the poll average overstated {first}'s margin, in points": chart},
        f"A dot is a {content.region}{content.during(line['wave'])}, larger where more people answered. "
        f"The line, of slope {signed(line['slope'], 2)}, weights each by the square root of that number. "
        "It shows no cause.",
        [table(rows, region_column(content), *columns, PEOPLE)],
        source="Figure 4",
    )
    return [exhibit]
