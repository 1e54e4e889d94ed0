"""Stdout for data, and stderr for messages and progress."""

import shutil
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from bbcast import progress
from bbcast.errors import BbcastError, printable

if TYPE_CHECKING:
    from bbcast.result import Result

_PROGRESS_AFTER_SECONDS = 1


def write_stdout(content: bytes) -> None:
    rest = memoryview(content)
    while rest:  # an unbuffered stdout may take only a part
        rest = rest[sys.stdout.buffer.write(rest) :]


def say(line: str) -> None:
    """On stderr: one line for a log, and wrapped between words for a terminal."""
    if sys.stderr.isatty():
        line = textwrap.fill(
            line,
            shutil.get_terminal_size().columns,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    print(line, file=sys.stderr)


def print_messages(result: "Result", quiet: bool) -> None:
    for level, text in result.messages:
        if level == "warning" or not quiet:
            say(f"{level}: {text}")


@contextmanager
def writing_stdout() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise typer.Exit from None
        raise BbcastError(f"could not write: {str(error.strerror).lower()}", "Check the free space", "stdout") from None


@contextmanager
def showing_progress(quiet: bool) -> Iterator[None]:
    """On a terminal, once the work has taken a while."""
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
