import sys
from typing import Any

import typer

from bbcast.cli.options import OUTPUT, Waves, with_options
from bbcast.cli.run import run, say
from bbcast.settings.election import ELECTION
from bbcast.settings.reading import READING


@with_options("check", READING, ELECTION, "weighting", "draws", OUTPUT)
def command(waves: Waves, **options: Any) -> None:
    """Show how an export is read and what would be left out. Run this first.

    Exits 1 if a forecast would be refused.

    Example: bbcast check sample_data/2020/wave1.csv
    """
    about = run("check", waves, options).about
    if about["codebook"]:
        print(about["codebook"], file=sys.stderr)
    for refusal in about["refusals"]:
        say(f"error: {refusal}")
    if about["refusals"]:
        raise typer.Exit(1)
