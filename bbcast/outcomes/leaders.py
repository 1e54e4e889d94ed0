"""Who is first: a side of the margin, or an option outside it."""

from typing import Any

import numpy as np

from bbcast.arrays import Ints
from bbcast.elections.election import Election
from bbcast.methods.core.forecast import Forecast
from bbcast.outcomes.summary import Summary

_TIE = 1e-11


def leader_columns(forecast: Forecast, drawn: Summary | None, shown: Ints, election: Election) -> dict[str, Any]:
    """Each state's leader (None in a tie), its points over the runner-up, and its chance of being first."""
    shares = election.contenders.shares(forecast.point[:, shown])
    first = shares.argmax(0)
    runner_up, top = np.sort(shares, axis=0)[-2:]
    leader = np.array(election.contenders.names, object)[first]
    leader[top - runner_up < _TIE] = None
    columns = {"leader": leader, "leader_margin": 100 * (top - runner_up)}
    if drawn:
        columns["p_leader"] = drawn.p_first[first, shown]
    return columns
