"""The population's age and education, lined up with a survey's regions."""

from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.elections.align import NATION, locate_rows
from bbcast.elections.regions import Regions
from bbcast.elections.sources import preset_rows
from bbcast.io.lookup import Lookup, read_lookup
from bbcast.io.problems import Log
from bbcast.io.text import name_key
from bbcast.settings.options import Input

VARIABLES = ("age", "education")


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
        """The usual ones, if the table lacks the variable."""
        rows = zip(self.table.labels["variable"], self.table.labels["level"], strict=True)
        own = {name_key(level): level for name, level in rows if name_key(name) == variable}
        return list(own.values()) or Demographics.load(None, Log()).levels(variable)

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
