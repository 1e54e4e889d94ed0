"""The command line: the commands of api/, with their output and exit codes."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

import bbcast
from bbcast.api.command import find_command
from bbcast.cli.options import callback
from bbcast.cli.streams import say
from bbcast.errors import BbcastError


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bbcast {bbcast.__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Election forecasts from polls that ask how you, your contacts and your state will vote.

    Example: bbcast national waves/ --election us-president-2028
    """


def build_app(only: str | None = None) -> typer.Typer:
    """The app, with `only` that command if it is one: building the others would only slow the start."""
    # Typer's own tracebacks would print local variables, which here are respondents' answers.
    app = typer.Typer(name="bbcast", callback=_top, no_args_is_help=True, pretty_exceptions_enable=False)
    panels = {name.replace("_", "-"): panel for panel, names in bbcast.COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        command = find_command(name.replace("-", "_"))
        app.command(name, rich_help_panel=panels[name])(callback(command))
    return app


def main() -> None:
    _tune_for_one_short_run()
    for stop in ("SIGTERM", "SIGHUP"):  # unwind, so that no half-written file stays behind
        if hasattr(signal, stop) and signal.getsignal(getattr(signal, stop)) == signal.SIG_DFL:
            signal.signal(getattr(signal, stop), lambda number, _: sys.exit(128 + number))
    code = _run()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)  # taking polars and NumPy apart object by object would add a tenth to a small run


def _run() -> int:
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="bbcast")
    except SystemExit as ending:
        return int(ending.code or 0)
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        return _fail(BbcastError("there is not enough memory", "Run fewer waves or draws at a time"))
    except BbcastError as error:
        return _fail(error)
    return 0


def _tune_for_one_short_run() -> None:
    gc.disable()  # it makes few cycles, so collecting them only costs time
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and we run our own threads


def _fail(error: BbcastError) -> int:
    with suppress(OSError):
        say(f"error: {error}")
    return error.exit_code
