"""An election's tables, from the user's files or the preset, as rows by region label."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from bbcast.elections.options import OTHER, is_no_vote, option_name
from bbcast.elections.presets import Preset, bundled
from bbcast.elections.regions import Regions
from bbcast.elections.totals import whole_of, with_totals_marked
from bbcast.errors import BbcastError, listed
from bbcast.io.lookup import Lookup, locate, open_lookup, read_columns
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.table import Table
from bbcast.settings.options import Input

_NO_VOTES = Kind("cell", "filled in", "a blank beside other options' votes counts as 0", level="note")

_FOR_NOBODY = {"invalid", "blank", "rejected", "spoilt", "spoiled", "void", "informal", "abstention", "abstentions"}
# Words that mark a column beside the votes as no option.
_BOOKKEEPING = {
    *("total", "totals", "sum", "valid", "turnout", "registered", "electorate", "population"),
    *("adults", "year", "election", "date", "fips", "id", "code", "name", "margin", "ev", "votes", "n", "pct"),
    *("wave", "electoral", "electors", "college", "seats", "majority", "swing"),
    *("ballots", "eligible"),
    *_FOR_NOBODY,
}
_UNITS = re.compile(r"_(votes?|shares?|pct|percent|%|\(%\))$")
_MOST_OF_THE_VOTE = 0.8  # shares that add up to less may be of the electorate
_ALL_BUT_ROUNDING = 0.995
_MOST_IN_PERCENT = 103  # with rounding. A larger row shows that the table has counts


def preset_rows(table: str, selector: str | None, labels: Sequence[str], numbers: Sequence[str]) -> Lookup:
    """The rows of a bundled table whose first column equals `selector`; all of them for None."""
    rows = bundled(table)
    if selector is not None:
        first_column = next(iter(rows[0]))
        rows = [row for row in rows if row[first_column] == selector]
    return Lookup(
        f"the bundled {table} table",
        np.zeros(len(rows), int),
        {name: [row[name] for row in rows] for name in labels},
        {name: np.array([float(row[name]) for row in rows]) for name in numbers},
    )


def preset_population(chosen: Preset) -> Lookup:
    """The adults of each US state, or for an early election its votes in the one before."""
    if chosen.population:
        return preset_rows("population", chosen.population, ["state"], ["adults"])
    votes = preset_rows("results", chosen.baseline, ["state"], ["dem", "rep", OTHER])
    return votes._replace(numbers={"adults": np.sum(list(votes.numbers.values()), axis=0)})


def amounts(given: Input, flag: str, column: str, regions: Regions, log: Log) -> Lookup:
    """A user's population or electoral votes: one number a region."""
    opened, layout = open_lookup(given, flag, ["state", column], log), f"{flag} takes the columns state, {column}"
    numbers = locate(opened, [column], layout)
    lookup = read_columns(opened, _region_column(opened, numbers.values(), layout), numbers)
    if not lookup.require(column).any():
        raise lookup.error(0, column, "every row is 0", "Give a number for each region")
    return with_totals_marked(lookup, regions, log)


def _region_column(table: Table, numbers: Collection[int], layout: str) -> dict[str, int]:
    """`state`, or else the first column, which an official table names in its own way."""
    if table.find("state") is None and 0 not in numbers and table.find("wave") != 0:
        return {"state": 0}
    return locate(table, ["state"], layout)


def votes(
    given: Input, flag: str, options: Sequence[str], aliases: Mapping[str, str], regions: Regions, log: Log
) -> Lookup:
    """A user's results, baseline or polls: a number column per option, under the option's own name."""

    def option_of(name: str) -> str:
        whole = option_name(name, aliases)
        return whole if whole in options else option_name(_UNITS.sub("", whole), aliases)

    table = open_lookup(given, flag, ["state", *options], log, option_of)
    layout = f"{flag} takes the columns state, {listed(options)}"
    names = dict(enumerate(map(option_of, table.header)))
    labels = _region_column(table, [position for position in names if names[position] in options], layout)
    if flag == "--polls" and (wave := table.find("wave")) is not None:
        labels["wave"] = wave
    columns: dict[str, int] = {}
    others = {position: name for position, name in names.items() if name and position not in labels.values()}
    for position, option in others.items():
        is_votes = _BOOKKEEPING.isdisjoint(option.split("_")) and not is_no_vote(option)
        is_party = option in options or (OTHER in options and is_votes)
        if is_party and columns.setdefault(option, position) != position:
            raise table.named_twice(columns[option], position)
    if not (set(columns) & set(options)) - {OTHER}:
        raise BbcastError("no column names an option of the poll", layout, table.where())
    lookup = read_columns(table, labels, columns, set(columns) - set(options))
    if unread := [table.header[position] for position, option in others.items() if option not in lookup.numbers]:
        log.note(f"Not read from {table.name}, being no option of the poll: {listed(unread)}.")
    _fill_blanks(lookup, log)
    polled = sum(values.sum() for option, values in lookup.numbers.items() if option in options)
    for option in [option for option in lookup.numbers if option not in options]:
        if lookup.numbers[option].sum() > polled / 2:
            cause = "this is no option of the poll, and too large to count as other"
            raise BbcastError(cause, "Name it as the poll does, or delete it", table.where(option))
        log.note(f"The poll has no option {option}, so that column of {table.name} counts as other.")
    if flag == "--polls":
        return lookup
    explains_the_rest = any(is_no_vote(name) or _FOR_NOBODY & set(name.split("_")) for name in others.values())
    if OTHER in options and OTHER not in lookup.numbers and not explains_the_rest:
        _add_the_rest(lookup, log)
    return with_totals_marked(lookup, regions, log)


def _add_the_rest(lookup: Lookup, log: Log) -> None:
    """A table of shares often has only the main parties. What they leave is `other`."""
    totals = np.sum(list(lookup.numbers.values()), axis=0)
    if totals.max(initial=0) > _MOST_IN_PERCENT or not totals.any():
        return
    whole = whole_of(totals)
    usual = np.median(totals[totals > 0]) / whole
    if usual < _MOST_OF_THE_VOTE:
        log.warn(
            f"The rows of {lookup.name} add up to about {usual:.0%}, and are scaled up to 100%. "
            "If the rest voted for other parties, add a column other."
        )
    elif usual < _ALL_BUT_ROUNDING:
        lookup.numbers[OTHER] = np.where(totals > 0, np.maximum(whole - totals, 0), 0)
        log.note(f"What each row of {lookup.name} lacks of 100% counts as other.")


def _fill_blanks(lookup: Lookup, log: Log) -> None:
    """A small party may not stand everywhere, but a blank for one of the two largest is more likely a slip."""
    blank = {option: np.isnan(lookup.require(option, blanks=True)) for option in lookup.numbers}
    has_votes = ~np.logical_and.reduce(list(blank.values()))
    largest = sorted(blank, key=lambda option: -np.nansum(lookup.numbers[option]))[:2]
    for option, is_blank in blank.items():
        rows = np.flatnonzero(is_blank & has_votes)
        if len(rows) and (option in ("dem", "rep") or option in largest) and option != OTHER:
            raise lookup.error(rows[0], option, "the cell is blank", "Give the number, or 0 where nobody stood")
        log.add(Problem(_NO_VOTES, lookup.name, option, lookup.lines[rows]))
        lookup.numbers[option] = np.nan_to_num(lookup.numbers[option])
