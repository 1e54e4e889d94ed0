"""Where a command's tables go and in what format, settled before any work is done."""

import os
from dataclasses import dataclass
from pathlib import Path

from bbcast.cli.options import Output
from bbcast.errors import UsageError, quoted
from bbcast.settings.tables import TABLES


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
