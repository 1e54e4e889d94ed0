from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import TableOption, WavesArgument
from bbcast.settings.election import ElectionOptions
from bbcast.settings.method import MethodOptions
from bbcast.settings.options import Input, same_as
from bbcast.settings.reading import ReadingOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class FitArguments(TableOption, ReadingOptions, WavesArgument):
    """What `fit` takes."""

    election: str | None = same_as(ElectionOptions, "election")
    population: "Input | None" = same_as(ElectionOptions, "population")
    slopes: str = same_as(MethodOptions, "slopes")


@command(FitArguments, example="bbcast fit sample_data/2018 -o params.csv")
def fit(arguments: FitArguments) -> "Result":
    """Estimate the paper's parameters, and each question's weight, per state."""
    from bbcast.commands.fit import fit_tables
    from bbcast.commands.study import FOR_FIT, open_study

    return fit_tables(open_study(arguments.waves, Settings.taken_from(arguments, draws=0), FOR_FIT))
