"""The options of `weight`."""

from collections.abc import Sequence
from dataclasses import dataclass

from bbcast.errors import UsageError, listed, quoted
from bbcast.settings.election import ELECTION, ELECTIONS, ElectionOptions
from bbcast.settings.options import Input, option, same_as
from bbcast.settings.reading import ExportOptions, ReadingOptions
from bbcast.settings.topline import column_names

RAKING = "Raking"
CENSUS_VARIABLES = ("age", "sex", "race", "degree", "education")
_KNOWN = (*CENSUS_VARIABLES, "state", "past_vote")


@dataclass(frozen=True)
class WeightSettings(ExportOptions):
    on: "str | Sequence[str] | None" = option(
        None, RAKING, "NAMES", f"Rake to the bundled shares of the poll's area, on any of {', '.join(_KNOWN)}."
    )
    targets: "Input | None" = option(None, RAKING, "FILE", "Your own target shares: variable, level, share.")
    trim: float | None = option(None, RAKING, "T", "Cap weights at T times the mean.")
    weighting: str = option(
        "auto", RAKING, "HOW", "auto starts from the file's weights, and none from equal ones.", ("auto", "none")
    )
    state: str | None = same_as(ReadingOptions, "state")
    election: str | None = option(
        None, ELECTION, "NAME", "The election polled; past_vote is raked to the one before it.", ELECTIONS
    )
    baseline: "Input | None" = option(None, ELECTION, "FILE", "The result for past_vote: state, a column per option.")
    population: "Input | None" = same_as(ElectionOptions, "population")
    demographics: "Input | None" = same_as(ElectionOptions, "demographics")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.targets is None and not self.variables:
            cure = "Give --on age,sex or the like, or --targets FILE with variable, level and share"
            raise UsageError("there is nothing to rake to", cure)
        for name in self.variables:
            if name not in _KNOWN:
                raise UsageError(f"--on has no {quoted(name)}", f"Choose from {listed(_KNOWN)}, or give --targets")
        if self.trim is not None and not self.trim > 1:
            raise UsageError(f"--trim is {self.trim:g}", "Give a multiple of the mean weight above 1, such as 5")

    @property
    def variables(self) -> list[str]:
        """The names given with --on."""
        return list(dict.fromkeys(name.lower().replace("-", "_") for name in column_names(self.on)))
