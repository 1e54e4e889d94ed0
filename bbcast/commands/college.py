"""The electoral college, with each state given whole to its leading option."""

from collections.abc import Mapping

import numpy as np

from bbcast.arrays import Floats
from bbcast.commands.forecasts import Forecast
from bbcast.commands.intervals import interval
from bbcast.commands.study import Study
from bbcast.errors import listed
from bbcast.result import Rows


def drawn_votes(study: Study, wave: str, forecast: Forecast) -> Floats | None:
    """(option, draw), or None for a method that has no draws or misses a state."""
    votes = study.election.electoral_votes
    if votes is None or forecast.draws is None:
        return None
    if len(missed := study.names[(votes > 0) & np.isnan(forecast.point[0])]):
        example = f"{forecast.method} in {wave} has no {listed(missed, 4)}"
        study.log.note("The electoral college has no row for a method that misses a state.", example)
        return None
    leads = forecast.draws == forecast.draws.max(0)
    return np.asarray(leads / np.maximum(leads.sum(0), 1) @ votes)


def college_rows(study: Study, wave: str, by_method: Mapping[str, Floats | None]) -> Rows:
    """From each method's `drawn_votes`."""
    rows = []
    for method, won in by_method.items():
        if won is not None:
            low, high = interval(won.T, study.settings.level, whole=True)
            rows.append(
                {
                    "wave": wave,
                    "method": method,
                    "option": study.election.options,
                    "votes": won.mean(1),
                    "low": low,
                    "high": high,
                    "p_majority": (won > won.sum(0) / 2).mean(1),
                }
            )
    return rows
