from typing import Any

from bbcast.cli.options import OUTPUT, File, with_options
from bbcast.cli.run import run
from bbcast.settings.pivot import CROWD, POSTERIOR, PivotSettings


@with_options("pivot", CROWD, POSTERIOR, OUTPUT, table=PivotSettings)
def command(file: File, **options: Any) -> None:
    """Combine a crowd's estimates of any quantity.

    FILE has a row per judge and question: question (optional), estimate, and guess, of the others' average estimate.

    Example: bbcast pivot sample_data/crowd/jars.csv --truth sample_data/crowd/jars_truth.csv --bounds 0,1
    """
    run("pivot", file, options)
