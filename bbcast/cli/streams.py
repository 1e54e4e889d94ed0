"""Stdout for data, and stderr for messages and progress."""

import errno
import os
import shutil
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import typer

from bbcast import progress
from bbcast.errors import BbcastError, not_written, printable

if TYPE_CHECKING:
    from bbcast.result import Result

_PROGRESS_AFTER_SECONDS = 1


def replace_closed_streams() -> None:
    """Gives a stand-in to each standard stream that the caller closed, as `>&-` does.

    Python leaves such a stream None, and the next file opened would take its descriptor.
    """
    # Opened the wrong way round, so that reading stdin or writing stdout fails as it would have.
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")


def write_stdout(content: bytes) -> None:
    rest = memoryview(content)
    while rest:  # an unbuffered stdout may take only a part
        rest = rest[sys.stdout.buffer.write(rest) :]


def say(line: str) -> None:
    """Prints a message on stderr: on one line for a log, and wrapped between words for a terminal."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns
        line = textwrap.fill(line, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    write_stderr(line)


def write_stderr(text: str) -> None:
    """Prints the text as it is. A log that is full or has no reader must not cost the data."""
    with suppress(OSError):
        print(text, file=sys.stderr)


def print_messages(result: "Result", quiet: bool) -> None:
    for level, text in result.messages:
        if level == "warning" or not quiet:
            say(f"{level}: {text}")


@contextmanager
def writing_stdout() -> Iterator[None]:
    """Ends the run quietly if the pipe's reader has gone, and with an error if stdout fails in another way."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        raise typer.Exit from None
    except OSError as error:
        raise stdout_failure(error) from None


def stdout_failure(error: OSError) -> BbcastError:
    if error.errno == errno.EBADF:
        return BbcastError("could not write: it is closed", "Leave it open, or give -o FILE", "stdout")
    return not_written(error, "stdout")


@contextmanager
def showing_progress(quiet: bool) -> Iterator[None]:
    """Shows a spinner on a terminal, once the work has taken a while."""
    if quiet or not sys.stderr.isatty():
        yield
        return
    done = threading.Event()

    def spin() -> None:
        if done.wait(_PROGRESS_AFTER_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            while not done.is_set():
                status.update(Text(printable(progress.current())))
                done.wait(0.1)

    spinner = threading.Thread(target=spin, daemon=True)
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()
