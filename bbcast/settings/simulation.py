"""The options of `simulate`."""

import math
from dataclasses import dataclass

from bbcast.errors import UsageError
from bbcast.settings.election import ELECTIONS, ELECTIONS_IN_BRIEF
from bbcast.settings.options import Options, option

SIMULATION = "Simulation"
MAX_ROWS = 10_000_000
MADE_UP = "made_up"  # the column that marks a simulated wave wherever it goes


@dataclass(frozen=True, eq=False, repr=False)
class SimulationSettings(Options):
    election: str = option("us-president-2020", SIMULATION, "NAME", f"One of {ELECTIONS_IN_BRIEF}.", ELECTIONS)
    respondents: int = option(4500, SIMULATION, "N", "How many answer each wave.", within=(1, math.inf))
    waves: int = option(1, SIMULATION, "N", f"How many waves, of {MAX_ROWS:,} rows at most in all.", within=(1, 1000))
    seed: int = option(0, SIMULATION, "N", "The same seed gives the same waves.", within=(0, math.inf))

    def __post_init__(self) -> None:
        super().__post_init__()
        if (rows := self.respondents * self.waves) > MAX_ROWS:
            raise UsageError(
                f"that would make {rows:,} rows", f"Keep --respondents times --waves to {MAX_ROWS:,} or less"
            )
