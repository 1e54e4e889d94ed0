"""An earlier fit, and the population's age and education, lined up with a survey's regions."""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, group_sums, ratio
from bbcast.elections.align import NATION, locate_rows
from bbcast.elections.regions import Regions
from bbcast.elections.sources import preset_rows
from bbcast.model.fit import Slopes
from bbcast.settings import Input
from bbcast.tables.lookup import Lookup, read_lookup
from bbcast.tables.problems import Log
from bbcast.tables.text import key, name_key

VARIABLES = ("age", "education")
_PARAMETERS = ("own_slope", "social_slope", "independent_fraction")


def frozen_slopes(given: Input, regions: Regions, log: Log) -> Slopes:
    """Each state's mean over the table's waves. A state that it lacks takes the mean of its states."""
    table = read_lookup(given, "--params", ["state"], _PARAMETERS, log)
    columns = [table.require(name, 0, 1) for name in _PARAMETERS]
    for row in np.flatnonzero(columns[0] + columns[1] > 1.001)[:1]:
        raise table.error(row, "social_slope", "the two slopes add up to over 1", "Use a table from bbcast fit")
    _, firsts, state = np.unique([key(label) for label in table.labels["state"]], True, True)
    means = np.array([group_sums(state, len(firsts), column) / group_sums(state, len(firsts)) for column in columns])
    region = locate_rows(table, regions, log)[firsts]
    aligned = np.repeat(means.mean(1, keepdims=True), len(regions), axis=1)
    aligned[:, region[region >= 0]] = means[:, region >= 0]
    if (region < 0).all() and not regions.whole:
        log.note(f"No region of the poll is in {table.name}, so each takes that table's mean parameters.")
    return Slopes(*aligned[:, None, :])


class Demographics(NamedTuple):
    table: Lookup

    @staticmethod
    def load(given: "Input | None", log: Log) -> "Demographics":
        labels = ["state", "variable", "level"]
        if given is None:
            return Demographics(preset_rows("demographics", None, labels, ["share"]))
        table = read_lookup(given, "--demographics", labels, ["share"], log)
        table.require("share")
        table.require_distinct(list(zip(*(map(name_key, table.labels[name]) for name in labels), strict=True)), "level")
        return Demographics(table)

    def levels(self, variable: str) -> list[str]:
        rows = zip(self.table.labels["variable"], self.table.labels["level"], strict=True)
        return list({name_key(level): level for name, level in rows if name_key(name) == variable}.values())

    def shares(self, variable: str, regions: Regions, log: Log) -> tuple[Floats, Floats]:
        """By level: each region's shares, and the nation's. NaN where the table has no row."""
        levels = [name_key(level) for level in self.levels(variable)]
        shares = np.zeros((len(levels), len(regions) + 1))
        table = self.table
        for row, region in enumerate(locate_rows(table, regions, log)):
            if name_key(table.labels["variable"][row]) == variable and (region >= 0 or region == NATION):
                shares[levels.index(name_key(table.labels["level"][row])), max(region, -1)] = table.numbers["share"][
                    row
                ]
        shares = ratio(shares, shares.sum(0))
        return shares[:, -1:] if regions.whole else shares[:, :-1], shares[:, -1]
