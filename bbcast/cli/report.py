import sys
from typing import Annotated, Any

import typer

import bbcast
from bbcast.cli.options import OUTPUT, Waves, with_options
from bbcast.cli.run import print_messages, showing_progress
from bbcast.errors import UsageError, printable, quoted
from bbcast.settings.election import ELECTION
from bbcast.settings.method import INTERVALS, METHOD
from bbcast.settings.reading import READING

Page = Annotated[
    str,
    typer.Option(
        "--output", "-o", metavar="FILE.html", help="The page to write.", rich_help_panel=OUTPUT, show_default=False
    ),
]


@with_options("report", READING, ELECTION, METHOD, INTERVALS, "quiet")
def command(waves: Waves, output: Page, **options: Any) -> None:
    """Write one page that opens offline: the forecast, trend and map, then the paper's figures.

    Example: bbcast report sample_data/2020 --election us-president-2020 -o report.html
    """
    if not output.lower().endswith(".html"):
        raise UsageError(f"-o cannot write {quoted(output)}", "Give FILE.html")
    quiet = options.pop("quiet")
    with showing_progress(quiet):
        result = bbcast.report(waves, output=output, **options)
    print_messages(result, quiet)
    if not quiet:
        print(printable(f"Wrote {output}."), file=sys.stderr)
