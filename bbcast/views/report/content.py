"""The report's tables, and the choices that its sections share: which forecast leads, and its names and colours."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property

import polars as pl

from bbcast.commands.details import details_of
from bbcast.commands.topline import topline_details
from bbcast.result import Result
from bbcast.survey.poll import Poll
from bbcast.views import words
from bbcast.views.crosstabs import Crosstabs
from bbcast.views.formats import interval_name, long_date
from bbcast.views.report.palette import GREY, METHOD_STYLES, Style, option_colours
from bbcast.views.rows import last_wave, leading_rows
from bbcast.views.words import Row

_OUR_WORDS = ["dem", "rep", "other", "undecided"]


def method_name(method: str) -> str:
    return METHOD_STYLES[method].label


def fieldwork(waves: pl.DataFrame) -> str:
    """`3 October to 6 October 2020`, from the first and last days of these waves. Empty if they have none."""
    first, last = waves["first_day"].min(), waves["last_day"].max()
    if not isinstance(first, date) or not isinstance(last, date):
        return ""
    end = long_date(last)
    if first == last:
        return end
    if first.year == last.year:
        return f"{first.day} {first:%B} to {end}"
    return f"{long_date(first)} to {end}"


def _with_capitals(poll: Poll) -> Poll:
    """The poll, with a capital for each of bbcast's own words that its user has not spelled another way."""
    capitals = {word: word.capitalize() for word in _OUR_WORDS if poll.name(word) == word}
    return replace(poll, spellings={**poll.spellings, **capitals})


class Content:
    """Of a whole report, or of one of its separate polls."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self.tables = {name: table for name, table in result.items() if table.height}
        details = details_of(result)
        self.poll = _with_capitals(details.poll)
        self.details = details._replace(poll=self.poll)
        self.colours = option_colours(details.options, details.sides, self.poll)
        self.states = last_wave(result["forecast-states"])
        self.wave: str = self.states["wave"][0]
        self.region: str = self.details.region
        self.kind = words.figure_kind(self.details)  # forecast or estimate
        self.name = self.details.name  # what readers see for an option or a bloc
        self.place = self.details.place
        self.sides = self.details.sides  # empty where there is no margin
        self.interval = interval_name(self.details.level)

    @property
    def waves(self) -> pl.DataFrame:
        """Each wave's size, dates and fields. A notebook's chart has none."""
        return self.tables["report-waves"]

    @property
    def is_us_presidential(self) -> bool:
        return (self.details.election or "").startswith("us-president")

    @cached_property
    def has_waves(self) -> bool:
        return self.tables["forecast-states"]["wave"].n_unique() > 1

    @property
    def in_wave(self) -> str:
        """` in wave6`. A lone wave goes unnamed, since its label is only its file's name."""
        return self.during(self.wave)

    def during(self, wave: str) -> str:
        return f" in {wave}" if self.has_waves else ""

    def by_method(self, method: str) -> str:
        """A caption's opening: `By the anchored forecast in wave6.`"""
        return f"By the {self.figures_by(method)}{self.in_wave}."

    def figures_by(self, method: str) -> str:
        """`own-intention forecast`."""
        return f"{words.method_adjective(method)} {self.kind}"

    @property
    def margin_axis(self) -> str:
        return f"Margin in points, {words.margin_name(self.details)}"

    def leader_colour(self, margin: float) -> str:
        return self.colours[self.details.side_ahead(margin)]

    def leader_colours(self, leaders: Iterable[str]) -> list[str]:
        """Grey where nobody leads."""
        return [self.colours.get(leader, GREY) for leader in leaders]

    def leader_key(self, leaders: Iterable[str]) -> list[Style]:
        return [Style(f"{self.name(leader)} leads", self.colours[leader]) for leader in leaders if leader]

    def waves_asking(self, fields: Collection[str]) -> list[str]:
        """The waves that asked any of these themselves, where others may only borrow the answers."""
        if "report-waves" not in self.tables:
            return []
        return [wave for wave, asked in self.waves["wave", "asked"].rows() if set(asked) & set(fields)]

    @cached_property
    def only_region(self) -> str | None:
        """The region of a poll whose last wave has no other."""
        states = self.states["state"]
        return str(states[0]) if states.n_unique() == 1 else None

    def overall(self, table: str = "") -> pl.DataFrame | None:
        """A table about the whole that was polled: its one region, or else the nation. The main one by default."""
        if self.only_region is None:
            return self.tables.get(f"national-{table or 'national'}")
        rows = self.tables.get(f"forecast-{table or 'states'}")
        return None if rows is None else rows.filter(state=self.only_region)

    def latest(self, table: pl.DataFrame | None, method: str) -> pl.DataFrame | None:
        """A table's rows for the last wave and one method, if it has any."""
        rows = None if table is None else table.filter(wave=self.wave, method=method)
        return rows if rows is not None and rows.height else None

    @cached_property
    def lead(self) -> Row | None:
        """The headline's row. A poll of several regions that make no nation has none."""
        rows = self.overall()
        return None if rows is None else leading_rows(last_wave(rows)).row(0, named=True)

    @cached_property
    def lead_by_state(self) -> pl.DataFrame:
        return leading_rows(self.states)

    @cached_property
    def topline(self) -> Crosstabs | None:
        if "topline-topline" not in self.tables:
            return None
        prefix = "topline-"
        tables = {name.removeprefix(prefix): table for name, table in self._result.items() if name.startswith(prefix)}
        return Crosstabs(Result(tables, about={"topline": topline_details(self._result)._replace(poll=self.poll)}))
