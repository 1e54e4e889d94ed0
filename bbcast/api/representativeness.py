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
class RepresentativenessArguments(TableOption, ElectionOptions, ReadingOptions, WavesArgument):
    """What `representativeness` takes."""

    weighting: str = same_as(MethodOptions, "weighting")


@command(RepresentativenessArguments, example="bbcast representativeness sample_data/2020 --election us-president-2020")
def representativeness(arguments: RepresentativenessArguments) -> "Result":
    """Compare respondents and their circles with the population's age and education."""
    from bbcast.commands.representativeness import representativeness_tables
    from bbcast.commands.study import FOR_REPRESENTATIVENESS, open_study
    from bbcast.result import wanted_tables

    study = open_study(arguments.waves, Settings.taken_from(arguments, draws=0), FOR_REPRESENTATIVENESS)
    return representativeness_tables(study, wanted_tables("representativeness", arguments.table))
