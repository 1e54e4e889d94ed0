"""The account that a method gives of itself, if it moves a baseline by a swing."""

from typing import NamedTuple

from bbcast.arrays import Floats


class Source(NamedTuple):
    name: str
    swing: Floats  # by option
    error: float  # its standard deviation on a margin
    weight: float


class Swing(NamedTuple):
    """Shares are fractions by option, over the area that is forecast."""

    method: str
    sources: list[Source]  # the last is the swing that the others give together
    trust: float  # how much the poll counted
    baseline: Floats
    poll: Floats  # what the poll alone gives
    forecast: Floats
    recalled: Floats | None  # the past vote, as respondents recall it
    recalled_baseline: Floats | None  # the baseline, where those respondents live
