from typing import Any

from bbcast.cli.options import OUTPUT, Waves, with_options
from bbcast.cli.run import run
from bbcast.settings.reading import READING


@with_options("fit", READING, "election", "population", "slopes", OUTPUT)
def command(waves: Waves, **options: Any) -> None:
    """Estimate the paper's parameters, and each question's weight, per state.

    Example: bbcast fit sample_data/2018 -o params.csv
    """
    run("fit", waves, options)
