import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bbcast
from bbcast.cli.destination import Destination
from bbcast.cli.options import OUTPUT, with_options
from bbcast.cli.run import deliver, print_messages, showing_progress, take_output
from bbcast.errors import BbcastError, listed
from bbcast.settings.simulation import MADE_UP, SIMULATION, SimulationSettings

if TYPE_CHECKING:
    import polars as pl


@with_options("simulate", SIMULATION, OUTPUT, table=SimulationSettings)
def command(**options: Any) -> None:
    """Make up waves of a US panel, to try the other commands on. A folder gets a file per wave.

    Example: bbcast simulate --election us-president-2028 --waves 3 -o waves/
    """
    output = take_output(options)
    destination = Destination.of("simulate", output, sys.stdout.isatty())
    folder = Path(output.output) if output.output and destination.folder else None
    if folder:
        _protect_waves(folder, SimulationSettings(**options).waves)
    with showing_progress(output.quiet):
        result = bbcast.simulate(table=destination.only, **options)
        if folder:
            _write_waves(folder, result["wave"])
    if not folder:
        deliver(result, destination)
    elif destination.shows_tables:
        deliver(result, replace(destination, folder=False, output=replace(output, output=None)))
    else:
        print_messages(result, output.quiet)


def _protect_waves(folder: Path, waves: int) -> None:
    """Real waves are not written over, and no wave of a longer run stays to be read along with the new ones."""
    found = sorted(
        (int(named[1]), path)
        for path in folder.glob("wave*.csv")
        if (named := re.fullmatch(r"wave([1-9]\d*)\.csv", path.name)) and path.is_file()
    )
    for _, path in found:
        if not _is_made_up(path):
            raise BbcastError("this wave was not made by simulate", "Write into another folder", str(path))
    if stale := [path.name for number, path in found if number > waves]:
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
