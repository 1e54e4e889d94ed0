"""Run a command's function, and send its tables and messages where they belong."""

import shutil
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

import bbcast
from bbcast import progress
from bbcast.cli.destination import Destination
from bbcast.cli.options import Output
from bbcast.errors import BbcastError, printable
from bbcast.settings.overwrite import protect_inputs

if TYPE_CHECKING:
    from bbcast.result import Result

_PROGRESS_AFTER_SECONDS = 1


def run(command: str, inputs: str | list[str], options: dict[str, Any]) -> "Result":
    """Call the command's function in the API, and deliver what it returns."""
    output = take_output(options)
    destination = Destination.of(command, output, sys.stdout.isatty())
    protect_inputs(destination.paths, inputs, options)
    with showing_progress(output.quiet):
        result: Result = getattr(bbcast, command.replace("-", "_"))(inputs, table=destination.only, **options)
    deliver(result, destination)
    return result


def take_output(options: dict[str, Any]) -> Output:
    return Output(**{each.name: options.pop(each.name) for each in fields(Output) if each.name in options})


def deliver(result: "Result", destination: Destination) -> None:
    from bbcast.io.write import to_csv, to_json, write_files

    output = destination.output
    main = next(iter(result.values()))

    def data() -> Iterator[bytes]:
        return to_json(main if output.table else result) if destination.format == "json" else to_csv(main)

    with writing_stdout():
        if destination.folder:
            write_files({destination.table_path(name): to_csv(table) for name, table in result.items()})
        elif output.output:
            write_files({Path(output.output): data()})
        print_messages(result, output.quiet)
        if destination.shows_tables:
            if result.messages and not output.quiet and sys.stderr.isatty():
                print(file=sys.stderr)
            name = "wave" if "wave" in result else "plain" if output.table else destination.command.replace("-", "_")
            write_stdout(_rendered(name, result))
        elif not output.output:
            for piece in data():
                write_stdout(_printable_lines(piece) if sys.stdout.isatty() else piece)


def _printable_lines(content: bytes) -> bytes:
    return "\n".join(map(printable, content.decode().split("\n"))).encode()


def _rendered(view: str, result: "Result") -> bytes:
    from bbcast.views.terminal.layout import render

    return render(import_module(f"bbcast.views.terminal.{view}").view(result))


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
