"""Dates as exports write them, to UTC times. Neither the locale nor the time zone has a say."""

from datetime import date, datetime
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Floats
from bbcast.errors import BbcastError, quoted

EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    """Days since 1970."""
    return (day - EPOCH).days


# A date outside these years is a slip or a missing-value code.
_FIRST_DAY, _LAST_DAY = day_number(date(1901, 1, 1)), day_number(date(2099, 12, 31))
# A spreadsheet's serial date counts the days from one of these. Outside the years 2000 to 2049, it is just a number.
_SERIAL_ZERO, _SERIAL_ZERO_OF_1904 = day_number(date(1899, 12, 30)), day_number(date(1904, 1, 1))
_FIRST_SERIAL_DAY, _LAST_SERIAL_DAY = day_number(date(2000, 1, 1)), day_number(date(2049, 12, 31))

# Whole cells that polars reads quickly, in one step.
_ISO = (
    *("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%dT%H:%M:%S.%3fZ"),
    *("%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f", "%+"),
)
# Days, once a / stands between their parts. %B takes a month's name, whole or in three letters.
_ONE_WAY = ("%Y/%m/%d", "%d/%B/%Y", "%B/%d/%Y", "%Y/%B/%d", "%d/%B/%y", "%B/%d/%y")
_DAY_FIRST = ("%d/%m/%Y", "%d/%m/%y")
_MONTH_FIRST = ("%m/%d/%Y", "%m/%d/%y")
_CLOCKS = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f%p", "%I:%M%p")

# What follows the day: a clock time, then perhaps a zone's name and an offset.
_TIME = r"""(?xi) (?: T | : | ,?\s+ )
    (?<clock> \d\d? [:.] \d\d (?: [:.] \d\d (?: \.\d+ )? )? (?: \s* [ap] \.? m (?-u: \b ) \.? )? )
    \s* [a-z]{0,5} \s*
    (?: (?<sign> [+-] ) (?<hours> \d\d? ) :? (?<minutes> \d\d )? )? $"""

# polars knows only English. These are German, French, Spanish, Italian, Portuguese, Dutch and Scandinavian.
_MONTHS = {
    "jan": "januar jänner janvier janv enero ene gennaio gen janeiro januari",
    "feb": "februar février févr febrero febbraio fevereiro fev februari",
    "mar": "märz mär mrz mars marzo março maart mrt marts",
    "apr": "avril avr abril abr aprile",
    "may": "mai mayo maggio mag maio mei maj",
    "jun": "juni juin junio giugno giu junho",
    "jul": "juli juillet juil julio luglio lug julho",
    "aug": "août agosto ago augustus augusti",
    "sep": "sept septembre septiembre settembre set setembro",
    "oct": "oktober okt octobre octubre ottobre ott outubro out",
    "nov": "novembre noviembre novembro",
    "dec": "dezember dez décembre déc diciembre dic dicembre dezembro desember des",
}
_IN_ENGLISH = {name: month for month, names in _MONTHS.items() for name in names.split()}


class Dates(NamedTuple):
    days: Floats  # since 1970, with the time of day as the fraction; NaN where there is no date
    ambiguous: Bools  # rows that read two ways, where the file doesn't settle it


def read_dates(series: pl.Series, format: str | None = None, counts_from_1904: bool = False) -> Dates:
    """The time in each cell. With a strftime `format`, text is read in that way alone."""
    ambiguous = np.zeros(len(series), bool)
    if series.dtype in (pl.Date, pl.Datetime):
        return Dates(_days(series).to_numpy(writable=True), ambiguous)
    text = series.cast(pl.String)
    if series.dtype.is_float():
        text = text.str.strip_suffix(".0")
    if format is not None:
        check_format(format)
        return Dates(_read(text.str.strip_chars(), format).to_numpy(writable=True), ambiguous)

    days = _read_iso(text)
    unread = np.isnan(days) & text.is_not_null().to_numpy()
    if unread.any():
        serial_zero = _SERIAL_ZERO_OF_1904 if counts_from_1904 else _SERIAL_ZERO
        days[unread], ambiguous[unread] = _read_any(text.filter(unread), serial_zero)
    return Dates(days, ambiguous)


def check_format(format: str) -> None:
    """Refuses a strftime format that cannot read back a day that it wrote."""
    sample = pl.Series([datetime(2028, 10, 20)]).dt.replace_time_zone("UTC")
    try:
        is_sound = _read(sample.dt.strftime(format), format).equals(_days(sample))
    except pl.exceptions.PolarsError:
        is_sound = False
    if not format or not is_sound:
        raise BbcastError(
            f"the date format {quoted(format)} does not give a year, a month and a day",
            "Write it with strftime's codes, as in %d/%m/%Y or %d/%m/%Y %H:%M",
        )


def _days(times: pl.Series) -> pl.Series:
    """Days since 1970; null for an absurd date."""
    days = times.dt.epoch("ms") / 86_400_000
    return days.set((days < _FIRST_DAY) | (days >= _LAST_DAY + 1), None)


def _read(text: pl.Series, *formats: str) -> pl.Series:
    """Days since 1970, by the first of these formats that fits."""
    readings = [_days(text.str.to_datetime(each, time_unit="ms", strict=False, cache=False)) for each in formats]
    return pl.select(pl.coalesce(readings)).to_series()


def _read_iso(text: pl.Series) -> Floats:
    """The cells that are in the ISO format that fits the top of the column."""
    top = text.drop_nulls().head(10)
    for format in _ISO:
        if _read(top, format).is_not_null().any():
            return _read(text, format).to_numpy(writable=True)
    return np.full(len(text), np.nan)


def _read_any(text: pl.Series, serial_zero: int) -> Dates:
    """Cuts each cell into a day and a time, and reads each distinct one once."""
    cells = text.unique().to_frame("cell")
    trimmed = pl.col("cell").str.strip_chars()
    cells = cells.with_columns(day=trimmed.str.replace(_TIME, ""))
    cells = cells.with_columns(time=trimmed.str.strip_prefix(pl.col("day")))
    cells = cells.join(_read_days(cells["day"].unique(), serial_zero), on="day")
    cells = cells.join(_read_times(cells["time"].unique()), on="time")
    cells = cells.select("cell", "ambiguous", days=pl.col("days") + pl.col("seconds") / 86_400)
    rows = text.to_frame("cell").join(cells, on="cell", how="left", maintain_order="left")
    return Dates(rows["days"].to_numpy(), rows["ambiguous"].to_numpy())


def _read_times(written: pl.Series) -> pl.DataFrame:
    """Each time as written, with its `seconds` since midnight in UTC."""
    parts = written.str.extract_groups(_TIME).struct.unnest()
    clock = parts["clock"].fill_null("00:00").str.to_lowercase()
    clock = clock.str.replace(r"^(\d+)\.", "${1}:").str.replace(r"^(\d+:\d+)\.", "${1}:")  # as in 14.30.15
    clock = clock.str.replace(r"\s*([ap])\.?m\.?", "${1}m")
    clock = clock.str.replace(r"^(00?|1[3-9]|2\d)(:.*\d)[ap]m", "${1}${2}")  # as in 14:30 PM
    local = pl.coalesce([clock.str.to_time(each, strict=False) for each in _CLOCKS])

    hours, minutes = (parts[unit].cast(pl.Int64, strict=False).fill_null(0) for unit in ("hours", "minutes"))
    sign = pl.when(parts["sign"] == "-").then(-1).otherwise(1)
    offset = sign * (hours * 3600 + minutes * 60)
    return written.to_frame().with_columns(seconds=local.cast(pl.Int64) / 1e9 - offset)


def _read_days(written: pl.Series, serial_zero: int) -> pl.DataFrame:
    """Each day as written, with its `days` since 1970 and whether it is `ambiguous`."""
    slashed = _slashed(written)
    without_weekday = slashed.str.replace(r"^\p{L}+/", "")
    one_way = _read(slashed, *_ONE_WAY).fill_null(_read(without_weekday, *_ONE_WAY))
    one_way = one_way.fill_null(_read_serial(written, serial_zero))
    day_first = one_way.fill_null(_read(without_weekday, *_DAY_FIRST))
    month_first = one_way.fill_null(_read(without_weekday, *_MONTH_FIRST))

    # The file settles the order if some day can only be read in one, and none only in the other.
    needs_day_first = (day_first.is_not_null() & month_first.is_null()).any()
    needs_month_first = (month_first.is_not_null() & day_first.is_null()).any()
    is_settled = needs_day_first != needs_month_first
    return written.to_frame().with_columns(
        days=month_first if needs_month_first else day_first,
        ambiguous=pl.lit(False) if is_settled else day_first.ne_missing(month_first),
    )


def _read_serial(written: pl.Series, zero: int) -> pl.Series:
    """Days since 1970, from a spreadsheet's serial dates such as 44132."""
    days = written.str.replace(",", ".").cast(pl.Float64, strict=False) + zero
    return days.set(~days.floor().is_between(_FIRST_SERIAL_DAY, _LAST_SERIAL_DAY), None)


def _slashed(day: pl.Series) -> pl.Series:
    """`Oct. 20th, 2028` as `oct/20/2028`, and `20281020` as `2028/10/20`."""
    day = day.str.normalize("NFKC").str.to_lowercase()
    day = day.str.replace(r"^(\d{4})(\d\d)(\d\d)$", "${1}/${2}/${3}")
    day = day.str.replace(r"^\d\d?-\d\d?-\d\d$", "")  # the year could come first or last
    words = day.str.extract_all(r"\d+|\p{L}+")
    is_filler = pl.element().is_in(["st", "nd", "rd", "th", "of", "the", "at", "de", "er"])
    return words.list.eval(pl.element().filter(~is_filler).replace(_IN_ENGLISH)).list.join("/")
