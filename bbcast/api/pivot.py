from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings.arguments import FileArgument, TableOption
from bbcast.settings.overwrite import protect_inputs
from bbcast.settings.pivot import PivotSettings

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class PivotArguments(TableOption, PivotSettings, FileArgument):
    """What `pivot` takes."""


@command(
    PivotArguments,
    example="bbcast pivot sample_data/crowd/jars.csv --truth sample_data/crowd/jars_truth.csv --bounds 0,1",
)
def pivot(arguments: PivotArguments) -> "Result":
    """Combine a crowd's estimates of any quantity.

    The file has a row per judge and question: question (optional), estimate, and guess, of the others' average.
    """
    from bbcast.crowd import pivot_tables
    from bbcast.io.write import write_files
    from bbcast.result import wanted_tables

    protect_inputs(arguments)
    result = pivot_tables(arguments.file, arguments, wanted_tables("pivot", arguments.table))
    if arguments.plot is not None:
        from bbcast.views.crowd_plot import crowd_plot

        result.only(arguments.table)  # an error must come before any file is written
        plot = Path(arguments.plot)
        write_files({plot: [crowd_plot(result, plot.suffix)]})
    return result
