"""The options of the forecasts and their intervals."""

import math
from collections.abc import Sequence

from bbcast.errors import UsageError
from bbcast.settings.options import Input, Options, comma_separated, option, option_group

METHOD, INTERVALS = "Method", "Intervals"


@option_group
class MethodOptions(Options):
    """Which forecasts are made, and how wide their intervals are."""

    method: "str | Sequence[str] | None" = option(
        None,
        METHOD,
        "NAME",
        "Keep only this method (repeat it, or use commas): recommended, {methods}.",
    )
    params: "Input | None" = option(None, METHOD, "FILE", "An earlier fit table, for the frozen forecast.")
    slopes: str = option("state", METHOD, "HOW", "Fit slopes per state, or pooled everywhere.", ("state", "pooled"))
    weighting: str = option(
        "auto",
        METHOD,
        "WHERE",
        "Where weights apply: auto, national, all or none.",
        ("auto", "national", "all", "none"),
    )
    recall_error: float | None = option(
        None, METHOD, "POINTS", "Error of the swing since recalled votes: 5 for US president, else 10.", within=(0, 100)
    )
    swing_error: float | None = option(
        None, METHOD, "POINTS", "How far the nation may swing: 6 for US president, else no limit.", within=(0, 100)
    )
    swing_spread: float | None = option(
        None, METHOD, "POINTS", "How far states' swings differ: 4 for US president, else measured.", within=(0, 100)
    )

    draws: int = option(1000, INTERVALS, "N", "Draws behind the intervals; 0 for none.", within=(0, math.inf))
    level: float = option(80.0, INTERVALS, "PERCENT", "The intervals' level.", within=(1, 99.99))
    seed: int = option(0, INTERVALS, "N", "The seed of the draws.", within=(0, math.inf))
    shared_error: float = option(7.0, INTERVALS, "POINTS", "Margin error shared by all states.", within=(0, 100))
    state_error: float = option(4.5, INTERVALS, "POINTS", "Margin error of each state alone.", within=(0, 100))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.draws == 1:
            raise UsageError("one draw gives no interval", "Give --draws 0 for none, or the default 1000")

    @property
    def methods(self) -> set[str]:
        return set(comma_separated(self.method))
