"""Who is first: a side of the margin, or an option outside it."""

from typing import Any

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.elections.election import Election
from bbcast.methods.core.forecast import Forecast

_TIE = 1e-11


def leader_columns(forecast: Forecast, shown: Ints, election: Election) -> dict[str, Any]:
    """Each state's leader (None in a tie), its points over the runner-up, and its chance of being first."""
    names, members = _contenders(election)
    shares = members @ forecast.point[:, shown]
    first = shares.argmax(0)
    runner_up, top = np.sort(shares, axis=0)[-2:]
    leader = np.array(names, object)[first]
    leader[top - runner_up < _TIE] = None
    columns = {"leader": leader, "leader_margin": 100 * (top - runner_up)}
    if forecast.draws is not None:
        drawn = np.tensordot(members, forecast.draws, 1)[..., shown]
        of_leader = np.take_along_axis(drawn, first[None, None], axis=0)[0]
        columns["p_leader"] = (of_leader >= drawn.max(0)).mean(0)
    return columns


def _contenders(election: Election) -> tuple[list[str], Floats]:
    """Their names, and which options each is made of, by (contender, option)."""
    blocs = list(election.margin or ())
    blocs += [(option,) for option in election.options if not any(option in bloc for bloc in blocs)]
    members = np.array([[option in bloc for option in election.options] for bloc in blocs], np.float64)
    return ["+".join(bloc) for bloc in blocs], members
