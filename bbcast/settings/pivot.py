"""The options of `pivot`."""

from dataclasses import dataclass

from bbcast.settings import Options, option

CROWD = "Crowd"


@dataclass(frozen=True)
class PivotSettings(Options):
    plot: str | None = option(None, CROWD, "FILE", "Draw the figures against the truth, as FILE.svg or FILE.png.")
