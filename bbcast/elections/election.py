"""An election's tables, lined up with a survey's regions and options."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bbcast.arrays import Bools, Floats, Ints
from bbcast.elections import sources
from bbcast.elections.align import Aligner, Shares
from bbcast.elections.contenders import Contenders
from bbcast.elections.demographics import Demographics
from bbcast.elections.options import OTHER, Margin, find_margin
from bbcast.elections.params import frozen_slopes
from bbcast.elections.parliament import Parliament, parliament_of, seats_table
from bbcast.elections.presets import Preset, aliases, is_presidential, past_aliases, preset
from bbcast.elections.regions import MAX_REGIONS, Regions, is_nation, too_many_regions
from bbcast.elections.timing import Fieldwork, check_dates, is_own_year
from bbcast.elections.totals import refuse_unnamed_mean
from bbcast.errors import BbcastError
from bbcast.io.lookup import Lookup
from bbcast.io.problems import Log
from bbcast.io.text import key, natural
from bbcast.settings import Settings
from bbcast.settings.options import Input
from bbcast.stats.fit import Slopes
from bbcast.stats.nation import is_enough


@dataclass(frozen=True, eq=False, repr=False)
class Election:
    """Arrays end in the region. A table that the run lacks is None."""

    options: Sequence[str]
    regions: Regions
    margin: Margin | None
    population: Floats | None
    electoral_votes: Floats | None
    results: Shares | None
    baseline: Shares | None
    polls: dict[str, Shares]  # by the key of a wave's label; "" serves any wave
    earlier_slopes: Slopes | None  # from --params
    us_adults: Floats | None  # of US states, whatever --population says
    traits: Floats  # (demographic level, region): its share less the nation's; no rows without a baseline
    presidential: bool  # a US presidential preset
    parliament: Parliament | None
    name: str | None  # the preset's, unless it only lends its defaults to another year
    last_margin: float  # dem less rep in the nation, at a presidential preset's baseline; 0 if unknown

    @cached_property
    def contenders(self) -> Contenders:
        return Contenders(self.options, self.margin)

    @cached_property
    def names(self) -> np.typing.NDArray[Any]:
        """The regions' names, as an array."""
        return np.array(self.regions.names, object)

    @cached_property
    def _order(self) -> Ints:
        return np.array(sorted(range(len(self.regions)), key=lambda region: natural(self.regions.names[region])))

    @property
    def sorted_names(self) -> list[str]:
        return list(self.names[self._order])

    def in_order(self, shown: Bools) -> Ints:
        """The indices of these regions, sorted by name."""
        return self._order[shown[self._order]]

    def covers_us(self, people: Floats) -> bool:
        """Whether the regions that have people are US states that hold 80% of its adults."""
        return self.us_adults is not None and is_enough(float(np.average(people > 0, weights=self.us_adults)))

    def polls_for(self, wave: str) -> Shares | None:
        return self.polls.get(key(wave), self.polls.get(""))

    def margin_of(self, shares: Floats) -> Floats:
        """Over the first axis, rounded so that a tie is exactly 0. NaN where there is no margin."""
        signs = self.margin.signs(self.options) if self.margin else np.full(len(self.options), np.nan)
        return np.asarray(np.round(np.einsum("k,k...->...", signs, shares), 12))


def load_election(
    settings: Settings, options: Sequence[str], regions: Regions, log: Log, fieldwork: Sequence[Fieldwork] | None = None
) -> Election:
    """The preset's tables, or the user's in their place. `regions` gains those that only the tables have.

    `fieldwork` has the waves that have dates. Without it, the poll is taken to be of the preset's year.
    """
    chosen = preset(settings.election)
    names, past_names = aliases(settings.election), past_aliases(settings.election)
    margin = find_margin(settings.margin, options, names)

    def votes(given: "Input | None", flag: str, table: str, selector: str | None) -> Lookup | None:
        if given is not None:
            return sources.votes(given, flag, options, past_names if flag == "--baseline" else names, regions, log)
        if selector and not {"dem", "rep"} <= set(options):
            cause = f"{settings.election} is between dem and rep, but the poll's options are {', '.join(options)}"
            raise BbcastError(cause, "Rename the options, in the file or with a codebook")
        columns = ["dem", "rep"] if table == "polls" else ["dem", "rep", OTHER]
        return sources.preset_rows(table, selector, ["state"], columns) if selector else None

    baseline = votes(settings.baseline, "--baseline", "results", chosen.baseline)
    name = settings.election
    own_baseline = None if settings.baseline is None else baseline
    if name and fieldwork is not None and not _is_of_its_year(name, own_baseline, fieldwork, log):
        log.note(
            f"The poll is of another year than {name}, which gives only its defaults and population. "
            "For the rest, give --results, --polls and --electoral-votes."
        )
        name, chosen = None, chosen._replace(results=None, polls=None, electoral_votes=None)

    adults = college = None
    if settings.population is not None:
        adults = sources.amounts(settings.population, "--population", "adults", regions, log)
    elif regions.us or settings.election:
        adults = sources.preset_population(chosen)
    if settings.electoral_votes is not None:
        college = sources.amounts(settings.electoral_votes, "--electoral-votes", "votes", regions, log)
    elif chosen.electoral_votes:
        college = sources.preset_rows("electoral_votes", chosen.electoral_votes, ["state"], ["votes"])
    seats = seats_table(settings, regions, log)
    results = votes(settings.results, "--results", "results", chosen.results)
    polls = votes(settings.polls, "--polls", "polls", chosen.polls)
    for table in filter(None, [results, polls]):
        for option in (*margin.first, *margin.second) if margin else ():
            if option not in table.numbers and not (table is polls and option == OTHER):  # that is the remainder
                cause = f"there is no column {option}, which the margin needs"
                raise BbcastError(cause, "Add it, or set --margin", table.name)

    polled = len(regions)
    if not regions.us and not regions.whole:
        if baseline and not adults:
            refuse_unnamed_mean(baseline, regions)
        for table in filter(None, [adults, college, seats, None if adults else baseline]):
            regions.extend(label for label in table.labels["state"] if label and not is_nation(label))
            if len(regions) > MAX_REGIONS:
                raise too_many_regions(table.name)
    align = Aligner(options, regions, polled, adults, log)
    if (settings.election or baseline) and regions.whole:
        log.note("Without a state column, this is read as a national poll. For one state's, give --state.")
    last = align.result(baseline) if baseline else None
    return Election(
        options,
        regions,
        margin,
        None if regions.whole else align.amounts(adults),
        None if regions.whole else align.amounts(college),
        align.result(results) if results else None,
        last,
        align.polls(polls) if polls else {},
        None if settings.params is None else frozen_slopes(settings.params, regions, log),
        align.amounts(sources.preset_population(chosen)) if regions.us else None,
        _traits(settings, regions, log) if baseline else np.zeros((0, len(regions))),
        is_presidential(settings.election),
        parliament_of(settings, align.amounts(seats), options, names),
        name,
        _last_margin(last, preset(name), align) if last and is_presidential(settings.election) else 0,
    )


def _is_of_its_year(election: str, own_baseline: Lookup | None, fieldwork: Sequence[Fieldwork], log: Log) -> bool:
    """A presidential preset whose baseline the user replaced may serve another year."""
    if own_baseline is None or not is_presidential(election):
        return check_dates(election, fieldwork, log)
    if fieldwork:
        return check_dates(election, fieldwork, log, any_year=True)
    return is_own_year(election, own_baseline, log)


def _last_margin(baseline: Shares, chosen: Preset, align: Aligner) -> float:
    """The national margin of the baseline, or of the preset's where it has only some states."""
    nation = baseline.nation
    if np.isnan(nation).any():
        if not chosen.baseline:
            align.log.warn("No national swing is expected before the poll, as --baseline has no row for US.")
            return 0
        nation = align.result(sources.preset_rows("results", chosen.baseline, ["state"], ["dem", "rep", OTHER])).nation
    shares = dict(zip(align.options, nation, strict=True))
    return float(shares.get("dem", 0) - shares.get("rep", 0))


def _traits(settings: Settings, regions: Regions, log: Log) -> Floats:
    """The bundled demographics serve US states only."""
    if regions.whole or (settings.demographics is None and not regions.us):
        return np.zeros((0, len(regions)))
    return Demographics.load(settings.demographics, log).traits(regions, log)
