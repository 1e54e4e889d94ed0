"""When a wave was asked, for the drift of opinion since."""

from datetime import date

import polars as pl

from bbcast.io.dates import day_number
from bbcast.survey.wave import Wave

_USUAL_GAP = 7.0  # days between waves that have no dates


def days_until(wave: Wave, day: date | None) -> float:
    """From the wave's mean interview to the day that is forecast. 0 for a forecast of today."""
    asked = _mean_day(wave) if day else None
    if day is None or asked is None:
        return 0
    return max(day_number(day) - asked, 0)


def days_between(earlier: Wave, later: Wave) -> float:
    """From one wave's mean interview to the next's, and at least 1."""
    first, second = _mean_day(earlier), _mean_day(later)
    if first is None or second is None:
        return _USUAL_GAP
    return max(second - first, 1)


def _mean_day(wave: Wave) -> float | None:
    return float(wave.frame.select(pl.mean("date")).item()) if wave.asks("date") else None
