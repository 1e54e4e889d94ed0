"""Excel, Parquet, Stata and SPSS."""

import datetime as dt

import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

import bbcast
from tests.helpers import random_wave, row, said

WRITERS = {
    "xlsx": lambda frame, path: frame.write_excel(path),
    "parquet": lambda frame, path: frame.write_parquet(path),
    "dta": lambda frame, path, **how: pyreadstat.write_dta(frame, str(path), **how),
    "sav": lambda frame, path, **how: pyreadstat.write_sav(frame, str(path), **how),
}


@pytest.mark.parametrize("when", [dt.date(2020, 10, 1), dt.datetime(2020, 10, 1, 23, 30)])
@pytest.mark.parametrize("suffix", WRITERS)
def test_same_forecast_as_the_frame_with_the_formats_own_dates(suffix, when, tmp_path):
    wave = random_wave(n=56, states=["CA", "TX"]).with_columns(
        date=pl.Series([when + dt.timedelta(i % 28) for i in range(56)])
    )
    WRITERS[suffix](wave, path := tmp_path / f"wave.{suffix}")
    states = bbcast.forecast(path, every="14d", draws=20)["states"]
    assert states["wave"].unique(maintain_order=True).to_list() == ["2020-10-01", "2020-10-15"]
    assert_frame_equal(states, bbcast.forecast(wave, every="14d", draws=20)["states"])


@pytest.mark.parametrize("values", ['{ Biden = "dem", Trump = "rep" }', '{ 1 = "dem", 2 = "rep" }'])
@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_a_codebook_may_use_labels_or_codes(suffix, values, tmp_path, save):
    wave = pl.DataFrame({"state": [1, 1, 1, 1], "vote": [1, 1, 2, 9]})
    labels = {"state": {1: "5. California"}, "vote": {1: "Biden", 2: "Trump", 9: "Refused"}}
    WRITERS[suffix](wave, path := tmp_path / f"wave.{suffix}", variable_value_labels=labels)
    result = bbcast.forecast(
        path, map=save(f'missing = ["Refused"]\nown = {{ from = "vote", values = {values} }}', "b.toml")
    )
    assert result["states"].select("state", "n", "share_dem").row(0) == ("CA", 3, pytest.approx(200 / 3))
    assert said(result, "warning") == ""


@pytest.mark.parametrize(
    ("suffix", "cell", "declared"),
    [
        ("sav", 99.0, {"missing_ranges": {"own_other": [99.0]}}),
        ("dta", "a", {"missing_user_values": {"own_other": ["a"]}}),
    ],
)
def test_declared_missing_values_are_blank(suffix, cell, declared, tmp_path):
    other = pl.Series([10.0, cell], dtype=pl.Object if cell == "a" else pl.Float64)
    wave = pl.DataFrame({"own_dem": [50.0, 60.0], "own_rep": [40.0, 40.0], "own_other": other})
    WRITERS[suffix](wave, path := tmp_path / f"wave.{suffix}", **declared)
    assert bbcast.forecast(path)["states"].select("n", "share_other").row(0) == (2, pytest.approx(5))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_column_that_is_empty_for_100_000_rows_is_still_read(suffix, tmp_path):
    wave = pl.DataFrame({"own_dem": [100] * 100_000 + [None], "own_rep": [None] * 100_000 + [100]})
    (WRITERS | {"csv": pl.DataFrame.write_csv})[suffix](wave, path := tmp_path / f"wave.{suffix}")
    assert bbcast.forecast(path, draws=0)["states"]["share_rep"][0] == pytest.approx(100 / 100_001)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 1, cells)
    return path


def test_a_workbook_with_notes_a_title_wording_and_totals(tmp_path):
    rows = [[], ["Our poll"], ["state", "own_dem", "own_rep"], ["Where?", "Democrat?", "Republican?"]]
    rows += [["CA", 60, 40]] * 30 + [[], ["CA", "70 %", 30], ["CA", "what", 30], ["Total", 1870, 1260]]
    result = bbcast.forecast(workbook(tmp_path / "w.xlsx", Notes=[["Made by us"]], Data=rows))
    assert row(result["states"], state="CA")["share_dem"] == pytest.approx(1870 / 31)
    assert said(result, "warning").startswith("1 answer left out")
    assert "line 37, column own_dem ('what')" in said(result, "warning")


def test_two_sheets_of_answers_are_refused_rather_than_one_dropped(tmp_path):
    rows = [["own_dem", "own_rep"], [60, 40]]
    with pytest.raises(bbcast.BbcastError, match="June and May both hold"):
        bbcast.forecast(workbook(tmp_path / "w.xlsx", May=rows, June=[["own_dem", "own_rep", "weight"], [50, 50, 1]]))


def test_a_formula_error_is_reported(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([["own_dem", "own_rep"], [60, 40], [None, 100]]):
            sheet.write_row(number, 1, cells)
        sheet.write_formula("B3", "=#REF!", None, "#REF!")
    with pytest.raises(bbcast.BbcastError, match=r"line 3, column own_dem: .*'#REF!'"):
        bbcast.forecast(path, strict=True)


def test_a_stray_cell_far_out_is_refused_and_a_chart_sheet_passes_quietly(tmp_path, cli):
    for name, last in (("far.xlsx", "XFD1048576"), ("near.xlsx", "C2")):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet, chart = book.add_worksheet(), book.add_chart({"type": "bar"})
            sheet.write_row(0, 0, ["own_dem", "own_rep", "note"])
            sheet.write_row(1, 0, [60, 40])
            sheet.write(last, "x")
            chart.add_series({"values": "=Sheet1!$A$2:$B$2"})
            book.add_chartsheet().set_chart(chart)
    assert "reaches to cell XFD1048576" in cli("national", "far.xlsx").stderr
    assert cli("national", "near.xlsx").stderr == ""


def test_one_typed_decimal_comma_leaves_excels_own_numbers_alone_and_other_sheets_do_no_harm(tmp_path, cli):
    rows = [["empty", "weight", "own_dem", "own_rep"], [None, 1.125, 100, 0], [None, "0,75", 0, 100]]
    workbook(tmp_path / "w.xlsx", Quotas=[["state", "age", "n"], ["CA", 30, 2]], Data=rows)
    done = cli("national", "w.xlsx", "--table", "shares", "--draws", "0")
    assert (done.stdout.splitlines()[1], done.stderr) == ("w,own,dem,60.0,,", "")
