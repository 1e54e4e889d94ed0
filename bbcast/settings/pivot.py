"""The options of `pivot`."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bbcast.errors import UsageError, quoted
from bbcast.settings.options import Input, Options, flag_of, option
from bbcast.settings.reading import check_encoding

CROWD, POSTERIOR = "Crowd", "Posterior"
FAMILIES = ("normal", "binomial", "gamma")

_SIZES = ("shared_size", "private_size")
_FAMILY_OF = {"precision": "normal", "trials": "binomial", "shape": "gamma"}
_POSITIVE = (1e-9, 1e12)


@dataclass(frozen=True)
class PivotSettings(Options):
    truth: "Input | None" = option(None, CROWD, "FILE", "True values to score against: question, truth.")
    bounds: "str | Sequence[float] | None" = option(
        None, CROWD, "LOW,HIGH", "The possible range, as in 0,1. Answers outside it are invalid; results are clipped."
    )
    extremize: float | None = option(
        None, CROWD, "POWER", "With --bounds, the power of the extremized method; 2 if not given.", within=(0.01, 100)
    )
    plot: "str | os.PathLike[str] | None" = option(
        None, CROWD, "FILE", "Draw the figures against the truth, as FILE.svg or FILE.png.", written=True
    )
    encoding: str | None = option(None, CROWD, "NAME", "The text encoding of the crowd, as in utf-8 or cp1250.")
    strict: bool = option(False, CROWD, "", "Make anything invalid an error.")

    family: str | None = option(
        None, POSTERIOR, "NAME", f"One observation's distribution: {', '.join(FAMILIES)}.", FAMILIES
    )
    shared_size: float | None = option(
        None, POSTERIOR, "SIZE", "How many observations all judges share, their prior included.", within=_POSITIVE
    )
    private_size: float | None = option(
        None, POSTERIOR, "SIZE", "How many observations each judge has alone.", within=_POSITIVE
    )
    precision: float | None = option(
        None, POSTERIOR, "NUMBER", "For normal: 1 / the variance of one observation.", within=(1e-100, 1e100)
    )
    trials: int | None = option(
        None, POSTERIOR, "N", "For binomial: the trials to predict; 1 if not given.", within=(1, 100_000)
    )
    shape: float | None = option(None, POSTERIOR, "NUMBER", "For gamma: one observation's shape.", within=_POSITIVE)
    level: float = option(80.0, POSTERIOR, "PERCENT", "The intervals' level.", within=(1, 99.99))

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        if not self.has_scale and self.extremize is not None:
            raise UsageError("--extremize needs a range with two ends", "Give one, as in --bounds 0,1")
        if self.plot is not None and Path(self.plot).suffix.lower() not in (".svg", ".png"):
            raise UsageError(f"--plot cannot write {quoted(str(self.plot))}", "Give FILE.svg or FILE.png")
        if self.plot is not None and self.truth is None:
            raise UsageError("--plot draws against the truth", "Give --truth FILE")
        self._check_family()

    def _check_family(self) -> None:
        for name in (*_SIZES, *_FAMILY_OF):
            flag = flag_of(name)
            family = _FAMILY_OF.get(name)  # None for the sizes, which every family takes
            applies = self.family is not None and family in (None, self.family)
            given = getattr(self, name) is not None
            if given and not applies:
                raise UsageError(f"{flag} goes with --family {family or ''}".strip(), f"Give that, or drop {flag}")
            if applies and not given and name != "trials":
                raise UsageError(f"--family {self.family} needs {flag}", "Give it a number above 0")

    @property
    def limits(self) -> tuple[float, float]:
        """The bounds as numbers, infinite where there are none."""
        if self.bounds is None:
            return -math.inf, math.inf
        try:
            low, high = map(float, self.bounds.split(",") if isinstance(self.bounds, str) else self.bounds)
        except (TypeError, ValueError):
            low = high = math.nan
        if not low < high:
            raise UsageError(f"--bounds is {quoted(str(self.bounds))}", "Give the lower number first, as in 0,1")
        return low, high

    @property
    def has_scale(self) -> bool:
        """Whether the bounds have two ends, which can stand for 0 and 1."""
        low, high = self.limits
        return math.isfinite(high - low)
