"""What every analysis starts from: the waves, the election and the settings."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Bools, Floats, Ints, group_sums
from bbcast.commands.details import Details
from bbcast.elections.demographics import VARIABLES, Demographics
from bbcast.elections.election import Election, load_election
from bbcast.elections.presets import preset
from bbcast.elections.regions import Regions
from bbcast.errors import BbcastError, UsageError, listed, quoted
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs
from bbcast.methods import METHODS, RECOMMENDED
from bbcast.methods.core.poll import poll_of
from bbcast.methods.core.sample import Sample
from bbcast.result import Result
from bbcast.settings import Settings
from bbcast.survey.fields import CIRCLES, REASONS
from bbcast.survey.layout import Layout
from bbcast.survey.read import read_survey
from bbcast.survey.wave import Wave

MAX_DRAWN_SHARES = 20_000_000

# The columns that each analysis reads besides the three questions.
FOR_FIT = ("contacts",)
FOR_FORECASTS = ("weight", "past_vote")
FOR_HIDDEN_VOTERS = ("weight", *REASONS)
FOR_REPRESENTATIVENESS = ("weight", *CIRCLES, *VARIABLES)


@dataclass(frozen=True)
class Study:
    settings: Settings
    log: Log
    waves: list[Wave]
    election: Election
    demographics: Demographics | None

    @property
    def regions(self) -> Regions:
        return self.election.regions

    @property
    def names(self) -> np.typing.NDArray[Any]:
        """The regions' names, as an array."""
        return self.election.names

    def in_order(self, shown: Bools) -> Ints:
        """The indices of these regions, sorted by name."""
        return self.election.in_order(shown)

    def each_wave(self, doing: str) -> Iterator[Wave]:
        for number, wave in enumerate(self.waves, 1):
            progress.now(f"{doing} wave {number} of {len(self.waves)}")
            yield wave

    def population(self, wave: Wave) -> Floats:
        """With none known, a region counts by the sum of its survey weights."""
        if self.election.population is None:
            return group_sums(wave.region, len(self.regions), wave.weight)
        return self.election.population

    def sample(self, wave: Wave, draws: bool = False) -> Sample:
        """A wave as the methods see it, ready for resampling if `draws`."""
        earlier = takewhile(lambda each: each is not wave, self.waves)
        return Sample(wave, poll_of(wave, len(self.regions), list(earlier)), self.election, self.settings, draws)

    def details(self) -> Details:
        settings, margin, votes = self.settings, self.election.margin, self.election.electoral_votes
        return Details(
            options=list(self.election.options),
            sides=margin.sides if margin else (),
            election=settings.election,
            region="state" if self.regions.us else "region",
            electoral_votes=None if votes is None else float(votes.sum()),
            level=settings.level,
            draws=settings.draws,
            seed=settings.seed,
            shared_error=settings.shared_error,
            state_error=settings.state_error,
        )

    def result(
        self, tables: dict[str, pl.DataFrame], missing: dict[str, str], details: Details | None = None
    ) -> Result:
        return Result(tables, self.log.messages(), missing, {"details": details or self.details()})


def open_study(
    inputs: Inputs,
    settings: Settings,
    extras: Collection[str],
    log: Log | None = None,
    layouts: list[Layout] | None = None,
) -> Study:
    """The waves, read with the `extras` fields, and their election.

    `layouts` gains how each file was understood, even if reading then fails.
    """
    known = [RECOMMENDED, *METHODS]
    if unknown_methods := sorted(settings.methods.difference(known)):
        raise UsageError(f"--method has no {quoted(unknown_methods[0])}", f"Choose from {listed(known, len(known))}")
    log = log or Log(settings.strict, spare=FOR_FIT)
    if settings.baseline is None and preset(settings.election).baseline is None:
        extras = set(extras) - {"past_vote"}
    _limit_draws(settings.draws, 2, "Give fewer --draws; 1000 is enough for most uses")  # whatever the files hold
    demographics = Demographics.load(settings.demographics, log) if "age" in extras else None
    levels = {variable: demographics.levels(variable) for variable in VARIABLES} if demographics else {}
    survey = read_survey(inputs, settings, extras, levels, log, [] if layouts is None else layouts)
    polled = len(survey.regions)
    election = load_election(settings, survey.options, survey.regions, log)
    shares = len(survey.regions) * len(survey.options)
    _limit_draws(settings.draws, shares, f"Give --draws {MAX_DRAWN_SHARES // shares} or fewer")
    study = Study(settings, log, survey.waves, election, demographics)
    if election.polls and (without := [wave.label for wave in study.waves if not election.polls_for(wave.label)]):
        log.note(f"--polls has no rows for wave {listed(without)}; its waves are {listed(sorted(election.polls))}.")
    if election.population is not None and not election.population[:polled].all():
        present = sum(group_sums(wave.region, len(survey.regions)) for wave in survey.waves) > 0
        if len(unknown := study.names[present & (election.population == 0)]):
            log.warn(f"Left out of national figures, having no population: {listed(unknown)}.")
    return study


def _limit_draws(draws: int, shares: int, cure: str) -> None:
    if draws * shares > MAX_DRAWN_SHARES:
        limit = f"{MAX_DRAWN_SHARES / 1e6:g} million"
        raise BbcastError(f"with {draws:,} draws, draws × regions × options is over the limit of {limit}", cure)
