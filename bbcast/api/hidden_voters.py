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
class HiddenVotersArguments(TableOption, ElectionOptions, ReadingOptions, WavesArgument):
    """What `hidden-voters` takes."""

    weighting: str = same_as(MethodOptions, "weighting")


@command(HiddenVotersArguments, example="bbcast hidden-voters sample_data/2020 --election us-president-2020")
def hidden_voters(arguments: HiddenVotersArguments) -> "Result":
    """Estimate who hides their choice, and whether that explains the polls' errors."""
    from bbcast.commands.hidden_voters import hidden_voter_tables
    from bbcast.commands.study import FOR_HIDDEN_VOTERS, open_study
    from bbcast.result import wanted_tables

    study = open_study(arguments.waves, Settings.taken_from(arguments, draws=0), FOR_HIDDEN_VOTERS)
    return hidden_voter_tables(study, wanted_tables("hidden-voters", arguments.table))
