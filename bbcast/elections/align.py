"""Rows by region label to arrays over a survey's options and regions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, first_true, ratio
from bbcast.elections.options import OTHER
from bbcast.elections.presets import Preset
from bbcast.elections.regions import Regions, is_nation, us_state
from bbcast.elections.sources import preset_population
from bbcast.elections.totals import in_votes, whole_of
from bbcast.errors import BbcastError, listed, quoted
from bbcast.io.lookup import Lookup
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.text import is_number, key
from bbcast.stats.nation import ENOUGH_COVERED, is_enough

NOT_A_STATE = Kind("row", "left out", "the region is not a US state", "Give a state's name or postal code")
ELSEWHERE, NATION = -1, -2


class Shares(NamedTuple):
    """Fractions over the poll's options, NaN where the table has no row."""

    states: Floats  # (option, state)
    nation: Floats  # (option,)
    lacks: tuple[str, ...] = ()  # polled options that the table doesn't have
    votes: Floats | None = None  # by state, if the table holds counts


def locate_rows(table: Lookup, regions: Regions, log: Log) -> Ints:
    """Each row's region, else NATION or ELSEWHERE."""
    labels = table.labels["state"]
    found: dict[str, int | None] = {}
    for row, label in enumerate(labels):
        if label in found:
            continue
        if not label or (regions.us and is_number(label)):
            cause = f"{quoted(label)} is a bare number" if label else "the region is blank"
            raise table.error(row, "state", cause, "Give the region's name, as the waves do")
        found[label] = NATION if is_nation(label) else regions.find(label)
    rows = np.array([ELSEWHERE if found[label] is None else found[label] for label in labels])
    if regions.us:
        strays = np.flatnonzero(rows == ELSEWHERE)
        log.add(Problem(NOT_A_STATE, table.name, "state", table.lines[strays], np.array(labels, object)[strays]))
    return rows


def report_misspelt(table: Lookup, rows: Ints, regions: Regions, polled: int, log: Log) -> None:
    """Rows for regions that nobody polled are normal, but not beside one of the first `polled` that has none."""
    if regions.us or regions.whole or (rows < 0).all():
        return
    if lacking := [regions.names[region] for region in sorted(set(range(polled)) - set(rows.tolist()))]:
        strays = np.flatnonzero((rows == ELSEWHERE) | (rows >= polled))
        reason = f"the region is not in the poll, and {listed(lacking, 3)} has no row"
        kind, labels = Kind("row", "not matched", reason, "Spell it as the waves do"), table.labels["state"]
        log.add(Problem(kind, table.name, "state", table.lines[strays], np.array(labels, object)[strays]))


def _identity(label: str) -> str:
    return "us" if is_nation(label) else key(us_state(label) or label)


class Aligner(NamedTuple):
    options: Sequence[str]
    regions: Regions
    polled: int  # how many of the regions, at their start, the waves brought
    adults: Lookup | None
    log: Log

    def amounts(self, table: Lookup | None) -> Floats | None:
        """A region without a row has 0."""
        if table is None:
            return None
        (values,) = table.numbers.values()
        return np.nan_to_num(self._by_region(values[None], self._rows(table)).ravel())

    def result(self, table: Lookup) -> Shares:
        """Votes or shares, rescaled to the options that the poll offers."""
        rows = self._rows(table)
        values = self._by_option(table)
        nation = self._national_row(table, rows, values)
        if np.isnan(nation).any():
            needs = (
                f"{ENOUGH_COVERED:.0%} of the population" if self.adults else "votes, a row for all, or --population"
            )
            self.log.note(f"{table.name} gives no national figure, which needs {needs}.")
        states = nation[:, None] if self.regions.whole else self._by_region(values, rows)
        lacks = tuple(option for option in self.options if option not in (*table.numbers, OTHER))
        votes = states.sum(0) if in_votes(values[:, rows != NATION]) else None
        return Shares(ratio(states, states.sum(0)), ratio(nation, nation.sum()), lacks, votes)

    def polls(self, table: Lookup) -> dict[str, Shares]:
        """As published. The undecided go to `other`, or else evenly to all, which keeps the margin too."""
        waves = np.array([key(label) for label in table.labels.get("wave", [""] * len(table.lines))])
        rows = self._rows(table, waves.tolist())
        values = self._by_option(table)
        values /= whole_of(values.sum(0))
        if (row := first_true(values.sum(0) > 1.2)) is not None:
            raise table.error(row, None, "the shares add up to over 120", "Give the poll average in percent")
        values[:, values.sum(0) == 0] = np.nan
        rest = 1 - values.sum(0)
        if OTHER in self.options:
            values[-1] = np.maximum(values[-1] + rest, 0)
        else:
            values += rest / len(values)
        by_wave = {}
        for wave in set(waves.tolist()):
            chosen = np.where(waves == wave, rows, ELSEWHERE)
            nation = self._by_region(values, np.where(chosen == NATION, 0, ELSEWHERE))[:, 0]
            by_wave[wave] = Shares(nation[:, None] if self.regions.whole else self._by_region(values, chosen), nation)
        return by_wave

    def _rows(self, table: Lookup, waves: list[str] | None = None) -> Ints:
        rows = locate_rows(table, self.regions, self.log)
        identities = [_identity(label) for label in table.labels["state"]]
        table.require_distinct(list(zip(identities, waves or identities, strict=True)), "state")
        if (rows != NATION).any() and not ((rows >= 0) & (rows < self.polled)).any() and not self.regions.whole:
            cure = f"Name them as the waves do: {listed(self.regions.names, 3)}"
            raise BbcastError("none of its regions is in the poll", cure, table.name)
        report_misspelt(table, rows, self.regions, self.polled, self.log)
        return rows

    def _by_option(self, table: Lookup) -> Floats:
        values = np.zeros((len(self.options), len(table.lines)))
        for option, column in table.numbers.items():
            if option in self.options or OTHER in self.options:
                values[self.options.index(option) if option in self.options else -1] += column
        return values

    def _by_region(self, values: Floats, rows: Ints) -> Floats:
        aligned = np.full((len(values), len(self.regions)), np.nan)
        aligned[:, rows[rows >= 0]] = values[:, rows >= 0]
        return aligned

    def _national_row(self, table: Lookup, rows: Ints, values: Floats) -> Floats:
        """The table's own, else the popular vote, else the population mean of its shares."""
        if (rows == NATION).any():
            return values[:, np.argmax(rows == NATION)]
        totals = values.sum(0)
        are_votes = in_votes(values)
        counts = (totals > 0) & ((rows >= 0) | (not self.regions.us))
        adults = self.adults
        states = sum(us_state(label) is not None for label in table.labels["state"])
        if adults is None and not are_votes and len(rows) > 1 and 2 * states > len(rows):
            adults = preset_population(Preset())
        if adults is None:
            known = are_votes or len(rows) == 1
            return values[:, counts].sum(1) if known else np.full(len(values), np.nan)
        people = dict(zip(map(_identity, adults.labels["state"]), adults.numbers["adults"], strict=True))
        people.pop("us", None)
        weights = counts * np.array([people.get(_identity(label), 0) for label in table.labels["state"]])
        if not is_enough(float(ratio(weights.sum(), sum(people.values()), 0))):
            return np.full(len(values), np.nan)
        return values @ (counts if are_votes else ratio(weights, totals, 0))
