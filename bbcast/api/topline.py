from dataclasses import dataclass
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import TableOption, WavesArgument
from bbcast.settings.reading import ReadingOptions
from bbcast.settings.topline import ToplineOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class ToplineArguments(TableOption, ReadingOptions, ToplineOptions, WavesArgument):
    """What `topline` takes."""


@command(ToplineArguments, example="bbcast topline sample_data/2020/wave6.csv --by age,education -o tabs.xlsx")
def topline(arguments: ToplineArguments) -> "Result":
    """Tabulate the poll's own weighted answers, with crosstabs and margins of error."""
    from bbcast.commands.topline import read_and_tabulate

    return read_and_tabulate(arguments.waves, Settings.taken_from(arguments), arguments)
