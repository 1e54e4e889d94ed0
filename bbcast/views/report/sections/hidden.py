"""The paper's Figures S3, 4 and 3: contacts who would keep their choice from a pollster."""

from bbcast.errors import counted, listed
from bbcast.views.report.charts.canvas import series_with_errors
from bbcast.views.report.charts.rows import bars
from bbcast.views.report.charts.scatter import scatter
from bbcast.views.report.content import Content, with_option_names
from bbcast.views.report.palette import WINE, Style
from bbcast.views.report.parts import Exhibit, Section, table
from bbcast.views.report.sections.columns import PEOPLE, region_column
from bbcast.views.report.sections.errors import split_exhibit
from bbcast.views.rows import last_wave, mean_by_option
from bbcast.views.words import number, signed

_REASONS = {"embarrassed": "Embarrassed", "harassed": "Fear harassment", "obstruct": "Obstruct polls"}


def section(content: Content) -> Section:
    split = split_exhibit(
        content.tables.get("hidden-voters-split"),
        "reason",
        {"high": "where it holds many hidden voters", "low": "where it holds few"},
        "Do circles with hidden voters see the vote better?",
        f"For each reason, people are split at their {content.region}'s median of hidden voters among their contacts.",
        "Figure 3",
    )
    return Section("Hidden voters", _prevalence(content) + _poll_error(content) + split)


def _prevalence(content: Content) -> list[Exhibit]:
    every = content.tables.get("hidden-voters-prevalence")
    if every is None or not (rows := with_option_names(last_wave(every)).drop_nulls("percent")).height:
        return []
    reasons = rows.select("reason").unique(maintain_order=True)
    means = mean_by_option(rows)
    groups = [
        series_with_errors(
            Style(option, content.colours[option]),
            reasons.join(rows.filter(option=option), "reason", "left", maintain_order="left"),
            "percent",
            "se",
        )
        for option in means
    ]
    averages = listed(f"{percent:.1f}% for {option}" for option, percent in means.items())
    return [
        Exhibit(
            "Who would hide their vote",
            f"Averaged over the reasons: {averages}.",
            {"Percent of contacts": bars([_REASONS[reason] for reason in reasons["reason"]], groups)},
            "Contacts who will vote for an option but would not tell a pollster so, "
            f"as respondents in {rows['wave'][0]} judge them. Lines reach one standard error each way.",
            table(
                rows,
                *(
                    ("Reason", "reason", _REASONS.__getitem__),
                    ("Option", "option", str),
                    ("Percent", "percent", number),
                ),
                *(("Standard error", "se", lambda se: number(se, 2)), PEOPLE),
            ),
            [group.style for group in groups],
            "Figure S3",
        )
    ]


def _poll_error(content: Content) -> list[Exhibit]:
    every = content.tables.get("hidden-voters-poll_error")
    if every is None or not (lines := every.drop_nulls()).height:
        return []
    line, (first, second) = lines.row(-1, named=True), content.sides
    rows = content.tables["hidden-voters-states"].filter(wave=line["wave"]).drop_nulls(["gap", "poll_error"])
    gap = f"Hidden {second} minus hidden {first}, points"
    chart = scatter(rows, "gap", "poll_error", gap, (line["intercept"], line["slope"]), WINE)
    return [
        Exhibit(
            "Hidden voters and the polls' miss",
            f"Over {counted(line['states'], content.region)}, the correlation is {number(line['r'], 2)}.",
            {f"How far the poll average overstated {first}'s margin, in points": chart},
            f"A dot is a {content.region} in {line['wave']}, larger where more people answered. The line, of slope "
            f"{signed(line['slope'], 2)}, weights each by the square root of that number. It shows no cause.",
            table(
                rows,
                region_column(content),
                ("Gap in hidden voters", "gap", signed),
                ("Polls' error", "poll_error", signed),
                PEOPLE,
            ),
            source="Figure 4",
        )
    ]
