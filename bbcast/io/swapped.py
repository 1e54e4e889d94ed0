"""Dates that a spreadsheet half converted.

Excel reads a day-first 03/10/2028 as 10 March if its computer puts the month first, and the other way round. It leaves
13/10/2028 as text, since there is no such month. So only the days up to the 12th are swapped with their months.
"""

from datetime import date, timedelta

import numpy as np
import polars as pl

from bbcast.arrays import Floats, first_true
from bbcast.io.dates import EPOCH

_YEAR_LAST = r"^\s*\d\d?[/.-]\s*\d\d?[/.-]"
_PAUSE = 7  # days without an interview


def first_swapped(written: pl.Series, days: Floats) -> int | None:
    """The first row whose day and month were swapped, if the dates show that. `days` count from 1970."""
    rows = pl.DataFrame({"written": written, "day": pl.Series(days, nan_to_null=True).floor()})
    as_read = rows["day"].unique().drop_nulls().to_numpy()
    is_early = np.array([_date(day).day <= 12 for day in as_read])
    if is_early.all() or not is_early.any():
        return None
    swapped = np.array([_swap(day) if early else day for day, early in zip(as_read, is_early, strict=True)])

    # Fieldwork without a break turns into single days a month apart.
    is_scattered = _pauses(swapped) == 0 and _pauses(as_read) > 1
    is_as_likely = np.ptp(swapped) < np.ptp(as_read) + 31
    if is_scattered or (is_as_likely and _has_two_forms(rows, as_read[is_early])):
        return first_true(np.isin(np.floor(days), as_read[as_read != swapped]))
    return None


def _has_two_forms(rows: pl.DataFrame, early_days: Floats) -> bool:
    """Whether every day after the 12th is text such as 13/10/2028, and no other day is."""
    dated = rows.drop_nulls("day")
    is_text = dated["written"].cast(pl.String).str.contains(_YEAR_LAST)
    return (is_text != dated["day"].is_in(early_days.tolist())).all()


def _date(day: float) -> date:
    return EPOCH + timedelta(day)


def _swap(day: float) -> int:
    given = _date(day)
    return (date(given.year, given.day, given.month) - EPOCH).days


def _pauses(days: Floats) -> int:
    return int(np.count_nonzero(np.diff(np.sort(days)) > _PAUSE))
