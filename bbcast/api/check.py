from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import TableOption, WavesArgument
from bbcast.settings.election import ElectionOptions
from bbcast.settings.method import MethodOptions
from bbcast.settings.options import same_as
from bbcast.settings.reading import ReadingOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class CheckArguments(TableOption, ElectionOptions, ReadingOptions, WavesArgument):
    """What `check` takes."""

    weighting: str = same_as(MethodOptions, "weighting")
    draws: int = same_as(MethodOptions, "draws")


@command(
    CheckArguments,
    example="bbcast check sample_data/2020/wave1.csv",
    returns='about["refusals"] lists why a forecast would be refused, and about["codebook"] may hold a draft codebook.',
)
def check(arguments: CheckArguments) -> "Result":
    """Show how an export is read and what would be left out. Run this first."""
    from bbcast.commands.check import check_tables
    from bbcast.result import wanted_tables

    return check_tables(arguments.waves, Settings.taken_from(arguments), wanted_tables("check", arguments.table))
