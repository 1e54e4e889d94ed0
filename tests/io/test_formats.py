"""Parquet, Stata and SPSS, and what holds for every format."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from polars.testing import assert_frame_equal

import bbcast
from bbcast.io.header import SAMPLE_ROWS
from bbcast.io.problems import Log
from tests.helpers import random_wave, said
from tests.io.tables import columns_of, table_of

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


@pytest.mark.parametrize("suffix", ["dta", "parquet"])
def test_single_precision_numbers_match_the_codebook(suffix, tmp_path, save):
    wave = pd.DataFrame({"own_dem": [100, 0], "own_rep": [0, 100], "own_turnout": np.float32([99.9, 50])})
    path = tmp_path / f"wave.{suffix}"
    wave.to_stata(path) if suffix == "dta" else wave.to_parquet(path)
    assert bbcast.forecast(path, map=save("missing = [99.9]", "b.toml"), draws=0)["states"]["margin"][0] == 0


SPSS_DAY = 13_822_531_200  # 20 October 2020, in seconds from 14 October 1582


@pytest.mark.parametrize(
    ("suffix", "display", "stored", "shown"),
    [
        *(("dta", display, 22208, "2020-10-20") for display in ("%td", "%tdDD/NN/CCYY", "%-tdMon_dd", "%dM_d,_CY")),
        ("dta", "%tcDDmonCCYY_HH:MM", 22208.5 * 86_400_000, "2020-10-20 12:00:00"),
        ("dta", "%tcHH:MM", 22208.5 * 86_400_000, "2020-10-20 12:00:00"),
        ("dta", "%tw", 60 * 52 + 2, "2020-01-15"),
        ("dta", "%tm", 60 * 12 + 9, "2020-10-01"),
        ("dta", "%tq", -1, "1959-10-01"),
        ("dta", "%th", 121, "2020-07-01"),
        ("dta", "%ty", 2020, "2020.0"),
        *(("sav", display, SPSS_DAY, "2020-10-20") for display in ("ADATE10", "JDATE7", "WKYR10", "MOYR8", "QYR8")),
        ("sav", "DATETIME20", SPSS_DAY + 60, "2020-10-20 00:01:00"),
        ("sav", "TIME8", 90_000, "25:00:00"),
        ("sav", "DOLLAR8", 5, "5.0"),
    ],
)
def test_a_date_in_any_display_format(suffix, display, stored, shown, tmp_path):
    WRITERS[suffix](pl.DataFrame({"d": [float(stored), None]}), path := tmp_path / "w", variable_format={"d": display})
    assert [str(cell) for cell in columns_of(path)["d"]] == [shown, "None"]


@pytest.mark.parametrize("far", [6.3e12, 1e300, -1e15])
@pytest.mark.parametrize(("suffix", "display", "day"), [("sav", "DATETIME20", SPSS_DAY), ("dta", "%td", 22208)])
def test_a_date_past_any_calendar_costs_only_its_row(suffix, display, day, far, tmp_path):
    wave = pl.DataFrame({"date": [far] + [float(day)] * 9, "own_dem": 60, "own_rep": 40})
    WRITERS[suffix](wave, path := tmp_path / f"w.{suffix}", variable_format={"date": display})
    result = bbcast.forecast(path, every="1d", draws=0)
    assert result["states"].select("wave", "n").rows() == [("2020-10-20", 9)]
    assert "line 2, column date" in said(result, "warning")


def with_stray_bytes(suffix, path):
    """A file in UTF-8, but for one value label and one cell in Windows-1250."""
    wave = pl.DataFrame({"town": ["Zürich", "Genève"], "code": [1, 2], "note": ["?#?#", "a"], "own_a": 60, "own_b": 40})
    WRITERS[suffix](wave, path, variable_value_labels={"code": {1: "?#?#", 2: "Köln"}})
    path.write_bytes(path.read_bytes().replace(b"?#?#", "Łódź".encode("cp1250")))
    return path


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_text_in_another_encoding_costs_nothing_else(suffix, tmp_path):
    path = with_stray_bytes(suffix, tmp_path / f"w.{suffix}")
    assert "Windows-1252" not in said(bbcast.forecast(path, draws=0))
    log = Log()
    assert columns_of(path, log)["town"] == ["Zürich", "Genève"]
    assert "--encoding" in log.messages()[0].text
    assert columns_of(path, encoding="cp1250")["note"] == ["Łódź", "a"]
    assert table_of(path, encoding="cp1250").value_labels[1] == {"1": "Łódź", "2": "Köln"}


@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_stata_files_as_pandas_saves_them_under_any_name(version, tmp_path):
    wave = pd.DataFrame({"town": ["Zürich"], "vote": pd.Categorical(["Grüne"]), "day": [pd.Timestamp("2020-10-20")]})
    wave.to_stata(path := tmp_path / "w", version=version, write_index=False, convert_dates={"day": "td"})
    assert columns_of(path) == {"town": ["Zürich"], "vote": [0], "day": [dt.date(2020, 10, 20)]}
    assert table_of(path).value_labels == {1: {"0": "Grüne"}}


@pytest.mark.parametrize(("suffix", "how"), [("dta", {}), ("sav", {"row_compress": True}), ("sav", {"compress": True})])
def test_a_file_that_is_read_in_parts_keeps_every_row(suffix, how, tmp_path, monkeypatch):
    monkeypatch.setattr("bbcast.io.labelled._CELLS_AT_ONCE", 14)
    wave = pl.DataFrame({"a": [None] * 10 + list(range(20)), "b": [str(i) for i in range(30)]})
    WRITERS[suffix](wave, path := tmp_path / "w", **how)
    assert columns_of(path) == wave.to_dict(as_series=False)


def test_parquet_columns_of_any_type_pass_through_every_command(tmp_path, save, capfd):
    late = dt.datetime(2020, 10, 20, 23, tzinfo=dt.UTC)
    wave = pa.table(
        {
            "date": pa.array([late, late], pa.timestamp("us", "+05:30")),
            "own_dem": [Decimal("60.500"), Decimal("29.500")],
            "own_rep": [39.5, 70.5],
            "sex": pa.array(["f", "m"]).dictionary_encode(),
            "took": [dt.timedelta(minutes=5), None],
            "tags": [["a"], []],
            "more": [{"a": 1}, None],
            "blob": [b"\xff", b"x"],
            "far": pa.array([2**31 - 1, 0], pa.date32()),
            "nothing": [None, None],
        }
    )
    pq.write_table(wave, path := tmp_path / "w.parquet")
    for given in (path, wave):
        states = bbcast.forecast(given, every="1d", draws=0)["states"]
        assert states.select("wave", "margin").row(0) == ("2020-10-20", pytest.approx(-10))
        bbcast.check(given)
        (weighted, *_) = bbcast.weight(given, targets=save("variable,level,share\nsex,f,50\nsex,m,50\n")).values()
        assert weighted.select("took", "tags", "far").row(0) == ("0:05:00", '["a"]', "2147483647")
        weighted.write_csv()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_variable_labels_are_the_wording(suffix, tmp_path):
    WRITERS[suffix](pl.DataFrame({"a": [1], "b": [2]}), path := tmp_path / "w", column_labels={"b": "Für wen?"})
    assert table_of(path).wording == {1: "Für wen?"}


@pytest.mark.parametrize("suffix", ["dta", "sav", "parquet"])
def test_a_sample_is_the_top_of_each_column(suffix, tmp_path):
    frame, path = pl.DataFrame({"a": [f"a{row}" for row in range(100)]}), tmp_path / f"w.{suffix}"
    writers = {"dta": pyreadstat.write_dta, "sav": pyreadstat.write_sav, "parquet": pl.DataFrame.write_parquet}
    writers[suffix](frame, path)
    assert table_of(path).sample([0]) == [[f"a{row}" for row in range(SAMPLE_ROWS)]]
