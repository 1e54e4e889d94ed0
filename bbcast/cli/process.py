"""One run as a process: its surroundings, its signals, its errors and its exit code."""

import atexit
import errno
import logging
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from bbcast.cli.streams import replace_closed_streams, say, stdout_failure
from bbcast.errors import BbcastError

_OLD_PROCESSOR = "Missing required CPU features"  # how polars' warning starts


def run_and_exit(app: Callable[[], object]) -> NoReturn:
    """Runs the app, and ends the process with its exit code."""
    replace_closed_streams()
    _prepare_for_one_short_run()
    _unwind_on_signals()
    code = _run(app)
    # Taking polars and NumPy apart object by object would add a tenth to a small run, so we leave without that.
    # Libraries still get to clean up: matplotlib removes a temporary folder.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)


def _run(app: Callable[[], object]) -> int:
    """The exit code, with any error said in one line."""
    try:
        app()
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
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and we run our own threads
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1")  # so that polars' threads reuse each other's freed memory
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
