"""The options of `simulate`."""

from dataclasses import dataclass

from bbcast.settings import ELECTIONS, Options, option

SIMULATION = "Simulation"


@dataclass(frozen=True)
class SimulationSettings(Options):
    election: str = option("us-president-2020", SIMULATION, "NAME", f"One of {', '.join(ELECTIONS)}.", ELECTIONS)
    respondents: int = option(4500, SIMULATION, "N", "About how many answer each wave.", within=(1, 10**7))
    waves: int = option(1, SIMULATION, "N", "How many waves.", within=(1, 1000))
    seed: int = option(0, SIMULATION, "N", "The same seed gives the same waves.", within=(0, 2**63))
