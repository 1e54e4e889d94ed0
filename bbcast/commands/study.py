"""What every analysis starts from: the waves, the election and the settings."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Bools, Floats, Ints, group_sums
from bbcast.commands.details import Details, RowCount
from bbcast.commands.series import Series, series_of
from bbcast.elections.demographics import VARIABLES, Demographics
from bbcast.elections.election import Election, load_election
from bbcast.elections.presets import preset
from bbcast.elections.regions import Regions
from bbcast.elections.timing import Fieldwork
from bbcast.errors import BbcastError, UsageError, listed, quoted, wave_name
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs
from bbcast.io.text import key
from bbcast.methods import METHODS, RECOMMENDED
from bbcast.methods.core.dates import days_until
from bbcast.methods.core.poll import poll_of
from bbcast.methods.core.sample import Sample
from bbcast.outcomes.given import Given, find_given
from bbcast.result import Result
from bbcast.settings import Settings
from bbcast.survey.fields import fields_read_by
from bbcast.survey.layout import Layout, any_made_up
from bbcast.survey.poll import Poll
from bbcast.survey.read import Survey, read_survey
from bbcast.survey.wave import Wave
from bbcast.survey.windows import to_date

MAX_DRAWN_SHARES = 20_000_000

# The columns that each analysis reads besides the three questions.
FOR_FIT = fields_read_by("fit")
FOR_FORECASTS = fields_read_by("forecast")
FOR_HIDDEN_VOTERS = fields_read_by("hidden-voters")
FOR_REPRESENTATIVENESS = fields_read_by("representativeness")


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """One run's waves, with all that is needed to analyse them."""

    settings: Settings
    log: Log
    survey: Survey
    election: Election
    demographics: Demographics | None
    made_up: bool  # whether any file came from `simulate`
    poll: Poll  # what readers are told of it, and the options' names
    names_waves: bool  # false for a lone wave whose label is only its file's name
    given: Given | None
    since: str | None  # the label of the wave that --since names

    @property
    def waves(self) -> list[Wave]:
        return self.survey.waves

    @property
    def unplaced(self) -> Counter[str]:
        """The rows that belong to no wave, by reason."""
        return self.survey.unplaced

    @cached_property
    def series(self) -> Series:
        return series_of(self.waves, len(self.regions), self.survey.ordered)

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
        poll = poll_of(wave, len(self.regions), list(earlier))
        return Sample(wave, poll, self.election, self.settings, draws, days_until(wave, self.settings.forecast_day))

    def details(self) -> Details:
        settings, margin, votes = self.settings, self.election.margin, self.election.electoral_votes
        read = self.unplaced.total() + sum(wave.tally.rows for wave in self.waves)
        left_out = sum((wave.uncounted for wave in self.waves), self.unplaced)
        return Details(
            options=list(self.election.options),
            sides=margin.sides if margin else (),
            signs=margin.signs(self.election.options) if margin else None,
            election=self.election.name,
            region="state" if self.regions.us else "region",
            electoral_votes=None if votes is None else float(votes.sum()),
            level=settings.level,
            draws=settings.draws,
            seed=settings.seed,
            shared_error=settings.shared_error,
            state_error=settings.state_error,
            made_up=self.made_up,
            first_day=self.waves[-1].first_day,
            last_day=self.waves[-1].last_day,
            rows=RowCount(read, dict(left_out.most_common())),
            ordered=self.survey.ordered,
            polls=self.series.polls,
            poll=self.poll,
            names_waves=self.names_waves,
            election_day=settings.forecast_day,
            drift=settings.drift,
            since=self.since,
            given=self.given.named if self.given else {},
            parliament=self.election.parliament,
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
    for_topline: Collection[str] | None = None,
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
    layouts = [] if layouts is None else layouts
    survey = read_survey(inputs, settings, extras, levels, log, layouts, for_topline=for_topline)
    polled = len(survey.regions)
    election = load_election(settings, survey.options, survey.regions, log, _fieldwork(survey.waves))
    shares = len(survey.regions) * len(survey.options)
    _limit_draws(settings.draws, shares, f"Give --draws {MAX_DRAWN_SHARES // shares} or fewer")
    made_up = any_made_up(layouts)
    poll = survey.codebook.poll.with_headers(layouts)
    names_waves = len(survey.waves) > 1 or any(layout.parts("wave") for layout in layouts)
    given, since = find_given(settings, election), _find_since(settings.since, survey.waves)
    study = Study(settings, log, survey, election, demographics, made_up, poll, names_waves, given, since)
    if since and not study.series.since(since):
        raise BbcastError(f"--since is {quoted(since)}, and no wave follows it", "Give an earlier wave of a tracker")
    if settings.forecast_day:
        _check_election_day(settings.forecast_day, survey.waves)
    if election.polls and (without := [wave.label for wave in study.waves if not election.polls_for(wave.label)]):
        log.note(
            f"--polls has no rows for {wave_name(listed(without))}; its waves are {listed(sorted(election.polls))}."
        )
    if election.population is not None and not election.population[:polled].all():
        present = sum(group_sums(wave.region, len(survey.regions)) for wave in survey.waves) > 0
        if len(unknown := study.names[present & (election.population == 0)]):
            log.warn(f"Left out of national figures, having no population: {listed(unknown)}.")
    return study


def _fieldwork(waves: list[Wave]) -> list[Fieldwork]:
    """Of the waves that have dates."""
    dated = []
    for wave in waves:
        if last_day := wave.last_day:
            median_day = to_date(wave.frame.select(pl.median("date")).item())
            dated.append(Fieldwork(wave.label, wave.files, median_day, last_day))
    return dated


def _find_since(name: str | None, waves: list[Wave]) -> str | None:
    if name is None:
        return None
    labels = [wave.label for wave in waves]
    found = [label for label in labels if key(label) == key(name)]
    if not found:
        raise BbcastError(f"--since names {quoted(name)}, which is no wave", f"Choose from {listed(labels, 12)}")
    return name if name in found else found[0]


def _check_election_day(day: date, waves: list[Wave]) -> None:
    for wave in waves:
        if wave.last_day is None:
            cause = f"--election-day needs the dates of the interviews, and {wave_name(wave.label)} has none"
            raise BbcastError(cause, "Add a date column, or name it in a codebook", wave.files)
    last_day = max(wave.last_day for wave in waves if wave.last_day)
    if day < last_day:
        cause = f"--election-day is {day}, before the last interview on {last_day}"
        raise BbcastError(cause, "Give that day or a later one")


def _limit_draws(draws: int, shares: int, cure: str) -> None:
    if draws * shares > MAX_DRAWN_SHARES:
        limit = f"{MAX_DRAWN_SHARES / 1e6:g} million"
        raise BbcastError(f"with {draws:,} draws, draws × regions × options is over the limit of {limit}", cure)
