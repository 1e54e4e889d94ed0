from dataclasses import dataclass, field

from bbcast.api.command import Command
from bbcast.api.report import ReportArguments
from bbcast.cli import destination
from bbcast.cli.streams import print_messages, showing_progress, write_stderr
from bbcast.errors import UsageError, printable, quoted
from bbcast.settings.options import OUTPUT, Options, description, same_as

HELP = ""


@dataclass(frozen=True)
class Output(Options):
    # Required here, since only Python can have the page without a file.
    output: str = field(kw_only=True, metadata=description(OUTPUT, "FILE.html", "The page to write."))
    quiet: bool = same_as(destination.Output, "quiet")


def run(command: Command, arguments: ReportArguments, output: Output) -> None:
    if not output.output.lower().endswith(".html"):
        raise UsageError(f"-o cannot write {quoted(output.output)}", "Give FILE.html")
    with showing_progress(output.quiet):
        result = command.run(arguments)
    print_messages(result, output.quiet)
    if not output.quiet:
        write_stderr(printable(f"Wrote {output.output}."))
