"""The options of `weight`."""

from dataclasses import dataclass

from bbcast.errors import UsageError
from bbcast.settings.options import Input, option
from bbcast.settings.reading import ExportOptions

RAKING = "Raking"


@dataclass(frozen=True)
class WeightSettings(ExportOptions):
    targets: "Input | None" = option(None, RAKING, "FILE", "Target shares: variable, level, share. Required.")
    trim: float | None = option(None, RAKING, "T", "Cap weights at T times the mean.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.targets is None:
            raise UsageError("there is nothing to rake to", "Give --targets FILE, with variable, level and share")
        if self.trim is not None and not self.trim > 1:
            raise UsageError(f"--trim is {self.trim:g}", "Give a multiple of the mean weight above 1, such as 5")
