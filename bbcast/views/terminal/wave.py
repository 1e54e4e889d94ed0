"""The top of a wave file, for the commands that make one."""

from collections.abc import Iterator

from bbcast.result import Result
from bbcast.views.terminal.layout import Part
from bbcast.views.terminal.plain import grid


def view(result: Result) -> Iterator[Part]:
    yield grid(result.about.get("title", "The wave"), result["wave"], most=5)
