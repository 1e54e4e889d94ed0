"""The questions of one wave only: which contacts would hide their vote, and how old and educated they are."""

import numpy as np

from bbcast.arrays import Floats
from bbcast.simulation.boxes import adding_up, rounded
from bbcast.simulation.country import Country
from bbcast.simulation.panel import Panel

# The mean share of dem's and of rep's backers who are thought to hide it.
_HIDING = {"embarrassed": (0.09, 0.13), "harassed": (0.12, 0.17), "obstruct": (0.06, 0.08)}
_HOMOPHILY = (0.4, 0.1)  # the extra share at a person's own level, from the narrowest circle to the broadest
_EVENNESS = (5, 25)  # and how closely the rest follows the state


def hidden_voters(country: Country, people: Panel, social: Floats, rng: np.random.Generator) -> dict[str, Floats]:
    """Planted: a circle's minority hides more, broad circles see more, and the side that polls missed hides more."""
    columns = {}
    for reason, means in _HIDING.items():
        for option, side, mean in zip(("dem", "rep"), (1, -1), means, strict=True):
            lead = side * (social[0] - social[1])
            expected = mean * (1 - 0.3 * lead) * (0.5 + people.breadth)
            expected *= 1 - side * country.poll_error[people.state]
            columns[f"{reason}_{option}"] = rounded(np.minimum(rng.exponential(expected), 1))
    return columns


def circle_demographics(country: Country, people: Panel, rng: np.random.Generator) -> dict[str, Floats]:
    """Circles lie between their owners and their state, and the broad ones closer to the state."""
    homophily, evenness = (np.interp(people.breadth, (0, 1), ends) for ends in (_HOMOPHILY, _EVENNESS))
    columns = {}
    for variable, own_level in (("age", people.age), ("education", people.education)):
        shares = rng.standard_gamma(evenness * country.demographics[variable][:, people.state])
        shares *= (1 - homophily) / shares.sum(0)
        shares[own_level, np.arange(len(own_level))] += homophily
        for level, percent in zip(country.levels[variable], adding_up(shares), strict=True):
            columns[f"circle_{variable}_{level.replace('-', '_')}"] = percent
    return columns
