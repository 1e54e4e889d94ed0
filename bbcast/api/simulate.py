from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings.arguments import TableOption
from bbcast.settings.simulation import SimulationSettings

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class SimulateArguments(TableOption, SimulationSettings):
    """What `simulate` takes."""


@command(SimulateArguments, example="bbcast simulate --election us-president-2028 --waves 3 -o waves/")
def simulate(arguments: SimulateArguments) -> "Result":
    """Make up waves of a US panel, to try the other commands on."""
    from bbcast.simulation import simulate_waves

    return simulate_waves(arguments)
