from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bbcast.api.command import Command
from bbcast.cli import tables
from bbcast.cli.destination import Output as Output

if TYPE_CHECKING:
    from bbcast.result import Result

HELP = ""


def run(command: Command, arguments: Any, output: Output) -> None:
    tables.run(replace(command, function=_compact_tables), arguments, output)


def _compact_tables(arguments: Any) -> "Result":
    """The rows are only written out, so their columns can take whichever type needs the least memory."""
    from bbcast.commands.weight import weight_tables

    return weight_tables(arguments.file, arguments, compact=True)
