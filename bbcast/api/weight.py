from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings.arguments import FileArgument, TableOption
from bbcast.settings.weight import WeightSettings

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class WeightArguments(TableOption, WeightSettings, FileArgument):
    """What `weight` takes."""


@command(
    WeightArguments,
    example="bbcast weight sample_data/2020/wave4.csv --on age,education --trim 5 -o raked.csv",
)
def weight(arguments: WeightArguments) -> "Result":
    """Rake a wave's weights to census shares or your own targets, ready for a pipe."""
    from bbcast.commands.weight import weight_tables

    return weight_tables(arguments.file, arguments)
