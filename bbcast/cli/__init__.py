"""The command line: the commands of api/, with their output and exit codes."""

import gc
import sys
from typing import TYPE_CHECKING

import bbcast

if TYPE_CHECKING:
    import typer


def main() -> None:
    """Runs the command line, and ends the process."""
    gc.disable()  # before the imports too: one run makes few cycles, so collecting them only costs time
    from bbcast.cli.process import run_and_exit

    command = sys.argv[1] if len(sys.argv) > 1 else None
    run_and_exit(lambda: build_app(command)(prog_name="bbcast"))


def build_app(only: str | None = None) -> "typer.Typer":
    """The app, with `only` that command if it is one: building the others would only slow the start."""
    import typer

    from bbcast.api.command import find_command
    from bbcast.cli.options import callback, top_options

    # Typer's own tracebacks would print local variables, which here are respondents' answers.
    app = typer.Typer(name="bbcast", callback=top_options, no_args_is_help=True, pretty_exceptions_enable=False)
    panels = {name.replace("_", "-"): panel for panel, names in bbcast.COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        command = find_command(name.replace("-", "_"))
        app.command(name, rich_help_panel=panels[name])(callback(command))
    return app
