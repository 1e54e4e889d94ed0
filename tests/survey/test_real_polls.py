"""The example codebooks on real polls, against figures computed outside bbcast."""

import polars as pl
import pytest

import bbcast
from tests.helpers import ROOT, row

BOOKS = ROOT / "docs" / "codebooks"
ANES = {"map": BOOKS / "anes2016.toml", "election": "us-president-2016", "draws": 0}
EXPECTED_WINNER = ANES | {"map": BOOKS / "anes2016-winner.toml"}


def test_anes_national_own_forecast(shared):
    own = row(bbcast.national(shared / "polls/anes2016.csv", strict=True, **ANES)["national"], method="own")
    assert [own[name] for name in ("n", "share_dem", "share_rep", "share_other")] == pytest.approx(
        [3430, 49.12, 40.36, 10.52], abs=0.005
    )


def test_anes_state_errors_beside_the_yardsticks(shared):
    accuracy = bbcast.forecast(shared / "polls/anes2016.csv", **ANES)["accuracy"]
    errors = [row(accuracy, method=method)["margin_mae"] for method in ("own", "polls", "baseline")]
    assert errors == pytest.approx([13.94, 5.54, 6.17], abs=0.005)


def test_anes_expected_winner_as_shares_runs_in_all_51_states(shared):
    path = shared / "polls/anes2016.csv"
    assert bbcast.fit(path, map=EXPECTED_WINNER["map"])["parameters"]["own_slope"].count() == 51
    assert bbcast.forecast(path, method="bootstrap", **EXPECTED_WINNER)["states"]["margin"].count() == 51


def test_anes_expected_winner_as_a_name_is_refused(shared, save):
    bare = 'winner = { from = "V161148", values = { 1 = "dem", 2 = "rep" }, missing = [3, 5, 6, 7, 8, 9] }'
    with pytest.raises(bbcast.BbcastError, match="who will win"):
        bbcast.fit(shared / "polls/anes2016.csv", map=save(ANES["map"].read_text() + bare, "book.toml"))


def test_texas_has_trump_ahead_by_about_5_with_or_without_a_row_from_elsewhere(shared):
    texas, california = (pl.read_csv(shared / f"polls/rp2020_{state}.csv") for state in ("tx", "ca"))
    for wave in (shared / "polls/rp2020_tx.csv", pl.concat([texas, california.head(1)])):
        states = bbcast.forecast(wave, map=BOOKS / "rp2020.toml", election="us-president-2020")["states"]
        # The publisher's weighted shares of all rows are 44.55 and 49.65; 96.12% name a candidate.
        assert row(states, state="TX", method="own")["margin"] == pytest.approx((44.55 - 49.65) / 0.9612, abs=0.02)


def test_early_voters_in_california_count_though_they_skip_the_turnout_question(shared):
    wave = pl.read_csv(shared / "polls/rp2020_ca.csv")
    likely = {"Very likely": 95, "Likely": 80, "Somewhat likely": 65, "Neither likely nor unlikely": 50}
    likely |= {"Somewhat unlikely": 35, "Unlikely": 20, "Very unlikely": 5}
    turnout = pl.when(lv_already_voted="Yes").then(100).when(lv_plan_vote="No").then(0)
    turnout = turnout.otherwise(pl.col("lv_likely").replace_strict(likely, default=None))
    vote = pl.col("vote_trump_biden")
    voters = wave.filter(vote.str.contains("Biden|Trump|Another")).with_columns(w=pl.col("weight") * turnout)
    lead = vote.str.contains("Biden").cast(int) - vote.str.contains("Trump").cast(int)
    expected = voters.select(100 * (pl.col("w") * lead).sum() / pl.col("w").sum()).item()
    states = bbcast.forecast(shared / "polls/rp2020_ca.csv", map=BOOKS / "rp2020-turnout.toml", strict=True)["states"]
    assert states["margin"][0] == pytest.approx(expected)
