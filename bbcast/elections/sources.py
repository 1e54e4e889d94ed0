"""An election's tables, from the user's files or the preset, as rows by region label."""

from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.elections.options import OTHER, option_name
from bbcast.elections.presets import bundled
from bbcast.errors import BbcastError, listed
from bbcast.settings import Input
from bbcast.tables.lookup import Lookup, locate, open_lookup, read_columns, read_lookup
from bbcast.tables.problems import Kind, Log, Problem
from bbcast.tables.text import name_key

_NO_VOTES = Kind("cell", "filled in", "a blank beside other options' votes counts as 0", level="note")

# Words that mark a column beside the votes as no option.
_BOOKKEEPING = {
    *("total", "totals", "sum", "valid", "invalid", "blank", "turnout", "registered", "electorate", "population"),
    *("adults", "year", "election", "date", "fips", "id", "code", "name", "margin", "ev", "votes", "n", "pct"),
}


def preset_rows(table: str, selector: str | None, labels: Sequence[str], numbers: Sequence[str]) -> Lookup:
    """The rows of a bundled table whose first column equals `selector`; all of them for None."""
    rows = [row for row in bundled(table) if selector in (None, next(iter(row.values())))]
    return Lookup(
        f"the bundled {table} table",
        np.zeros(len(rows), int),
        {name: [row[name] for row in rows] for name in labels},
        {name: np.array([float(row[name]) for row in rows]) for name in numbers},
    )


def amounts(given: "Input | None", table: str, column: str, year: str | None, log: Log) -> Lookup | None:
    """Population or electoral votes: one number a region."""
    if given is None:
        return preset_rows(table, year, ["state"], [column]) if year else None
    lookup = read_lookup(given, "--" + table.replace("_", "-"), ["state"], [column], log)
    if not lookup.require(column).any():
        raise lookup.error(0, column, "every row is 0", "Give a number for each region")
    return lookup


def votes(given: Input, flag: str, options: Sequence[str], aliases: Mapping[str, str], log: Log) -> Lookup:
    """A user's results, baseline or polls: a number column per option, under the option's own name."""
    table = open_lookup(given, flag, ["state", *options], log, lambda name: option_name(name, aliases))
    layout = f"{flag} takes the columns state, {listed(options)}"
    labels = locate(table, ["state"], layout)
    if flag == "--polls" and (wave := table.find("wave")) is not None:
        labels["wave"] = wave
    columns: dict[str, int] = {}
    for position, name in enumerate(table.header):
        option = option_name(name, aliases)
        unpolled = option not in ("", "state", "wave") and not _BOOKKEEPING & set(name_key(name).split("_"))
        if (option in options or (unpolled and OTHER in options)) and columns.setdefault(option, position) != position:
            raise table.named_twice(columns[option], position)
    if not (set(columns) & set(options)) - {OTHER}:
        raise BbcastError("no column names an option of the poll", layout, table.where())
    lookup = read_columns(table, labels, columns, spare=set(columns) - set(options))
    _fill_blanks(lookup, log)
    polled = sum(values.sum() for option, values in lookup.numbers.items() if option in options)
    for option in [option for option in lookup.numbers if option not in options]:
        if lookup.numbers[option].sum() > polled / 2:
            cause = "this is no option of the poll, and too large to count as other"
            raise BbcastError(cause, "Name it as the poll does, or delete it", table.where(option))
        log.note(f"The poll has no option {option}, so that column of {table.name} counts as other.")
    return lookup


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
