"""Which view shows a result. A command's view is the file of its name, so a new one needs no entry here."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from bbcast.result import Result

if TYPE_CHECKING:
    from bbcast.views.terminal.layout import Part


def own_view(package: str, result: Result) -> ModuleType | None:
    """The command's file in this package of views, if it has one. A single table asked for by name has none."""
    name = f"{package}.{result.command.replace('-', '_')}"
    if result.command and result.table is None and find_spec(name):
        return import_module(name)
    return None


def terminal_parts(result: Result) -> Iterator["Part"]:
    """The sentences and tables that a terminal shows, each made only when it is reached."""
    general = "bbcast.views.terminal.wave" if "wave" in result else "bbcast.views.terminal.plain"
    module = own_view("bbcast.views.terminal", result) or import_module(general)
    yield from module.view(result)
