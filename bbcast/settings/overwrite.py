"""No output may destroy an input."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from bbcast.errors import BbcastError, UsageError
from bbcast.settings.options import Options, type_names

_PATH_TYPES = {"Input", "Inputs", "PathLike[str]"}


def protect_inputs(arguments: Options, other_outputs: Iterable[Path] = ()) -> None:
    """Refuses an output that would replace an input, or land where the next run would read it as a wave."""
    outputs = list(other_outputs)
    inputs: list[str] = []
    stdin_readers = 0
    for declared in fields(arguments):
        if _PATH_TYPES.isdisjoint(type_names(declared)):
            continue
        paths = texts_in(getattr(arguments, declared.name))
        if declared.metadata["written"]:
            outputs += map(Path, paths)
        else:
            inputs += paths
            stdin_readers += "-" in paths
    if stdin_readers > 1:
        raise UsageError("stdin can be read only once", "Give - for one input, and files for the others")
    for output in outputs:
        for given in inputs:
            _protect(given, output)


def texts_in(value: Any) -> list[str]:
    """The strings and paths of an argument: itself, a list's items or a dict's values."""
    if isinstance(value, Mapping):
        value = list(value.values())
    items = value if isinstance(value, list | tuple | set) else [value]
    return [os.fsdecode(item) for item in items if isinstance(item, str | os.PathLike)]


def _protect(given: str, output: Path) -> None:
    if os.path.isdir(given):
        if _is_in_folder(output, given):
            raise BbcastError(f"this is in the input folder {given}", "Write somewhere else", str(output))
    elif os.path.isfile(output) and _same(output, 0 if given == "-" else given):  # 0 is stdin's descriptor
        raise BbcastError("this would write over an input", "Write somewhere else", str(output))


def _is_in_folder(output: Path, folder: str) -> bool:
    """Whether the folder holds the output, by its own name or through a link in either direction."""
    if _same(output.parent, folder) or _same(Path(os.path.realpath(output)).parent, folder):
        return True
    return any(_same(output, file) for file in Path(folder).glob("*"))


def _same(first: Path, second: str | Path | int) -> bool:
    try:
        return os.path.samestat(os.stat(first), os.stat(second))
    except OSError:
        return False
