"""Raking targets: reading them, matching a file's levels to them, and saying which can't be met."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from bbcast.arrays import Floats, Ints, first_true, group_sums
from bbcast.errors import BbcastError, quoted
from bbcast.io.cells import Cells
from bbcast.io.labels import map_labels, to_labels
from bbcast.io.lookup import Lookup, read_lookup
from bbcast.io.problems import Log
from bbcast.io.table import Table
from bbcast.io.text import key, name_key
from bbcast.settings.options import Input
from bbcast.stats.rake import Target, Unreachable, rake


class Variable(NamedTuple):
    name: str
    lookup: Lookup
    rows: list[int]  # of that, one per level

    def target(self, table: Table, cells: Cells, position: int, missing: Collection[str]) -> Target:
        """A Stata or SPSS column may match by code or by label."""
        index = dict.fromkeys(["", *missing], len(self.rows))
        index |= {key(self.lookup.labels["level"][row]): level for level, row in enumerate(self.rows)}
        value_labels = table.value_labels.get(position, {})
        index = {code: index[key(label)] for code, label in value_labels.items() if key(label) in index} | index
        labels = to_labels(cells.raw(position))
        levels = map_labels(labels, lambda text: index.get(key(text), -1), pl.Int32).to_numpy()
        if (row := first_true(levels < 0)) is not None:
            cure = f"Add the level to {self.lookup.name}, or list it under missing in a codebook (--map)"
            raise cells.error(row, position, f"{quoted(labels[row])} has no target", cure)
        shares = self.lookup.numbers["share"][self.rows]
        return Target(levels, shares / shares.sum())

    def error(self, level: int, cause: str, cure: str) -> BbcastError:
        row = self.rows[level]
        return self.lookup.error(row, "level", f"{self.name} {quoted(self.lookup.labels['level'][row])} {cause}", cure)


def read_targets(given: Input, log: Log) -> list[Variable]:
    lookup = read_lookup(given, "--targets", ["variable", "level"], ["share"], log)
    shares, names = lookup.require("share"), lookup.labels["variable"]
    lookup.require_distinct(list(zip(map(name_key, names), map(key, lookup.labels["level"]), strict=True)), "level")
    variables: dict[str, Variable] = {}
    for row, name in enumerate(names):
        variables.setdefault(name_key(name), Variable(name, lookup, [])).rows.append(row)
    for name, _, rows in variables.values():
        if not (0.97 <= (total := shares[rows].sum()) <= 1.03 or total >= 97):
            cause = f"the shares of {name} add up to {total:g}"
            raise lookup.error(rows[0], "share", cause, "Give fractions, percent or counts")
    return list(variables.values())


def raked(start: Floats, rows: Ints, targets: list[tuple[Variable, Target]], trim: float | None, of: str) -> Floats:
    """The weights of these rows. `of` names their wave in messages."""
    own = [Target(target.levels[rows], target.shares) for _, target in targets]
    for (variable, _), target in zip(targets, own, strict=True):
        held = group_sums(target.levels, len(target.shares) + 1, start)[:-1]
        if (level := first_true((held == 0) & (target.shares > 0))) is not None:
            raise variable.error(level, f"has no respondent{of}", "Merge it with another level")
    try:
        return rake(start, own, trim)
    except Unreachable as failure:
        cure = ("Raise --trim, or merge" if trim else "Merge") + " small levels, and check that the targets agree"
        raise targets[failure.variable][0].error(failure.level, f"cannot reach its target{of}", cure) from None
