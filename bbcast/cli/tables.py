"""Run a command, and send its tables and messages where they belong."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bbcast.api.command import Command
from bbcast.cli.destination import Destination
from bbcast.cli.destination import Output as Output
from bbcast.cli.streams import print_messages, showing_progress, write_stderr, write_stdout, writing_stdout
from bbcast.errors import printable
from bbcast.settings.overwrite import protect_inputs

if TYPE_CHECKING:
    from bbcast.result import Result

HELP = ""


def run(command: Command, arguments: Any, output: Output) -> "Result":
    """The command's result, once it has been written or shown."""
    destination = Destination.of(command, output, sys.stdout.isatty())
    protect_inputs(arguments, destination.paths)
    if arguments.table is None and destination.only_table:
        arguments = replace(arguments, table=destination.only_table)
    with showing_progress(output.quiet):
        result = command.run(arguments)
        _write_files(result, destination)
    show(result, destination)
    return result


def show(result: "Result", destination: Destination) -> None:
    """Prints the messages, and then whatever stdout gets: readable tables, the data, or nothing."""
    with writing_stdout():
        print_messages(result, destination.quiet)
        if destination.shows_tables:
            if result.messages and not destination.quiet and sys.stderr.isatty():
                write_stderr("")
            write_stdout(_readable(result))
        elif not destination.paths:
            for piece in _data(result, destination.format):
                write_stdout(_printable_lines(piece) if sys.stdout.isatty() else piece)


def _write_files(result: "Result", destination: Destination) -> None:
    from bbcast.io.write import to_csv, write_files

    with writing_stdout():  # the file may be /dev/stdout
        if destination.folder:
            write_files({destination.table_path(name): to_csv(table) for name, table in result.items()})
        elif destination.file:
            write_files({destination.file: _data(result, destination.format)})


def _data(result: "Result", data_format: str) -> Iterable[bytes]:
    from bbcast.io.write import to_csv, to_json

    if data_format == "csv":
        return to_csv(result.main)
    if data_format == "xlsx":
        from bbcast.io.workbook import to_xlsx
        from bbcast.views.sheets import sheets

        return to_xlsx(sheets(result))
    if result.table:
        return to_json(result.main)
    from bbcast.views.about import about

    return to_json(result, about(result))


def _readable(result: "Result") -> bytes:
    from bbcast.views.lookup import terminal_parts
    from bbcast.views.terminal.layout import render

    return render(terminal_parts(result))


def _printable_lines(content: bytes) -> bytes:
    return "\n".join(map(printable, content.decode().split("\n"))).encode()
