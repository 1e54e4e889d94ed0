import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bbcast.api.command import Command
from bbcast.api.simulate import SimulateArguments
from bbcast.cli import tables
from bbcast.cli.destination import Destination
from bbcast.cli.destination import Output as Output
from bbcast.cli.streams import showing_progress
from bbcast.errors import BbcastError, listed
from bbcast.settings.simulation import MADE_UP

if TYPE_CHECKING:
    import polars as pl

HELP = "A folder gets a file per wave."


def run(command: Command, arguments: SimulateArguments, output: Output) -> None:
    destination = Destination.of(command, output, sys.stdout.isatty())
    if destination.folder is None:
        tables.run(command, arguments, output)
        return
    _protect_waves(destination.folder, arguments.waves)
    with showing_progress(output.quiet):
        result = command.run(arguments)
        _write_waves(destination.folder, result["wave"])
    tables.show(result, destination)


def _protect_waves(folder: Path, waves: int) -> None:
    """Refuses to write over real waves, or to leave a longer run's waves to be read along with the new ones."""
    found = {}
    for path in folder.glob("wave*.csv"):
        named = re.fullmatch(r"wave([1-9]\d*)\.csv", path.name)
        if named and path.is_file():
            found[int(named[1])] = path
    for _, path in sorted(found.items()):
        if not _is_made_up(path):
            raise BbcastError("this wave was not made by simulate", "Write into another folder", str(path))
    stale = [found[number].name for number in sorted(found) if number > waves]
    if stale:
        cause = f"an earlier run left {listed(stale, 3)}, which would be read along with the new waves"
        raise BbcastError(cause, "Delete the old waves, or write into another folder", str(folder))


def _is_made_up(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return MADE_UP.encode() in file.readline(4096).rstrip().split(b",")
    except OSError:
        return False


def _write_waves(folder: Path, table: "pl.DataFrame") -> None:
    from bbcast.io.write import to_csv, write_files

    waves = table["wave"].n_unique()
    slices = table.iter_slices(table.height // waves)  # waves are equally long, and a slice copies nothing
    write_files({folder / f"{wave['wave'][0]}.csv": to_csv(wave) for wave in slices})
