"""The command line: the commands of api/, with their output and exit codes."""

import atexit
import errno
import gc
import logging
import os
import signal
import sys
import warnings
from contextlib import suppress
from typing import Annotated

import typer

import bbcast
from bbcast.api.command import find_command
from bbcast.cli.options import callback
from bbcast.cli.streams import replace_closed_streams, say, stdout_failure
from bbcast.errors import BbcastError

_OLD_PROCESSOR = "Missing required CPU features"  # how polars' warning starts


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bbcast {bbcast.__version__}", flush=True)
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
    """Runs the command line, and ends the process."""
    replace_closed_streams()
    _prepare_for_one_short_run()
    _unwind_on_signals()
    code = _run()
    # Taking polars and NumPy apart object by object would add a tenth to a small run, so we leave without that.
    # Libraries still get to clean up: matplotlib removes a temporary folder.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)


def _run() -> int:
    """The exit code, with any error said in one line."""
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
    except OSError as error:  # such as typer's failure to print the help
        return _fail(_system_failure(error))
    except RuntimeWarning as warning:
        if not str(warning).startswith(_OLD_PROCESSOR):
            raise
        cause = "this processor lacks instructions, such as AVX2, that the usual build of polars needs"
        return _fail(BbcastError(cause, 'Install the compatible build: pip install "polars[rtcompat]"'))
    return 0


def _prepare_for_one_short_run() -> None:
    gc.disable()  # it makes few cycles, so collecting them only costs time
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and we run our own threads
    os.environ.pop("MPLBACKEND", None)  # we draw only into files, and Jupyter's backend may not be installed here
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # its remarks on caches would make cron send mail
    warnings.filterwarnings("error", _OLD_PROCESSOR, RuntimeWarning)  # polars would warn, and then crash


def _unwind_on_signals() -> None:
    """Makes a request to stop end the run as Ctrl-C does, so that no half-written file stays behind."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def _system_failure(error: OSError) -> BbcastError:
    if error.filename is None and error.errno in (errno.ENOSPC, errno.EBADF, errno.EFBIG, errno.EIO):
        return stdout_failure(error)
    cause = (error.strerror or str(error)).lower()
    return BbcastError(cause, "Check the path and its permissions", str(error.filename or ""))


def _fail(error: BbcastError) -> int:
    say(f"error: {error}")
    return error.exit_code
