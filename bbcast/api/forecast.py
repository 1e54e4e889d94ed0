from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import TableOption, WavesArgument
from bbcast.settings.election import ElectionOptions
from bbcast.settings.method import MethodOptions
from bbcast.settings.outcomes import ScenarioOptions
from bbcast.settings.reading import ReadingOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class ForecastArguments(TableOption, ScenarioOptions, MethodOptions, ElectionOptions, ReadingOptions, WavesArgument):
    """What `forecast` takes."""


@command(ForecastArguments, example="bbcast forecast sample_data/2020 --election us-president-2020")
def forecast(arguments: ForecastArguments) -> "Result":
    """Forecast each state or region by every method, with intervals."""
    from bbcast.commands.forecast import forecast_tables
    from bbcast.commands.study import FOR_FORECASTS, open_study
    from bbcast.result import wanted_tables

    study = open_study(arguments.waves, Settings.taken_from(arguments), FOR_FORECASTS)
    return forecast_tables(study, wanted_tables("forecast", arguments.table), national=False)
