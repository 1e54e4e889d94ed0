from typing import Annotated, Any

import typer

from bbcast.cli.options import OUTPUT, File, with_options
from bbcast.cli.run import run

Targets = Annotated[
    str, typer.Option(metavar="FILE", help="Target shares: variable, level, share.", show_default=False)
]
Trim = Annotated[float | None, typer.Option(metavar="T", help="Cap weights at T times the mean.", show_default=False)]


@with_options("weight", "map", "strict", OUTPUT)
def command(file: File, targets: Targets, trim: Trim = None, **options: Any) -> None:
    """Rake a wave's weights to target shares, ready for a pipe.

    Example: bbcast weight sample_data/2020/wave4.csv --targets sample_data/targets.csv --trim 5 -o raked.csv
    """
    run("weight", file, options | {"targets": targets, "trim": trim})
