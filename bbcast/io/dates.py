"""Dates as exports write them, to UTC times. Neither the locale nor the time zone has a say."""

import re
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Floats
from bbcast.io.columns import as_categories, as_text, to_labels
from bbcast.io.text import key

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIME = (
    r"(?i)^(?<day>.*?)(?:(?:T|:|,?\s+)"
    r"(?<hour>[01]?\d|2[0-3])[:.](?<minute>[0-5]\d)(?:[:.](?<second>[0-6]\d(?:\.\d+)?))?\s*(?:(?<half>[ap])\.?m\b\.?)?"
    r"\s*[a-z]{0,5}\s*(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?)?$"
)
EPOCH = date(1970, 1, 1)


class Dates(NamedTuple):
    days: Floats  # since 1970, with the time of day as the fraction; NaN where there is no date
    ambiguous: Bools  # rows that read two ways, where the file doesn't settle it


def read_dates(series: pl.Series) -> Dates:
    if series.dtype in (pl.Date, pl.Datetime):
        days = series.dt.epoch("ms").cast(pl.Float64).to_numpy() / 86_400_000
        return Dates(days, np.zeros(len(days), bool))
    parts = as_text(series).str.strip_chars().str.extract_groups(_TIME).struct.unnest()
    written = to_labels([as_categories(parts["day"])])
    readings = np.array([_readings(text) for text in written.texts])
    # The file settles it if some date can only be day first, or only month first, but not both.
    settled = (np.isnan(readings[:, ::-1]) & ~np.isnan(readings)).any(axis=0)
    unclear = ~np.isnan(readings).all(axis=1) & (readings[:, 0] != readings[:, 1]) & (settled[0] == settled[1])
    days = readings[:, int(settled[1])][written.codes] + _seconds(parts) / 86_400
    return Dates(days, unclear[written.codes])


def _seconds(parts: pl.DataFrame) -> Floats:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % 12 + (half == "p") * 12)
    offset = (number("hours") * 60 + number("minutes")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    return parts.select((hour * 60 + number("minute") - offset) * 60 + number("second")).to_series().to_numpy()


def _readings(text: str) -> tuple[float, float]:
    """The day if read day first, and if read month first."""
    text = re.sub(r"(?<=\d\.) ", "", key(text))
    if found := re.fullmatch(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})()(\d\d)(\d\d)", text):
        year, _, month, day = (part for part in found.groups() if part is not None)
        return (_day(year, month, day),) * 2
    if found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})|(\d\d?)[/.](\d\d?)[/.](\d\d)", text):
        first, second, year = (part for part in found.groups() if part is not None)
        return _day(year, second, first), _day(year, first, second)
    months = [number for number, name in enumerate(_MONTHS, 1) if re.search(rf"(?<![a-z]){name}", text)]
    digits = re.findall(r"\d{1,4}", text)
    if len(months) == 1 and len(digits) == 2:
        day, year = sorted(digits, key=lambda part: len(part) == 4)
        return (_day(year, str(months[0]), day),) * 2
    return np.nan, np.nan


def _day(year: str, month: str, day: str) -> float:
    try:
        return (date(int(year) + (2000 if len(year) <= 2 else 0), int(month), int(day)) - EPOCH).days
    except ValueError:
        return np.nan
