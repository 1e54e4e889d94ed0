"""What the views of a poll need to know besides its tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import polars as pl

from bbcast.arrays import Floats
from bbcast.elections.options import OTHER
from bbcast.elections.parliament import Parliament
from bbcast.elections.presets import state_names
from bbcast.methods.core.swing import Swing
from bbcast.result import Result
from bbcast.survey.poll import Poll


class Provenance(NamedTuple):
    """Where a report's figures come from. It holds no folder names and no cells, as the page gets passed around."""

    files: Sequence[str] = ()
    remarks: Sequence[str] = ()


class RowCount(NamedTuple):
    read: int
    left_out: Mapping[str, int]  # by reason

    @property
    def used(self) -> int:
        return self.read - sum(self.left_out.values())


class WaveFacts(NamedTuple):
    covers_nation: bool
    effective_n: Mapping[str, float]  # by method, of all its states together
    kept_draws: Mapping[str, int]  # by method: those in which --given holds


class Details(NamedTuple):
    options: Sequence[str]
    sides: tuple[str, ...]  # the margin is the first minus the second; empty without a margin
    signs: Floats | None  # each option's in the margin
    election: str | None
    region: str  # the word for one: state or region
    electoral_votes: float | None  # in all
    level: float
    draws: int
    seed: int
    shared_error: float
    state_error: float
    made_up: bool
    first_day: date | None  # of the last wave's interviews
    last_day: date | None
    rows: RowCount
    ordered: bool  # whether anything settles the order of the waves
    polls: list[list[str]]  # the waves of each separate poll, ending in its latest
    poll: Poll  # what the codebook tells readers
    names_waves: bool  # false for a lone wave whose label is only its file's name
    election_day: date | None  # the day that is forecast, if that is not today
    drift: float
    since: str | None  # the wave that moves are measured from, if not the one before
    given: Mapping[str, str]  # the winner of each state in --given
    parliament: Parliament | None
    swings: Mapping[str, Swing] = {}  # by wave
    college_draws: Mapping[str, Mapping[str, Floats]] = {}  # by latest wave and method, each (table's row, draw)
    latest: Mapping[str, WaveFacts] = {}  # by each poll's latest wave
    asked_differently: Collection[tuple[str, str]] = ()  # earlier and later waves, compared on what both asked
    since_first: pl.DataFrame | None = None  # like the change table: each poll's latest wave against its first
    provenance: Provenance = Provenance()

    @property
    def is_election(self) -> bool:
        """False for a yes-or-no question, which may be no vote at all."""
        return set(self.parties) != {"yes", "no"}

    @property
    def parties(self) -> list[str]:
        """The options without `other`."""
        return [option for option in self.options if option != OTHER]

    @property
    def seats(self) -> int | None:
        """In all."""
        return self.parliament.seats if self.parliament else None

    def name(self, option: str) -> str:
        """What readers see for an option or a bloc."""
        return self.poll.name(option)

    def place(self, state: str) -> str:
        """A US state's full name, or another region's as it is."""
        return state_names().get(state, state) if self.region == "state" else state

    def side_ahead(self, margin: float) -> str:
        """The side that a margin, or a move in it, favours."""
        return self.sides[0] if margin >= 0 else self.sides[1]


def details_of(result: Result) -> Details:
    """The details that come with any poll command's result."""
    details: Details = result.about["details"]
    return details


def each_poll(result: Result) -> list[Result]:
    """The result cut down to the waves of each separate poll. Usually that is just the result."""
    polls = details_of(result).polls
    if len(polls) == 1:
        return [result]
    return [
        replace(result, tables={name: _of_waves(table, waves) for name, table in result.items()}) for waves in polls
    ]


def _of_waves(table: pl.DataFrame, waves: list[str]) -> pl.DataFrame:
    """A table without a wave column is over all waves, so it is of no one poll."""
    return table.filter(pl.col("wave").is_in(waves)) if "wave" in table.columns else table.clear()
