from typing import Any

import typer

from bbcast.api.command import Command
from bbcast.cli import tables
from bbcast.cli.destination import Output as Output
from bbcast.cli.streams import say

HELP = "Exits 1 if a forecast would be refused."


def run(command: Command, arguments: Any, output: Output) -> None:
    about = tables.run(command, arguments, output).about
    for refusal in about["refusals"]:
        say(f"error: {refusal}")
    if about["refusals"]:
        raise typer.Exit(1)
