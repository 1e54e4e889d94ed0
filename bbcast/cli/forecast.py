from typing import Any

from bbcast.cli.options import OUTPUT, Waves, with_options
from bbcast.cli.run import run
from bbcast.settings.election import ELECTION
from bbcast.settings.method import INTERVALS, METHOD
from bbcast.settings.reading import READING


@with_options("forecast", READING, ELECTION, METHOD, INTERVALS, OUTPUT)
def command(waves: Waves, **options: Any) -> None:
    """Forecast each state or region by every method, with intervals.

    Example: bbcast forecast sample_data/2020 --election us-president-2020
    """
    run("forecast", waves, options)
