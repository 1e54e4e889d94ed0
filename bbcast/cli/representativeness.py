from typing import Any

from bbcast.cli.options import OUTPUT, Waves, with_options
from bbcast.cli.run import run
from bbcast.settings.election import ELECTION
from bbcast.settings.reading import READING


@with_options("representativeness", READING, ELECTION, "weighting", OUTPUT)
def command(waves: Waves, **options: Any) -> None:
    """Compare respondents and their circles with the population's age and education.

    Example: bbcast representativeness sample_data/2020 --election us-president-2020
    """
    run("representativeness", waves, options)
