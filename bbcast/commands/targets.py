"""Raking targets: what `weight` needs of a variable, and those of a --targets file."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import polars as pl

from bbcast.arrays import Floats, Ints, first_true
from bbcast.errors import BbcastError, place, quoted
from bbcast.io.cells import Cells
from bbcast.io.labels import map_labels, to_labels
from bbcast.io.lookup import Lookup, read_lookup
from bbcast.io.problems import Log
from bbcast.io.table import Table
from bbcast.io.text import key, name_key
from bbcast.settings.options import Input


class Variable(NamedTuple):
    """A variable to rake on."""

    name: str
    levels: Sequence[str]
    codes: Ints  # each respondent's position in the levels, or their number for a blank
    shares: Callable[[Ints], Floats]  # the levels' targets, as fractions, for the wave that has these rows
    places: Sequence[str]  # where each level's target is given, for a message
    merging: str  # how to merge its levels, for a message

    def error(self, level: int, cause: str, cure: str) -> BbcastError:
        return BbcastError(f"{self.name} {quoted(self.levels[level])} {cause}", cure, self.places[level])


class GivenTargets(NamedTuple):
    """One variable's rows of a --targets file."""

    name: str
    lookup: Lookup
    rows: list[int]  # one for each level

    def matched(self, table: Table, cells: Cells, position: int, missing: Collection[str]) -> Variable:
        """The variable, with the levels of the wave's column at this position."""
        levels = [self.lookup.labels["level"][row] for row in self.rows]
        positions = dict.fromkeys(["", *missing], len(levels))
        positions |= {key(label): level for level, label in enumerate(levels)}
        # A Stata or SPSS column may match by code or by label.
        for code, label in table.value_labels.get(position, {}).items():
            if key(label) in positions:
                positions.setdefault(code, positions[key(label)])

        labels = to_labels(cells.raw(position))
        codes = map_labels(labels, lambda label: positions.get(key(label), -1), pl.Int32).to_numpy()
        row = first_true(codes < 0)
        if row is not None:
            cure = f"Add the level to {self.lookup.name}, or list it under missing in a codebook (--map)"
            raise cells.error(row, position, f"{quoted(labels[row])} has no target", cure)

        given = self.lookup.numbers["share"][self.rows]
        places = [place(self.lookup.name, int(line), "level") for line in self.lookup.lines[self.rows]]
        return Variable(self.name, levels, codes, lambda _: given / given.sum(), places, "Merge it with another level")


def read_targets(given: Input, log: Log) -> list[GivenTargets]:
    """The variables of a --targets file, whose shares may be fractions, percent or counts."""
    lookup = read_lookup(given, "--targets", ["variable", "level"], ["share"], log)
    shares = lookup.require("share")
    names, levels = lookup.labels["variable"], lookup.labels["level"]
    lookup.require_distinct([(name_key(name), key(level)) for name, level in zip(names, levels, strict=True)], "level")
    variables: dict[str, GivenTargets] = {}
    for row, name in enumerate(names):
        variable = variables.setdefault(name_key(name), GivenTargets(name, lookup, []))
        variable.rows.append(row)
    for variable in variables.values():
        total = shares[variable.rows].sum()
        if not (0.97 <= total <= 1.03 or total >= 97):
            cause = f"the shares of {variable.name} add up to {total:g}"
            raise lookup.error(variable.rows[0], "share", cause, "Give fractions, percent or counts")
    return list(variables.values())
