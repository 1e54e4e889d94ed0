"""Dates that a spreadsheet half converted.

Excel reads a day-first 03/10/2028 as 10 March if its computer puts the month first, and the other way round. It leaves
13/10/2028 as text, since there is no such month. So only the days up to the 12th are swapped with their months.
"""

from datetime import date, timedelta

import numpy as np
import polars as pl

from bbcast.arrays import Floats, first_true
from bbcast.io.dates import EPOCH, day_number

_YEAR_LAST = r"^\s*\d\d?[/.-]\s*\d\d?[/.-]"
_PAUSE = 7  # days without an interview


def first_swapped(written: pl.Series, days: Floats) -> int | None:
    """The first row whose day and month were swapped, if the dates show that. `days` count from 1970."""
    day_of_row = np.floor(days)
    as_read = pl.Series(day_of_row).unique().drop_nans().to_numpy()
    dates = [EPOCH + timedelta(day) for day in as_read]
    is_early = np.array([each.day <= 12 for each in dates])
    if is_early.all() or not is_early.any():
        return None
    swapped = np.array([day_number(_swap(each)) for each in dates])

    # Fieldwork without a break turns into single days a month apart.
    # So do monthly waves, but they would not run from a 12th straight into a 13th.
    thirteenths = as_read[[each.day == 13 for each in dates]]
    is_scattered = _pauses(swapped) == 0 and _pauses(as_read) > 1 and np.isin(thirteenths - 1, swapped).any()
    # Good exports in two forms may have been joined, but then swapping spreads their days over months.
    is_as_likely = np.ptp(swapped) < np.ptp(as_read) + 31
    if is_scattered or (is_as_likely and _only_later_days_are_text(written, day_of_row, as_read[~is_early])):
        return first_true(np.isin(day_of_row, as_read[as_read != swapped]))
    return None


def _only_later_days_are_text(written: pl.Series, day_of_row: Floats, later_days: Floats) -> bool:
    """Whether every day after the 12th is text such as 13/10/2028, and no other day is."""
    if written.dtype.is_temporal():
        return False
    is_text = written.cast(pl.String).str.contains(_YEAR_LAST).fill_null(False).to_numpy()
    agrees = is_text == np.isin(day_of_row, later_days)
    return bool(agrees[~np.isnan(day_of_row)].all())


def _swap(day: date) -> date:
    return date(day.year, day.day, day.month) if day.day <= 12 else day


def _pauses(days: Floats) -> int:
    return int(np.count_nonzero(np.diff(np.sort(days)) > _PAUSE))
