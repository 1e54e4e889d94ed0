"""Dates, against values worked out by hand."""

import datetime as dt
import random

import numpy as np
import polars as pl
import pytest

from bbcast import BbcastError
from bbcast.io.dates import EPOCH, read_dates


def times(*cells, format=None):
    dates = read_dates(pl.Series(cells), format)
    assert not dates.ambiguous.any()
    start = dt.datetime.combine(EPOCH, dt.time())
    return [None if np.isnan(day) else str(start + dt.timedelta(seconds=round(day * 86400))) for day in dates.days]


@pytest.mark.parametrize(
    "cell",
    [
        *("2020-10-20", " 2020-10-20 ", "2020/10/20", "20201020", 20201020, 20201020.0, "2020-Oct-20"),
        *("20.10.2020", "20. 10. 2020", "20-10-2020", "10/20/2020", "10/20/20", "Tue 10/20/2020"),
        *("20oct2020", "20-Oct-20", "Oct. 20, 2020", "Tuesday, October 20th, 2020", "20th of October 2020"),
        *("20. Oktober 2020", "mar. 20 oct. 2020", "martes, 20 de octubre de 2020", "20 ottobre 2020"),
        *("44124", 44124, 44124.0, dt.date(2020, 10, 20)),
    ],
)
def test_ways_to_write_a_day(cell):
    assert times(cell) == ["2020-10-20 00:00:00"]


@pytest.mark.parametrize(
    ("cell", "utc"),
    [
        ("2020-10-20T23:30:00-05:00", "2020-10-21 04:30:00"),
        ("2020-10-20 01:00 +0530", "2020-10-19 19:30:00"),
        ("2020-10-20T01:02:03.25Z", "2020-10-20 01:02:03"),
        ("2020/10/20 2:30:15 PM GMT+2", "2020-10-20 12:30:15"),
        ("2020-10-20 14:30:00 CEST", "2020-10-20 14:30:00"),
        ("20.10.2020 10:15 MESZ", "2020-10-20 10:15:00"),
        ("10/20/2020 3:05 p.m.", "2020-10-20 15:05:00"),
        ("20OCT2020:14:30:00", "2020-10-20 14:30:00"),
        ("20. 10. 2020 14.30", "2020-10-20 14:30:00"),
        ("10/20/2020 12:15 AM", "2020-10-20 00:15:00"),
        ("10/20/2020 1:15:00 pm", "2020-10-20 13:15:00"),
        ("10/20/2020 14:30 PM", "2020-10-20 14:30:00"),
        ("October 20, 2020 at 1:15\u202fPM", "2020-10-20 13:15:00"),
        ("44124,75", "2020-10-20 18:00:00"),
    ],
)
def test_times_go_by_utc(cell, utc):
    assert times(cell) == [utc]


def test_a_weekday_is_never_a_month():
    assert times("mar. 5 déc. 2028", "mar. 5 xyz 2028", "5 marraskuuta 2028") == ["2028-12-05 00:00:00", None, None]


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "soon",
        "Oct 2020",
        "2020",
        "202010",
        "7",
        "99999",
        "20-10-20",
        "2020-02-30",
        "2020-10-20 25:00",
        "9999-12-31",
    ],
)
def test_what_is_no_date(cell):
    assert times(cell, None, "2020-10-20") == [None, None, "2020-10-20 00:00:00"]


def test_an_absurd_date_in_a_typed_column_is_none():
    assert times(dt.date(1582, 10, 14), dt.date(9999, 1, 1), None) == [None] * 3


def test_one_date_settles_the_order_for_its_file():
    assert times("03/04/2020", "13/04/2020")[0] == "2020-04-03 00:00:00"
    assert times("03/04/2020", "04/13/2020")[0] == "2020-03-04 00:00:00"
    assert read_dates(pl.Series(["04/04/2020", "03/04/2020"])).ambiguous.tolist() == [False, True]
    assert read_dates(pl.Series(["13/04/2020", "04/13/2020"])).ambiguous.all()


def test_a_format_settles_it_too_and_is_the_only_one_tried():
    assert times("03/04/2020", "2020-04-03", format="%d/%m/%Y") == ["2020-04-03 00:00:00", None]
    assert times("20-10-03 01h30 +0200", format="%y-%m-%d %Hh%M %z") == ["2020-10-02 23:30:00"]
    assert times(1603152000, format="%s") == ["2020-10-20 00:00:00"]


@pytest.mark.parametrize(
    "format", ["", "%", "%Q", "dd/mm/yyyy", "%d/%m", "%Y-%m", "%Y-%m-%d %H", "%F %I:%M", "%F %#z%"]
)
def test_a_bad_format_is_refused_quietly(format, capfd):
    with pytest.raises(BbcastError, match="date format"):
        read_dates(pl.Series(["2020-10-20"]), format)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("format", ["%Y-%m-%d %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%a %d %b %Y %X"])
def test_random_times_come_back_as_python_wrote_them(format):
    chance = random.Random(1)
    written = [dt.datetime(2000, 1, 1) + dt.timedelta(seconds=chance.randrange(10**9)) for _ in range(300)]
    assert times(*(each.strftime(format) for each in written)) == [str(each) for each in written]
