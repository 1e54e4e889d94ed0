"""The electoral college over the draws, and the races that decide it."""

import polars as pl

from bbcast.views import outcome_words
from bbcast.views.formats import chance, whole
from bbcast.views.report.charts.canvas import series
from bbcast.views.report.charts.histogram import bins, histogram
from bbcast.views.report.charts.rows import bars
from bbcast.views.report.content import Content
from bbcast.views.report.palette import GREY, Style
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import METHOD, interval_columns, margin_columns, margin_note, region_column
from bbcast.views.report.tables import table
from bbcast.views.rows import leading_method
from bbcast.views.words import Row

_TIPPING_POINTS = 8


def section(content: Content) -> Section:
    if (top := favourite(content)) is None:
        return Section("")
    details, rows = content.details, content.tables["national-college"].filter(wave=content.wave)
    name = content.name(top["option"])
    of_method = rows.filter(method=top["method"])
    position = of_method["option"].to_list().index(top["option"])
    won = details.college_draws[content.wave][top["method"]][position]
    majority = outcome_words.majority_of(details.electoral_votes or 0)
    key = [Style(f"{name} has a majority", content.colours[top["option"]]), Style("Falls short", GREY)]
    binned = bins(won, majority)
    chart = histogram(binned, majority, f"{majority:g} to win", (key[0].colour, key[1].colour))
    by_method = table(
        rows.filter(option=top["option"]),
        METHOD,
        ("Votes", "votes", whole),
        *interval_columns(whole),
        ("Chance of a majority", "p_majority", chance),
        ("Chance of a tie", "p_tie", chance),
        title=f"Electoral votes for {name}, by every method",
    )
    exhibit = Exhibit(
        f"{len(won):,} simulated elections",
        outcome_words.college_sentence(of_method, details),
        {f"Percent of simulations, by electoral votes for {name}": chart},
        f"{content.by_method(top['method'])} Each simulation gives every {content.region} whole to its "
        f"leader. Ranges are {content.interval}s.",
        [by_method],
        key,
    )
    return Section("The electoral college", [exhibit, *_tipping_points(content, top["method"])])


def _tipping_points(content: Content, method: str) -> list[Exhibit]:
    races = content.latest(content.tables.get("national-races"), method)
    if races is None or not races["p_tipping"].sum():
        return []
    likeliest = races.filter(pl.col("p_tipping") > 0).head(_TIPPING_POINTS)
    likeliest = likeliest.with_columns(percent=100 * pl.col("p_tipping"))
    names = [content.place(state) for state in likeliest["state"]]
    leader_of = dict(content.lead_by_state["state", "leader"].rows())
    leaders = [leader_of.get(state, "") for state in likeliest["state"]]
    chart = bars(names, [series(Style("", GREY), likeliest, "percent")], content.leader_colours(leaders))
    every_race = table(
        races,
        region_column(content),
        ("Electoral votes", "votes", whole),
        *margin_columns(content),
        ("Chance of tipping", "p_tipping", chance),
        title="The races, from the likeliest tipping point",
        note=margin_note(content),
    )
    exhibit = Exhibit(
        "The tipping point",
        outcome_words.tipping_sentence(races, content.details),
        {"Chance of being the tipping point, in percent": chart},
        f"With the {content.region}s in order of the winner's lead, it is the one that brings a majority.",
        [every_race],
        content.leader_key(dict.fromkeys(leaders)),
    )
    return [exhibit]


def leading_college(content: Content) -> pl.DataFrame | None:
    """The last wave's rows, by the method that the map shows."""
    return content.latest(content.tables.get("national-college"), leading_method(content.states))


def favourite(content: Content) -> Row | None:
    """The row of the option or bloc that is likeliest to win."""
    rows = leading_college(content)
    return None if rows is None else outcome_words.college_favourite(rows)
