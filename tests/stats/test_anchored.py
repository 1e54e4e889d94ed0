"""The anchored forecast on a real poll, and its draws."""

import numpy as np
import polars as pl
import pytest

import bbcast
from tests.helpers import OPTIONS, ROOT, STATES, random_wave, row
from tests.stats.waves import result, shares_of, votes, wave_of

CODEBOOK = ROOT / "docs" / "codebooks" / "anes2016.toml"


def test_anes_2016_is_5_19_off_in_the_states_and_has_clinton_1_76_ahead(shared):
    poll, settings = shared / "polls" / "anes2016.csv", {"map": CODEBOOK, "election": "us-president-2016", "draws": 0}
    accuracy = row(bbcast.forecast(poll, **settings)["accuracy"], method="anchored")
    assert (accuracy["states"], accuracy["margin_mae"]) == pytest.approx((51, 5.19), abs=0.005)
    assert row(bbcast.national(poll, **settings)["national"], recommended=True)["margin"] == pytest.approx(
        1.76, abs=0.005
    )


def test_anes_2016_is_9_71_off_without_past_votes(shared, save):
    lines = [line for line in CODEBOOK.read_text().splitlines() if not line.startswith("past_vote")]
    codebook = save("\n".join(lines), "codebook.toml")
    found = bbcast.forecast(shared / "polls" / "anes2016.csv", map=codebook, election="us-president-2016", draws=0)
    assert row(found["accuracy"], method="anchored")["margin_mae"] == pytest.approx(9.71, abs=0.005)


def test_a_uniform_swing_moves_every_state_alike_polled_or_not():
    before, swing = result(2024), np.array([0.03, -0.03, 0])
    polled = [state for state in STATES if state != "WY"] * 2
    wave = wave_of([before[state] + swing for state in polled], state=polled)
    table = bbcast.forecast(wave, election="us-president-2028", draws=0)["states"]
    found = shares_of(table, "anchored")
    assert np.array([found[state] - before[state] for state in STATES]) == pytest.approx(np.tile(swing, (51, 1)))
    assert table.filter(state="WY")["method", "n", "recommended"].rows() == [("anchored", 0, True)]


def test_draws_have_the_shared_error_and_what_is_left_of_the_swing_spread():
    """With no sampling noise, trust is 8² / (8² + 6²) in the polled region and 0 in the other."""
    regions = pl.DataFrame({"state": ["polled", "unpolled"], "adults": [9, 1], "dem": 50, "rep": 50})
    tables = {"baseline": regions.drop("adults"), "population": regions["state", "adults"]}
    errors = {"shared_error": 2, "state_error": 6, "swing_spread": 8}
    wave = wave_of([[0.5, 0.5]] * 2, state=["polled"] * 2)
    draws = bbcast.forecast(wave, **tables, **errors, method="anchored", draws=20_000, table="draws")["draws"]
    covariance = np.cov((draws["share_dem"] - draws["share_rep"]).to_numpy().reshape(2, -1))
    assert covariance == pytest.approx(4 + np.diag([64 * 0.36, 64]), rel=0.03, abs=0.7)


def test_2028_starts_from_2024_and_has_a_college_but_nothing_to_score():
    wave, settings = random_wave(), {"election": "us-president-2028", "draws": 100}
    tables, total = bbcast.national(wave, **settings), sum(votes(2024).values())
    assert shares_of(tables["national"], "baseline", OPTIONS)[None] == pytest.approx(total / total.sum())
    assert tables["national"]["method"].to_list() == ["own", "social", "winner", "bootstrap", "anchored", "baseline"]
    assert row(tables["national"], recommended=True)["method"] == "anchored"
    assert tables["national"]["actual_margin"].is_null().all()
    assert tables["college"].filter(method="anchored")["votes"].sum() == pytest.approx(538)
    assert tables["accuracy"].is_empty()
    with pytest.raises(bbcast.BbcastError, match="--results"):
        bbcast.national(wave, table="accuracy", **settings)
