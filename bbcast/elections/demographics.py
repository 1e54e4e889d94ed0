"""The population's shares by age, education and more, lined up with a survey's regions."""

import numpy as np

from bbcast.arrays import Floats, Ints, ratio
from bbcast.elections.align import ELSEWHERE, NATION, locate_rows, report_misspelt
from bbcast.elections.regions import Regions
from bbcast.elections.sources import preset_rows
from bbcast.io.lookup import Lookup, read_lookup
from bbcast.io.problems import Log
from bbcast.io.text import name_key
from bbcast.settings.options import Input
from bbcast.stats.nation import population_mean

VARIABLES = ("age", "education")  # those that `representativeness` compares


class Demographics:
    def __init__(self, table: Lookup) -> None:
        self.table = table
        self._rows_of: dict[str, list[int]] = {}  # by variable
        for row, variable in enumerate(table.labels["variable"]):
            self._rows_of.setdefault(name_key(variable), []).append(row)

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
        written = [self.table.labels["level"][row] for row in self._rows_of.get(variable, [])]
        own = {name_key(level): level for level in written}
        return list(own.values()) or Demographics.load(None, Log()).levels(variable)

    def shares(self, variable: str, regions: Regions, log: Log) -> tuple[Floats, Floats]:
        """By level: each region's shares, and the nation's. NaN where the table has no row."""
        by_region, nation = self._aligned(variable, self._rows(regions, log), len(regions))
        return (nation[:, None] if regions.whole else by_region), nation

    def traits(self, regions: Regions, log: Log) -> Floats:
        """Every level of every variable, by (level, region): its share less the nation's. 0 where there is no row."""
        rows = self._rows(regions, log)
        gaps = []
        for variable in self._rows_of:
            by_region, nation = self._aligned(variable, rows, len(regions))
            if np.isnan(nation).any():
                nation = population_mean(by_region, np.ones(len(regions)))[:, 0]
            gaps.append(by_region - nation[:, None])
        return np.nan_to_num(np.vstack(gaps))

    def _rows(self, regions: Regions, log: Log) -> Ints:
        rows = locate_rows(self.table, regions, log)
        report_misspelt(self.table, rows, regions, len(regions), log)
        return rows

    def _aligned(self, variable: str, rows: Ints, regions: int) -> tuple[Floats, Floats]:
        levels = [name_key(level) for level in self.levels(variable)]
        own = np.array(self._rows_of.get(variable, []), int)
        own = own[rows[own] != ELSEWHERE]
        level = [levels.index(name_key(self.table.labels["level"][row])) for row in own.tolist()]
        shares = np.zeros((len(levels), regions + 1))  # the nation comes last
        shares[level, np.where(rows[own] == NATION, regions, rows[own])] = self.table.numbers["share"][own]
        shares = ratio(shares, shares.sum(0))
        return shares[:, :-1], shares[:, -1]
