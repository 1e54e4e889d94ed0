"""Every option of the poll commands, once: the command line and the Python API both read this table."""

import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from datetime import date
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from bbcast.errors import UsageError, listed, quoted

if TYPE_CHECKING:
    import polars as pl

Input: TypeAlias = "str | os.PathLike[str] | pl.DataFrame"
Default = TypeVar("Default")

ELECTIONS = ("us-president-2016", "us-president-2020", "us-president-2024", "us-president-2028", "us-house-2018")
QUESTIONS = ("own", "social", "winner")
YARDSTICKS = ("polls", "baseline")
METHODS = (*QUESTIONS, "bootstrap", "fixed", "frozen", "anchored", *YARDSTICKS)

READING, ELECTION, METHOD, INTERVALS = "Reading", "Election", "Method", "Intervals"


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def option(
    default: Default,
    group: str,
    metavar: str,
    text: str,
    choices: Collection[str] = (),
    within: tuple[float, float] | None = None,
) -> Default:
    about = {"group": group, "metavar": metavar, "help": text, "choices": choices, "within": within}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class Options:
    """A table of options, each checked against its choices or range."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not None or each.default is not None:
                _check(each, value)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        known = [each.name for each in fields(cls)]
        if unknown := [name for name in options if name not in known]:
            raise UsageError(f"there is no option {unknown[0]}", f"Choose from {listed(known, len(known))}")
        return cls(**options)


_PLAIN_TYPES: dict[Any, type] = {
    int: Integral,
    float: Real,
    int | None: Integral,
    float | None: Real,
    str: str,
    str | None: str,
}
_KINDS: dict[type, str] = {Integral: "a whole number", Real: "a number"}


def _check(declared: Field[Any], value: Any) -> None:
    flag = flag_of(declared.name)
    wanted = _PLAIN_TYPES.get(declared.type, object)
    if not isinstance(value, wanted) or isinstance(value, dict):
        raise UsageError(f"{flag} cannot be {quoted(repr(value))}", f"Give {_KINDS.get(wanted, 'text')}")
    if (choices := declared.metadata["choices"]) and value not in choices:
        raise UsageError(f"{flag} has no {quoted(str(value))}", f"Choose from {listed(choices, 12)}")
    if within := declared.metadata["within"]:
        low, high = within
        if not (low <= value <= high and value != math.inf):
            allowed = f"{low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
            raise UsageError(f"{flag} is {value}", f"Give a number {allowed}")


@dataclass(frozen=True)
class Settings(Options):
    """The options of the commands that read waves."""

    map: "str | os.PathLike[str] | None" = option(None, READING, "FILE", "A codebook (TOML) for a pollster's export.")
    state: str | None = option(None, READING, "NAME", "The region of files that have no state column.")
    every: str | None = option(None, READING, "DAYS", "Cut waves by the date column, as in 14d or 2w.")
    start: "str | date | None" = option(None, READING, "DATE", "The first day to use, as YYYY-MM-DD.")
    end: "str | date | None" = option(None, READING, "DATE", "The last day to use.")
    min_n: int = option(1, READING, "N", "Refuse a wave with fewer usable rows.", within=(1, math.inf))
    strict: bool = option(False, READING, "", "Make anything invalid an error.")

    election: str | None = option(None, ELECTION, "NAME", f"Bundled tables: {', '.join(ELECTIONS)}.", ELECTIONS)
    results: "Input | None" = option(None, ELECTION, "FILE", "Results to score against: state, a column per option.")
    baseline: "Input | None" = option(None, ELECTION, "FILE", "The previous result, laid out as --results.")
    polls: "Input | None" = option(None, ELECTION, "FILE", "A poll average in percent, laid out as --results.")
    population: "Input | None" = option(None, ELECTION, "FILE", "Adults per region: state, adults.")
    electoral_votes: "Input | None" = option(None, ELECTION, "FILE", "Votes per region: state, votes.")
    demographics: "Input | None" = option(None, ELECTION, "FILE", "Population shares: state, variable, level, share.")
    margin: str | None = option(None, ELECTION, "A,B", "The margin is A minus B; blocs as s+v,m+kd.")

    method: "str | Sequence[str] | None" = option(
        None,
        METHOD,
        "NAME",
        f"Keep only this method (repeat it, or use commas): recommended, {', '.join(METHODS)}.",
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
    swing_spread: float = option(4.7, METHOD, "POINTS", "How far states' swings differ, for anchored.", (), (0, 100))

    draws: int = option(1000, INTERVALS, "N", "Draws behind the intervals; 0 for none.", within=(0, math.inf))
    level: float = option(80.0, INTERVALS, "PERCENT", "The intervals' level.", within=(1, 99.99))
    seed: int = option(0, INTERVALS, "N", "The seed of the draws.", within=(0, math.inf))
    shared_error: float = option(3.0, INTERVALS, "POINTS", "Margin error shared by all states.", within=(0, 100))
    state_error: float = option(4.5, INTERVALS, "POINTS", "Margin error of each state alone.", within=(0, 100))

    def __post_init__(self) -> None:
        super().__post_init__()
        if unknown := sorted(self.methods - {"recommended", *METHODS}):
            raise UsageError(f"--method has no {quoted(unknown[0])}", f"Choose from recommended, {listed(METHODS, 12)}")
        if self.draws == 1:
            raise UsageError("one draw gives no interval", "Give --draws 0 for none, or the default 1000")
        if self.window_days == 0:
            raise UsageError(f"--every is {quoted(str(self.every))}", "Give days or weeks, as in 14d or 2w")
        first, last = self.first_day, self.last_day
        if first and last and first > last:
            raise UsageError("--start is after --end", "Swap them")

    @property
    def methods(self) -> set[str]:
        given = [self.method] if isinstance(self.method, str) else self.method or []
        return {name.strip() for names in given for name in names.split(",")}

    @property
    def window_days(self) -> int | None:
        if self.every is None:
            return None
        found = re.fullmatch(r"(\d{1,4})([dw])", str(self.every).strip().lower())
        return int(found[1]) * (7 if found[2] == "w" else 1) if found else 0

    @property
    def first_day(self) -> date | None:
        return _day("--start", self.start)

    @property
    def last_day(self) -> date | None:
        return _day("--end", self.end)


def _day(flag: str, given: str | date | None) -> date | None:
    try:
        return None if given is None else date.fromisoformat(str(given))
    except ValueError:
        raise UsageError(f"{flag} is {quoted(str(given))}", "Give a day as YYYY-MM-DD") from None


# Each command's tables; the first is its main one.
TABLES = {
    "fit": ("parameters", "weights"),
    "forecast": ("states", "accuracy", "shares", "change", "draws"),
    "national": ("national", "accuracy", "shares", "change", "college"),
    "hidden-voters": ("prevalence", "states", "poll_error", "split", "regression"),
    "representativeness": ("demographics", "split"),
    "check": ("questions", "problems", "states", "columns"),
    "weight": ("wave",),
    "simulate": ("wave",),
    "pivot": ("estimates", "accuracy", "reduction", "posterior", "deviation"),
}
