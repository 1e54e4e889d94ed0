import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bbcast.api.command import command
from bbcast.settings import Settings
from bbcast.settings.arguments import FileArgument
from bbcast.settings.election import ElectionOptions
from bbcast.settings.options import OUTPUT, option, same_as
from bbcast.settings.reading import ExportOptions

if TYPE_CHECKING:
    from bbcast.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class CodebookArguments(FileArgument):
    """What `codebook` takes."""

    election: str | None = same_as(ElectionOptions, "election")
    encoding: str | None = same_as(ExportOptions, "encoding")
    output: "str | os.PathLike[str] | None" = option(
        None, OUTPUT, "FILE.toml", "Write the draft to this file, which must not exist yet.", written=True
    )


@command(
    CodebookArguments,
    example="bbcast codebook sample_data/export.csv --election us-president-2024 -o poll.toml",
    returns='The table columns lists the guesses. about["codebook"] is the draft, and about["map"] the same as a dict.',
)
def codebook(arguments: CodebookArguments) -> "Result":
    """Draft a codebook for a pollster's export, from its names, wording and values."""
    from bbcast.commands.codebook import codebook_draft, write_new

    result = codebook_draft(arguments.file, Settings.taken_from(arguments))
    if arguments.output is not None:
        write_new(Path(arguments.output), result.about["codebook"])
    return result
