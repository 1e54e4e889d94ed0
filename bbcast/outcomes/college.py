"""The electoral college, with each state given whole to its leading option."""

from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.arrays import Floats
from bbcast.errors import listed
from bbcast.io.problems import Log
from bbcast.methods.core.forecast import WaveForecasts
from bbcast.result import Rows
from bbcast.stats.intervals import interval


def drawn_votes(forecasts: WaveForecasts, log: Log) -> dict[str, Floats]:
    """The electoral votes won, by (option, draw), for each kept method that has draws and misses no state."""
    election = forecasts.model.sample.election
    votes = election.electoral_votes
    won = {}
    for forecast in forecasts.kept(national=False):
        if votes is None or forecast.draws is None:
            continue
        missed = election.names[(votes > 0) & ~forecast.known]
        if len(missed):
            example = f"{forecast.method} in {forecasts.label} has no {listed(missed, 4)}"
            log.note("The electoral college has no row for a method that misses a state.", example)
            continue
        leads = forecast.draws == forecast.draws.max(0)
        tied = np.maximum(leads.sum(0), 1)  # options that tie share the state
        won[forecast.method] = leads / tied @ votes
    return won


def college_rows(wave: str, by_method: Mapping[str, Floats], options: Sequence[str], level: float) -> Rows:
    """Each option's mean votes, their interval and its chance of a majority, from `drawn_votes`."""
    rows = []
    for method, won in by_method.items():
        low, high = interval(won.T, level, whole=True)
        majority = won > won.sum(0) / 2
        rows.append(
            {
                "wave": wave,
                "method": method,
                "option": options,
                "votes": won.mean(1),
                "low": low,
                "high": high,
                "p_majority": majority.mean(1),
            }
        )
    return rows
