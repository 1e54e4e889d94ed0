from dataclasses import dataclass

from bbcast.api.codebook import CodebookArguments
from bbcast.api.command import Command
from bbcast.cli import destination
from bbcast.cli.streams import print_messages, say, showing_progress, write_stdout, writing_stdout
from bbcast.errors import UsageError, printable
from bbcast.settings.options import Options, same_as

HELP = "The draft goes to stdout unless -o names a file. Pass it to the other commands with --map."


@dataclass(frozen=True)
class Output(Options):
    quiet: bool = same_as(destination.Output, "quiet")


def run(command: Command, arguments: CodebookArguments, output: Output) -> None:
    if arguments.output == "-":
        raise UsageError("-o cannot write '-'", "Give FILE.toml, or no -o for stdout")
    with showing_progress(output.quiet):
        result = command.run(arguments)
    if arguments.output is None:
        with writing_stdout():
            write_stdout(result.about["codebook"].encode())
    print_messages(result, output.quiet)
    if arguments.output is not None and not output.quiet:
        say(printable(f"Wrote {arguments.output}. Read it through, and pass it with --map."))
