"""The options that say how waves are read."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from bbcast.errors import UsageError, quoted
from bbcast.settings.conditions import parse_conditions
from bbcast.settings.options import Options, as_day, option, option_group

READING = "Reading"
QUESTIONS = ("own", "social", "winner")


@option_group
class ExportOptions(Options):
    """The options of every command that reads an export."""

    map: "str | os.PathLike[str] | Mapping[str, Any] | None" = option(
        None, READING, "FILE", "A codebook (TOML) for a pollster's export."
    )
    where: "str | Sequence[str] | Mapping[str, Any] | None" = option(
        None, READING, "COLUMN=VALUE", "Keep only these rows, as in state=OH,PA or status!=partial. Repeat it for more."
    )
    encoding: str | None = option(None, READING, "NAME", "The text encoding of the waves, as in utf-8 or cp1250.")
    strict: bool = option(False, READING, "", "Make anything invalid an error.")

    def __post_init__(self) -> None:
        super().__post_init__()
        parse_conditions(self.where)
        check_encoding(self.encoding)


def check_encoding(name: str | None) -> None:
    """Refuses an --encoding that Python does not know."""
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        cure = "Give a name such as utf-8, utf-16, cp1252 or shift_jis"
        raise UsageError(f"--encoding has no {quoted(str(name))}", cure) from None


@option_group
class ReadingOptions(ExportOptions):
    """The options that also cut files into waves."""

    state: str | None = option(None, READING, "NAME", "The region of files that have no state column.")
    every: str | None = option(None, READING, "DAYS", "Cut waves by the date column, as in 14d or 2w.")
    start: "str | date | None" = option(None, READING, "DATE", "The first day to use, as YYYY-MM-DD.")
    end: "str | date | None" = option(None, READING, "DATE", "The last day to use.")
    min_n: int = option(1, READING, "N", "Refuse a wave with fewer usable rows.", within=(1, math.inf))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window_days == 0:
            raise UsageError(f"--every is {quoted(str(self.every))}", "Give days or weeks, as in 14d or 2w")
        first, last = self.first_day, self.last_day
        if first and last and first > last:
            raise UsageError("--start is after --end", "Swap them")

    @property
    def needs_dates(self) -> bool:
        return bool(self.every or self.start or self.end)

    @property
    def window_days(self) -> int | None:
        if self.every is None:
            return None
        found = re.fullmatch(r"(\d{1,4})([dw])", str(self.every).strip().lower())
        return int(found[1]) * (7 if found[2] == "w" else 1) if found else 0

    @property
    def first_day(self) -> date | None:
        return as_day("--start", self.start)

    @property
    def last_day(self) -> date | None:
        return as_day("--end", self.end)
