from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import TableOption, WavesArgument
from bbcast.settings.election import ElectionOptions
from bbcast.settings.method import MethodOptions
from bbcast.settings.outcomes import OutcomeOptions
from bbcast.settings.reading import ReadingOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class NationalArguments(TableOption, OutcomeOptions, MethodOptions, ElectionOptions, ReadingOptions, WavesArgument):
    """What `national` takes."""


@command(NationalArguments, example="bbcast national sample_data/2020 --election us-president-2020")
def national(arguments: NationalArguments) -> "Result":
    """Forecast the national vote, and the electoral college or the seats, with intervals."""
    from bbcast.commands.forecast import forecast_tables
    from bbcast.commands.study import FOR_FORECASTS, open_study
    from bbcast.result import wanted_tables

    study = open_study(arguments.waves, Settings.taken_from(arguments), FOR_FORECASTS)
    return forecast_tables(study, wanted_tables("national", arguments.table), national=True)
