"""The committed samples. NumPy's streams may change between versions, so their bytes are not compared."""

import polars as pl
import pytest

import bbcast
from bbcast.elections.presets import bundled
from tests.helpers import SAMPLES, said


@pytest.mark.parametrize(("year", "waves"), [("2018", 3), ("2020", 6)])
def test_samples_are_laid_out_as_simulate_writes_them(year, waves):
    columns = bbcast.simulate(respondents=1)["wave"].columns
    tables = {path.name: pl.read_csv(path) for path in (SAMPLES / year).iterdir()}
    found = {name: (table.columns, table.height) for name, table in tables.items()}
    assert found == {f"wave{wave + 1}.csv": (columns, 4500) for wave in range(waves)}


def test_raking_a_sample_reaches_the_bundled_demographics():
    raked = bbcast.weight(SAMPLES / "2020/wave4.csv", targets=SAMPLES / "targets.csv", trim=5)["wave"]
    nation = [
        row for row in bundled("demographics") if row["state"] == "US" and row["variable"] in ("age", "education")
    ]
    reached = [raked.filter(pl.col(row["variable"]) == row["level"])["weight"].sum() / 4500 for row in nation]
    assert reached == pytest.approx([float(row["share"]) for row in nation], abs=1e-4)
    assert raked["weight"].max() <= 5 + 1e-6


@pytest.mark.parametrize("year", ["2018", "2020"])
def test_samples_give_a_newcomer_no_warning(year):
    assert said(bbcast.national(SAMPLES / year, draws=0, strict=True), "warning") == ""
