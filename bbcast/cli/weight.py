from typing import Any

from bbcast.cli.options import OUTPUT, File, with_options
from bbcast.cli.run import run
from bbcast.settings.weight import RAKING, WeightSettings


@with_options("weight", RAKING, OUTPUT, table=WeightSettings)
def command(file: File, **options: Any) -> None:
    """Rake a wave's weights to target shares, ready for a pipe.

    Example: bbcast weight sample_data/2020/wave4.csv --targets sample_data/targets.csv --trim 5 -o raked.csv
    """
    run("weight", file, options)
