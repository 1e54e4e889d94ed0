"""The targets of `weight --on`: the census shares, the population and the previous result of the poll's area."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from bbcast.arrays import Floats, Ints, first_true, ratio
from bbcast.commands.targets import Variable
from bbcast.elections.demographics import Demographics
from bbcast.elections.election import load_election
from bbcast.elections.options import OTHER, in_order, is_no_vote, option_name
from bbcast.elections.presets import past_aliases, preset
from bbcast.errors import BbcastError, UsageError, listed, quoted
from bbcast.io.labels import distinct
from bbcast.io.problems import Log
from bbcast.settings import Settings
from bbcast.settings.weight import WeightSettings
from bbcast.stats.nation import is_enough
from bbcast.survey.codebook import Codebook
from bbcast.survey.levels import DID_NOT_VOTE, settle_level, settle_past_vote
from bbcast.survey.places import NO_REGION, add_regions
from bbcast.survey.respondents import Respondents

_ONE_REGION = 0.9  # of a wave's rows. A few people from California must not set the targets for a poll of Vermont
_MERGING = "Leave the variable out of --on, or merge levels in a --targets file"


def census_variables(respondents: Respondents, book: Codebook, settings: WeightSettings, log: Log) -> list[Variable]:
    """The variables of --on. The respondents must have been read with those fields, and with `state`."""
    file = respondents.files[0].layout.file
    for name in settings.variables:
        if name in respondents:
            continue
        if name in book.ignore:  # as a draft has it where the answers fit no census level
            cure = f"If its answers fit the census levels, take it out of ignore and map them. {_own_shares(name)}"
            raise BbcastError(f"the codebook lists {name} under ignore", cure, file)
        cure = f'Name its column in a codebook (--map), as in {name} = "Q7". bbcast codebook drafts one'
        raise BbcastError(f"there is no column {name}", cure, file)
    targets = _AreaTargets(respondents, settings, log)
    return [targets.variable(name) for name in settings.variables]


def _own_shares(name: str) -> str:
    """The cure for answers that cut across the census levels."""
    level = "25-44" if name == "age" else "LEVEL"
    return (
        f"If not, leave {name} out of --on and give each answer's share of the population with --targets, "
        f"in a file with the header variable,level,share and rows such as {name},{level},30"
    )


class _AreaTargets:
    """A wave's area is its one region, the nation if its regions hold most of it, or else those regions together."""

    def __init__(self, respondents: Respondents, settings: WeightSettings, log: Log) -> None:
        self._respondents = respondents
        self._settings = settings
        self._log = log
        self._file = respondents.files[0].layout.file
        self._options = self._past_options() if "past_vote" in settings.variables else ["dem", "rep"]
        baseline = settings.baseline if "past_vote" in settings.variables else None
        tables = Settings.taken_from(settings, baseline=baseline, demographics=None)
        self._regions = add_regions(respondents, respondents.kept, tables)
        self._region: Ints = respondents.frame["region"].to_numpy()
        self._election = load_election(tables, self._options, self._regions, log)
        self._demographics = Demographics.load(settings.demographics, log)

    def variable(self, name: str) -> Variable:
        if name == "state":
            return self._state()
        if name == "past_vote":
            return self._past_vote()
        return self._demographic(name)

    def _demographic(self, name: str) -> Variable:
        is_bundled = self._settings.demographics is None
        if is_bundled and not (self._regions.us or self._regions.whole):
            cause = f"the bundled shares are of the US, but the poll is of {listed(self._regions.names, 3)}"
            cure = "Give its shares with --demographics or --targets, or if those are US states, map them in a codebook"
            raise BbcastError(cause, cure, self._file)
        levels = self._demographics.levels(name)
        settle_level(self._respondents, name, levels)
        by_region, nation = self._demographics.shares(name, self._regions, self._log)
        source = "the 2018 US census shares of all adults" if is_bundled else "the shares of --demographics"

        def shares(rows: Ints) -> Floats:
            return self._of_area(name, by_region, nation, rows, source)

        return self._variable(name, levels, self._codes(name, levels, levels), shares)

    def _past_options(self) -> list[str]:
        """The options that past_vote is raked on: those that people recall, which the previous result must have."""
        settings = self._settings
        if settings.baseline is None and preset(settings.election).baseline is None:
            cure = "Give --election with the presidential election that was polled, or --baseline FILE"
            raise UsageError("past_vote needs the previous result", cure)
        names = past_aliases(settings.election)
        recalled = {option_name(label, names) for label in distinct(self._respondents.frame["past_vote"])}
        if all(map(is_no_vote, recalled)):
            raise BbcastError("nobody recalls a vote under past_vote", "Leave it out of --on", self._file)
        if settings.baseline is None:
            return in_order({"dem", "rep"} | (recalled & {OTHER}))
        return in_order(option for option in recalled if not is_no_vote(option))

    def _past_vote(self) -> Variable:
        """Those who did not vote count as blank, so that the result holds among the voters."""
        baseline, options = self._election.baseline, self._options
        assert baseline is not None
        settle_past_vote(self._respondents, options, past_aliases(self._settings.election))
        codes = self._codes("past_vote", options, [*in_order([*options, OTHER]), DID_NOT_VOTE])

        def shares(rows: Ints) -> Floats:
            result = self._of_area("past_vote", baseline.states, baseline.nation, rows, "the previous result")
            recalled = np.bincount(codes[rows], minlength=len(options) + 1)[:-1]
            lacking = first_true((recalled > 0) & (result == 0))
            if lacking is not None:  # raking would give these people no weight at all
                cause = f"past_vote {quoted(options[lacking])} has no votes in the previous result"
                raise BbcastError(cause, "Add them, or map the answer to other or missing in a codebook", self._file)
            # This wave may lack an option that others have. A preset's two parties must be there, or it is miscoded.
            is_other = np.array(options) == OTHER
            is_kept = (recalled > 0) | (~is_other & (self._settings.baseline is None))
            result = (result + is_other * result[~is_kept].sum()) * is_kept
            return ratio(result, result.sum())

        return self._variable("past_vote", options, codes, shares)

    def _state(self) -> Variable:
        population = self._election.population
        if population is None:
            raise BbcastError("the regions' populations are unknown", "Give them with --population", self._file)
        regions = len(self._regions)

        def shares(rows: Ints) -> Floats:
            polled = self._people(rows) > 0
            lacking = first_true(polled & (population == 0))
            if lacking is not None:
                cause = f"{self._regions.names[lacking]} has no population"
                raise BbcastError(cause, "Give it a row in --population", self._file)
            return ratio(population * polled, population[polled].sum())

        codes = np.where(self._region == NO_REGION, regions, self._region)
        return self._variable("state", self._regions.names, codes, shares)

    def _variable(self, name: str, levels: Sequence[str], codes: Ints, shares: Callable[[Ints], Floats]) -> Variable:
        return Variable(name, levels, codes, shares, [self._file] * len(levels), _MERGING)

    def _codes(self, name: str, levels: Sequence[str], allowed: Sequence[str]) -> Ints:
        """Each respondent's position among the levels of a settled field. Refuses a cell that names none."""
        for problem in self._respondents.problems(name, self._respondents.kept):
            cure = f"In a codebook (--map), map it to one of {listed(allowed)} with values, or list it under missing"
            if name == "age":
                cure = (
                    f"The targets are for {listed(allowed)}. If each of the poll's bands lies within one of those, "
                    f"map them with values in a codebook (--map), and list refusals under missing. {_own_shares(name)}"
                )
            raise BbcastError(f"the answer{problem.example} has no target for {name}", cure, problem.where)
        codes = self._respondents.frame[name].to_physical().cast(pl.Int32)
        return codes.fill_null(len(levels)).clip(0, len(levels)).to_numpy()

    def _people(self, rows: Ints) -> Ints:
        """How many of these rows each region has."""
        people = np.bincount(self._region[rows] + 1, minlength=len(self._regions) + 1)[1:]
        if not people.any():
            cure = "Give each row's state by name or postal code, or the poll's with --state"
            raise BbcastError("nobody in the wave has a known region", cure, self._file)
        return people

    def _of_area(self, name: str, by_region: Floats, nation: Floats, rows: Ints, source: str) -> Floats:
        """The shares of the area that these rows come from."""
        area, shares = self._area(by_region, nation, self._people(rows))
        if np.isnan(shares).any():
            cure = "Add its rows"
            if area == "the nation" and self._election.population is None:
                cure += ", or give --population to add up the regions' shares"
            raise BbcastError(f"there is no {name} for {area} in {source}", cure, self._file)
        self._log.note(f"Raked to {source}, for {area}.")
        return shares

    def _area(self, by_region: Floats, nation: Floats, people: Ints) -> tuple[str, Floats]:
        """The area's name, and its shares: NaN if the table lacks any part of it."""
        population = self._election.population
        if self._regions.whole:
            return "the nation", nation
        if people.max() >= _ONE_REGION * people.sum():
            largest = int(people.argmax())
            return self._regions.names[largest], by_region[:, largest]
        if population is None:
            return "the nation", nation
        polled = np.flatnonzero(people)
        if is_enough(population[polled].sum() / population.sum()) and not np.isnan(nation).any():
            return "the nation", nation
        names = listed([self._regions.names[region] for region in polled], 4)
        return f"{names} together", ratio(by_region[:, polled] @ population[polled], population[polled].sum())
