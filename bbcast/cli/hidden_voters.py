from typing import Any

from bbcast.cli.options import OUTPUT, Waves, with_options
from bbcast.cli.run import run
from bbcast.settings.election import ELECTION
from bbcast.settings.reading import READING


@with_options("hidden-voters", READING, ELECTION, "weighting", OUTPUT)
def command(waves: Waves, **options: Any) -> None:
    """Estimate who hides their choice, and whether that explains the polls' errors.

    Example: bbcast hidden-voters sample_data/2020 --election us-president-2020
    """
    run("hidden-voters", waves, options)
