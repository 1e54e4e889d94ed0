"""What the views of a poll need to know besides its tables."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bbcast.arrays import Floats
from bbcast.methods.core.swing import Swing
from bbcast.result import Result


class Provenance(NamedTuple):
    """Where a report's figures come from. It holds no folder names and no cells, as the page gets passed around."""

    files: Sequence[str] = ()
    made_up: bool = False
    remarks: Sequence[str] = ()


class Details(NamedTuple):
    options: Sequence[str]
    sides: tuple[str, ...]  # the margin is the first minus the second; empty without a margin
    election: str | None
    region: str  # the word for one: state or region
    electoral_votes: float | None  # in all
    level: float
    draws: int
    seed: int
    shared_error: float
    state_error: float
    swings: Mapping[str, Swing] = {}  # by wave
    college_draws: Mapping[str, Floats] = {}  # the last wave's electoral votes by method, each (option, draw)
    provenance: Provenance = Provenance()

    def side_ahead(self, margin: float) -> str:
        """The side that a margin, or a move in it, favours."""
        return self.sides[0] if margin >= 0 else self.sides[1]


def details_of(result: Result) -> Details:
    """The details that come with any poll command's result."""
    details: Details = result.about["details"]
    return details
