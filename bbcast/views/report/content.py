"""The report's tables, and the choices that its sections share: which forecast leads, and in what colours."""

from functools import cached_property

import polars as pl

from bbcast.commands.details import details_of
from bbcast.elections.presets import bundled
from bbcast.result import Result
from bbcast.views import words
from bbcast.views.report.palette import METHOD_STYLES, option_colours
from bbcast.views.rows import last_wave, leading_rows
from bbcast.views.words import Row

_NAMES = {"dem": "Dem", "rep": "Rep", "other": "Other"}


def option_name(option: str) -> str:
    return _NAMES.get(option, option)


def with_option_names(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("option").replace(_NAMES))


def with_leader_names(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("leader").replace(_NAMES))


def method_name(method: str) -> str:
    return METHOD_STYLES[method].label


class Content:
    def __init__(self, result: Result) -> None:
        self.tables = {name: table for name, table in result.items() if table.height}
        details = details_of(result)
        sides = details.sides
        self.details = details._replace(sides=tuple(map(option_name, sides)))
        colours = option_colours([*sides, *details.options])
        self.colours = {option_name(option): colour for option, colour in colours.items()}
        self.states = last_wave(result["forecast-states"])
        self.wave: str = self.states["wave"][0]
        self.region: str = details.region

    @property
    def sides(self) -> tuple[str, ...]:
        """Empty where there is no margin."""
        return self.details.sides

    @property
    def margin_axis(self) -> str:
        return f"Margin in points, {words.margin_name(self.details)}"

    @property
    def interval(self) -> str:
        return f"{self.details.level:g}% interval"

    def region_name(self, label: str) -> str:
        return next(
            (row["name"] for row in bundled("states") if self.region == "state" and row["state"] == label), label
        )

    def leader_colour(self, margin: float) -> str:
        return self.colours[self.details.side_ahead(margin)]

    @cached_property
    def only_region(self) -> str | None:
        """The region of a poll that has no other."""
        states = self.tables["forecast-states"]["state"]
        return str(states[0]) if states.n_unique() == 1 else None

    def overall(self, table: str = "") -> pl.DataFrame | None:
        """A table about the whole that was polled: its one region, or else the nation. The main one by default."""
        command, main = ("forecast", "states") if self.only_region else ("national", "national")
        return self.tables.get(f"{command}-{table or main}")

    @cached_property
    def lead(self) -> Row | None:
        """The headline's row. A poll of several regions that make no nation has none."""
        rows = self.overall()
        return None if rows is None else with_leader_names(leading_rows(last_wave(rows))).row(0, named=True)

    @cached_property
    def lead_by_state(self) -> pl.DataFrame:
        return with_leader_names(leading_rows(self.states))
