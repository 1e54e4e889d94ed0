"""Dates that a spreadsheet half converted, and good files that resemble them."""

import datetime as dt
import random

import polars as pl
import pytest
import xlsxwriter

import bbcast
from bbcast.io.dates import read_dates
from bbcast.io.swapped import first_swapped


def days(first, count, step=1):
    return [dt.datetime.fromisoformat(first) + dt.timedelta(step * number) for number in range(count)]


def half_converted(dates, text="%d/%m/%Y"):
    return [day.replace(month=day.day, day=day.month) if day.day <= 12 else day.strftime(text) for day in dates]


def workbook(path, dates):
    with xlsxwriter.Workbook(path, {"default_date_format": "m/d/yyyy"}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([["date", "own_a", "own_b"], *([day, 60, 40] for day in dates)]):
            sheet.write_row(number, 0, cells)
    return path


def as_csv(dates, shown):
    return "date,own_a,own_b\n" + "".join(f"{day if isinstance(day, str) else shown(day)},60,40\n" for day in dates)


def waves(path, **options):
    return bbcast.forecast(path, every="1d", draws=0, **options)["states"]["wave"].to_list()


def iso(dates):
    return [f"{day:%Y-%m-%d}" for day in dates]


@pytest.mark.parametrize("text", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M"])
@pytest.mark.parametrize(
    "dates", [days("2020-10-01", 20), days("2020-10-12 09:30", 3), days("2020-01-06", 52, 7), days("2020-01-02", 365)]
)
def test_a_workbook_is_refused(dates, text, tmp_path):
    with pytest.raises(bbcast.BbcastError, match=r"line 2, column date: .* swapped day and month"):
        waves(workbook(tmp_path / "w.xlsx", half_converted(dates, text)))


@pytest.mark.parametrize(
    "shown",
    [
        lambda day: f"{day:%Y-%m-%d}",
        lambda day: f"{day:%d-%b-%y}",
        lambda day: f"{day:%d/%m/%Y}",
        lambda day: (day - dt.datetime(1899, 12, 30)).days,
    ],
)
def test_a_csv_saved_from_it_is_refused(shown, save):
    with pytest.raises(bbcast.BbcastError, match="swapped day and month"):
        waves(save(as_csv(half_converted(days("2020-10-01", 20)), shown)))


def test_saving_in_the_order_that_swapped_them_puts_them_back(save):
    dates = days("2020-10-01", 20)
    assert waves(save(as_csv(half_converted(dates), lambda day: f"{day.month}/{day.day}/{day.year}"))) == iso(dates)


@pytest.mark.parametrize(
    "dates",
    [
        [dt.datetime(2020, month, 1) for month in range(1, 13)],
        [dt.datetime(2020, month, day) for month in range(1, 13) for day in (1, 15)],
        [dt.datetime(2020, 3, 5), dt.datetime(2020, 4, 5), dt.datetime(2020, 5, 20)],
        [dt.datetime(2020, month, day) for month, day in ((8, 10), (9, 10), (10, 15))],
        [dt.datetime(2020, month, 10) for month in range(3, 11)] + days("2020-10-17", 3, 7),
        [dt.datetime(2020, 1, 15)] + [dt.datetime(2020, month, 1) for month in range(2, 11)],
    ],
)
def test_monthly_waves_pass(dates, tmp_path):
    assert waves(workbook(tmp_path / "w.xlsx", dates)) == iso(dates)


def test_a_date_typed_as_text_among_real_ones_passes(tmp_path):
    dates = days("2020-10-05", 9)
    assert waves(workbook(tmp_path / "w.xlsx", [*dates[:-1], "13/10/2020"])) == iso(dates)


def test_a_format_vouches_for_the_dates(tmp_path):
    dates = [dt.datetime(2020, month, day, 9, 30) for month, day in ((10, 13), (11, 10), (12, 10))]
    path = workbook(tmp_path / "w.xlsx", dates)
    with pytest.raises(bbcast.BbcastError, match="give their format"):
        waves(path)
    assert waves(path, map={"date": {"from": "date", "format": "%d/%m/%Y"}}) == iso(dates)


def test_a_run_that_can_do_without_the_dates_says_why_it_left_them_out(tmp_path):
    path = workbook(tmp_path / "w.xlsx", half_converted(days("2020-10-01", 20)))
    with pytest.warns(bbcast.DataWarning, match=r"Left out date.* line 2, .* swapped day and month"):
        bbcast.check(path)


def test_random_fieldwork_passes():
    chance = random.Random(1)
    for _ in range(200):
        length, step = chance.randint(1, 20), chance.choice([7, 14, 30, 91])
        starts = days(f"2020-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", chance.randint(1, 12), step)
        written = pl.Series([day for start in starts for day in days(str(start), length)])
        assert first_swapped(written, read_dates(written).days) is None
