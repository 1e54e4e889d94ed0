"""The electoral college over the draws."""

import polars as pl

from bbcast.views import words
from bbcast.views.report.charts.histogram import bins, histogram
from bbcast.views.report.content import Content, option_name, with_option_names
from bbcast.views.report.palette import GREY, Style
from bbcast.views.report.parts import Exhibit, Section, table
from bbcast.views.report.sections.columns import METHOD, whole
from bbcast.views.rows import leading_method
from bbcast.views.words import Row, chance, number


def section(content: Content) -> Section:
    if (top := favourite(content)) is None:
        return Section("")
    details, name, rows = content.details, top["option"], _last_wave(content)
    won = details.college_draws[content.wave][top["method"]][
        [option_name(option) for option in details.options].index(name)
    ]
    majority = (details.electoral_votes or 0) // 2 + 1
    key = [Style(f"{name} has a majority", content.colours[name]), Style("Falls short", GREY)]
    binned = bins(won, majority)
    chart = histogram(binned, majority, f"{majority:g} to win", (key[0].colour, key[1].colour))
    ranges = binned.with_columns(pl.col("end") - 1)
    by_method = rows.filter(option=name)
    exhibit = Exhibit(
        f"{len(won):,} simulated elections",
        words.college_sentence(rows.filter(method=top["method"]), details),
        {f"Percent of draws, by electoral votes for {name}": chart},
        f"Each draw of the {top['method']} forecast gives every {content.region} whole to its leader, if held today. "
        f"Ranges are {content.interval}s.",
        table(ranges, ("Votes from", "start", whole), ("To", "end", whole), ("Percent of draws", "percent", number)),
        key,
        summary=table(
            by_method,
            *(METHOD, (f"{name} votes", "votes", whole), ("Low", "low", whole), ("High", "high", whole)),
            ("Chance of a majority", "p_majority", chance),
        ),
    )
    return Section("The electoral college", [exhibit])


def favourite(content: Content) -> Row | None:
    """The option with the most electoral votes, by the method that the map shows."""
    if "national-college" not in content.tables:
        return None
    rows = _last_wave(content).filter(method=leading_method(content.states))
    return rows.sort("votes", descending=True, maintain_order=True).row(0, named=True) if rows.height else None


def _last_wave(content: Content) -> pl.DataFrame:
    return with_option_names(content.tables["national-college"].filter(wave=content.wave))
