"""Where a command's tables go and in what format, settled before any work is done."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from bbcast.cli.options import Output
from bbcast.errors import BbcastError, UsageError, quoted
from bbcast.settings import TABLES, Settings
from bbcast.settings.pivot import PivotSettings
from bbcast.settings.weight import WeightSettings

# Every option that names a file is an input, but for the one plot.
_INPUT_OPTIONS = {
    each.name
    for table in (Settings, WeightSettings, PivotSettings)
    for each in fields(table)
    if each.metadata["metavar"] == "FILE"
} - {"plot"}


@dataclass(frozen=True)
class Destination:
    command: str
    output: Output
    folder: bool
    format: str  # of the data: csv or json
    shows_tables: bool

    @staticmethod
    def of(command: str, output: Output, terminal: bool) -> "Destination":
        path = output.output
        folder = bool(path and (path.endswith(("/", os.sep)) or os.path.isdir(path)))
        implied = "csv" if folder else Path(path or "").suffix.lower().removeprefix(".")
        if path in ("", "-") or implied not in ("", "csv", "json"):
            raise UsageError(
                f"-o cannot write {quoted(str(path))}", "Give FILE.csv, FILE.json or FOLDER/, or no -o for stdout"
            )
        if implied and output.format not in (None, "table", implied):
            raise UsageError(f"-o {path} is {implied}, but --format is {output.format}", "Drop --format")
        shows_tables = output.format == "table" or (terminal and (output.format is None or path is not None))
        return Destination(
            command, output, folder, implied or ("json" if output.format == "json" else "csv"), shows_tables
        )

    @property
    def only(self) -> str | None:
        """The one table to compute, if nobody would see the others."""
        needs_all = self.shows_tables or self.folder or self.format == "json"
        return self.output.table or (None if needs_all else TABLES[self.command][0])

    def table_path(self, table: str) -> Path:
        return Path(self.output.output or "") / f"{self.command}-{table}.csv"

    @property
    def paths(self) -> list[Path]:
        if self.folder:
            return [self.table_path(table) for table in TABLES[self.command]]
        return [Path(self.output.output)] if self.output.output else []


def protect_inputs(outputs: Iterable[Path], inputs: str | list[str], options: Mapping[str, Any]) -> None:
    """An output must not replace an input, nor land where the next run would read it as a wave."""
    given = [inputs] if isinstance(inputs, str) else list(inputs)
    given += [options[name] for name in _INPUT_OPTIONS if options.get(name)]
    if given.count("-") > 1 and any(options.get(name) == "-" for name in _INPUT_OPTIONS):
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
