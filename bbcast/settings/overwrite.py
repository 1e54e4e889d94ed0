"""No output may destroy an input."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from bbcast.errors import BbcastError, UsageError
from bbcast.settings import Settings
from bbcast.settings.pivot import PivotSettings
from bbcast.settings.weight import WeightSettings

# Every option that names a file is an input, but for the one plot.
_INPUT_OPTIONS = {
    each.name
    for table in (Settings, WeightSettings, PivotSettings)
    for each in fields(table)
    if each.metadata["metavar"] == "FILE"
} - {"plot"}


def protect_inputs(outputs: Iterable[Path], inputs: Any, options: Mapping[str, Any]) -> None:
    """An output must not replace an input, nor land where the next run would read it as a wave."""
    waves = inputs.values() if isinstance(inputs, Mapping) else inputs if isinstance(inputs, list | tuple) else [inputs]
    tables = [options.get(name) for name in _INPUT_OPTIONS]
    given = [os.fspath(each) for each in (*waves, *tables) if isinstance(each, str | os.PathLike)]
    if given.count("-") > 1 and "-" in map(str, tables):
        raise UsageError("stdin can be read only once", "Give - for one input, and files for the others")
    for output in outputs:
        for each in given:
            if os.path.isdir(each):
                folders = (output.parent, Path(os.path.realpath(output)).parent)
                if any(_same(folder, each) for folder in folders) or any(
                    _same(output, file) for file in Path(each).glob("*")
                ):
                    raise BbcastError(f"this is in the input folder {each}", "Write somewhere else", str(output))
            elif os.path.isfile(output) and _same(output, 0 if each == "-" else each):
                raise BbcastError("this would write over an input", "Write somewhere else", str(output))


def _same(first: Path, second: str | Path | int) -> bool:
    try:
        return os.path.samestat(os.stat(first), os.stat(second))
    except OSError:
        return False
