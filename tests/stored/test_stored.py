"""What users stored with a release opens whole in every later one.

Each folder has a release's `fit` table and codebooks, made-up waves for them, and the forecasts that it gave.
Never change those files.
"""

from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast

RUNS = [
    pytest.param(path.parent, *run, rows, id=f"{path.parent.name}/{run[2]}")
    for path in sorted(Path(__file__).parent.glob("*/expected.csv"))
    for run, rows in pl.read_csv(path).group_by("wave", "option", "stored", maintain_order=True)
]


@pytest.mark.parametrize(("folder", "wave", "option", "stored", "expected"), RUNS)
def test_a_stored_file_gives_the_forecast_that_its_release_gave(folder, wave, option, stored, expected):
    states = bbcast.forecast(folder / wave, draws=0, **{option: folder / stored})["states"]
    columns = ["state", "method", "n", "share_dem", "share_rep"]
    assert_frame_equal(states.select(columns), expected.select(columns), abs_tol=1e-9, rel_tol=0)
