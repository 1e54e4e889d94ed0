import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import WavesArgument
from bbcast.settings.election import ElectionOptions
from bbcast.settings.method import MethodOptions
from bbcast.settings.options import OUTPUT, option, same_as
from bbcast.settings.outcomes import OutcomeOptions
from bbcast.settings.overwrite import protect_inputs
from bbcast.settings.reading import ReadingOptions
from bbcast.settings.topline import CROSSTABS, ToplineOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class ReportArguments(OutcomeOptions, MethodOptions, ElectionOptions, ReadingOptions, WavesArgument):
    """What `report` takes."""

    by: "str | Sequence[str] | None" = option(
        None, CROSSTABS, "COLUMNS", "Break the answers down by these columns, in place of the poll's demographics."
    )
    question: "str | Sequence[str] | None" = same_as(ToplineOptions, "question")
    output: "str | os.PathLike[str] | None" = option(None, OUTPUT, "FILE.html", "The page to write.", written=True)


@command(
    ReportArguments,
    example="bbcast report sample_data/2020 --election us-president-2020 -o report.html",
    returns='The tables are those behind the page, and about["html"] is the page.',
)
def report(arguments: ReportArguments) -> "Result":
    """Write one page that opens offline: the forecast, topline, races and trend, and a method statement."""
    from bbcast.commands.report import report_tables
    from bbcast.io.sources import collected
    from bbcast.io.write import write_files

    arguments = replace(arguments, waves=collected(arguments.waves))
    protect_inputs(arguments)
    result = report_tables(arguments.waves, Settings.taken_from(arguments), arguments.by, arguments.question)

    from bbcast.views.report import report_page  # only now, so that matplotlib adds nothing to the peak of memory

    result.about["html"] = report_page(result)
    if arguments.output is not None:
        write_files({Path(arguments.output): [result.about["html"].encode()]})
    return result
