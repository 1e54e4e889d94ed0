"""An earlier `fit` table, read back for the frozen forecast."""

import numpy as np

from bbcast.arrays import first_true, group_sums
from bbcast.elections.align import locate_rows, report_misspelt
from bbcast.elections.regions import Regions
from bbcast.io.lookup import read_lookup
from bbcast.io.problems import Log
from bbcast.io.text import key
from bbcast.settings.options import Input
from bbcast.stats.fit import Slopes

_PARAMETERS = ("own_slope", "social_slope", "independent_fraction")


def frozen_slopes(given: Input, regions: Regions, log: Log) -> Slopes:
    """Each state's mean over the table's waves. A state that it lacks takes the mean of its states."""
    table = read_lookup(given, "--params", ["state"], _PARAMETERS, log)
    columns = [table.require(name, 0, 1) for name in _PARAMETERS]
    if (row := first_true(columns[0] + columns[1] > 1.001)) is not None:
        raise table.error(row, "social_slope", "the two slopes add up to over 1", "Use a table from bbcast fit")
    _, firsts, state = np.unique([key(label) for label in table.labels["state"]], True, True)
    means = np.array([group_sums(state, len(firsts), column) / group_sums(state, len(firsts)) for column in columns])
    rows = locate_rows(table, regions, log)
    report_misspelt(table, rows, regions, len(regions), log)
    region = rows[firsts]
    aligned = np.repeat(means.mean(1, keepdims=True), len(regions), axis=1)
    aligned[:, region[region >= 0]] = means[:, region >= 0]
    if (region < 0).all() and not regions.whole:
        log.note(f"No region of the poll is in {table.name}, so each takes that table's mean parameters.")
    return Slopes(*aligned[:, None, :])
