"""Where a command's tables go and in what format, settled before any work is done."""

import os
from dataclasses import dataclass
from pathlib import Path

from bbcast.api.command import Command
from bbcast.errors import UsageError, quoted
from bbcast.settings.options import OUTPUT, Options, option

_FILE_FORMATS = ("csv", "json", "xlsx")


@dataclass(frozen=True, eq=False, repr=False)
class Output(Options):
    format: str | None = option(
        None,
        OUTPUT,
        "FORMAT",
        "table, csv or json. By default a terminal gets tables, a pipe CSV.",
        ("table", "csv", "json"),
    )
    output: str | None = option(
        None, OUTPUT, "PATH", "Write FILE.csv, FILE.json, FILE.xlsx, or every table into FOLDER/."
    )
    quiet: bool = option(False, OUTPUT, "", "Print no notes or progress, only warnings and errors.")


@dataclass(frozen=True, eq=False, repr=False)
class Destination:
    command: Command
    file: Path | None
    folder: Path | None
    format: str  # of the data: csv, json or xlsx
    shows_tables: bool
    quiet: bool

    @staticmethod
    def of(command: Command, output: Output, terminal: bool) -> "Destination":
        path = output.output
        if path is None:
            file = folder = None
            implied = ""
        elif path.endswith(("/", os.sep)) or os.path.isdir(path):
            file, folder = None, Path(path)
            implied = "csv"
        else:
            file, folder = Path(path), None
            implied = _format_of(path)
        if implied and output.format not in (None, "table", implied):
            raise UsageError(f"-o {path} is {implied}, but --format is {output.format}", "Drop --format")
        data_format = implied or ("json" if output.format == "json" else "csv")
        data_on_stdout = path is None and output.format is not None
        shows_tables = output.format == "table" or (terminal and not data_on_stdout)
        return Destination(command, file, folder, data_format, shows_tables, output.quiet)

    @property
    def only_table(self) -> str | None:
        """The main table, if nobody would see the others."""
        if self.shows_tables or self.folder or self.format != "csv":
            return None
        return self.command.tables[0]

    def table_path(self, table: str) -> Path:
        assert self.folder
        return self.folder / f"{self.command.name}-{table}.csv"

    @property
    def paths(self) -> list[Path]:
        """Every file that the run may write."""
        if self.folder:
            return [self.table_path(table) for table in self.command.tables]
        return [self.file] if self.file else []


def _format_of(path: str) -> str:
    """The format that a file's name asks for. A name such as /dev/stdout asks for none."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if path in ("", "-") or suffix not in ("", *_FILE_FORMATS):
        cure = "Give FILE.csv, FILE.json, FILE.xlsx or FOLDER/, or no -o for stdout"
        raise UsageError(f"-o cannot write {quoted(path)}", cure)
    return suffix
