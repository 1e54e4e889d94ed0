"""The electoral college over the draws."""

import polars as pl

from bbcast.views import words
from bbcast.views.report.charts.histogram import bins, histogram
from bbcast.views.report.palette import GREY, Style
from bbcast.views.report.parts import Exhibit, Section, table
from bbcast.views.report.sections.columns import METHOD, whole
from bbcast.views.report.story import Story, option_name, with_option_names
from bbcast.views.words import Row, chance, number


def section(story: Story) -> Section:
    if (top := favourite(story)) is None:
        return Section("")
    about, name, rows = story.about, top["option"], _last_wave(story)
    won = about["college_draws"][top["method"]][[option_name(option) for option in about["options"]].index(name)]
    majority = about["electoral_votes"] // 2 + 1
    key = [Style(f"{name} has a majority", story.colours[name]), Style("Falls short", GREY)]
    binned = bins(won, majority)
    chart = histogram(binned, majority, f"{majority:g} to win", (key[0].colour, key[1].colour))
    ranges = binned.with_columns(pl.col("end") - 1)
    by_method = rows.filter(option=name)
    exhibit = Exhibit(
        f"{len(won):,} simulated elections",
        words.college_sentence(rows.filter(method=top["method"]), about),
        {f"Percent of draws, by electoral votes for {name}": chart},
        f"Each draw of the {top['method']} forecast gives every {story.region} whole to its leader, if held today. "
        f"Ranges are {story.interval}s.",
        table(ranges, ("Votes from", "start", whole), ("To", "end", whole), ("Percent of draws", "percent", number)),
        key,
        summary=table(
            by_method,
            *(METHOD, (f"{name} votes", "votes", whole), ("Low", "low", whole), ("High", "high", whole)),
            ("Chance of a majority", "p_majority", chance),
        ),
    )
    return Section("The electoral college", [exhibit])


def favourite(story: Story) -> Row | None:
    """The option with the most electoral votes, by the method that the map shows."""
    if "national-college" not in story.tables:
        return None
    rows = _last_wave(story).filter(method=story.lead_by_state["method"][0])
    return rows.sort("votes", descending=True, maintain_order=True).row(0, named=True) if rows.height else None


def _last_wave(story: Story) -> pl.DataFrame:
    return with_option_names(story.tables["national-college"].filter(wave=story.wave))
