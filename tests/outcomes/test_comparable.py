"""A move is measured only between waves that can be compared, and only on what both asked."""

import polars as pl
import pytest

import bbcast
from tests.helpers import random_wave, row, said
from tests.outcomes.unchanged import strangers
from tests.stats.waves import wave_of

SETTINGS = {"election": "us-president-2020", "draws": 50}


def with_past_votes():
    """Many more of them recall voting dem than would now, so past votes move the forecast."""
    wave = random_wave(n=1500)
    return wave.with_columns(past_vote=pl.Series(["dem"] * 3 + ["rep"] * 2).gather(pl.int_range(1500, eager=True) % 5))


@pytest.mark.parametrize("dropped", ["past_vote", "^winner_.*$", "^social_.*$", "^own_.*$", "own_turnout"])
@pytest.mark.parametrize("ids", [True, False], ids=["panel", "no ids"])
@pytest.mark.parametrize("first_is_whole", [True, False])
def test_the_same_answers_with_a_question_missing_are_no_move(dropped, ids, first_is_whole):
    whole = with_past_votes() if ids else with_past_votes().drop("id")
    waves = [whole, whole.drop(dropped)] if first_is_whole else [whole.drop(dropped), whole]
    change = bbcast.national(dict(zip("12", waves, strict=True)), table="change", **SETTINGS)["change"]
    assert "anchored" in change["method"]
    assert change["change"].abs().max() < 1e-8
    assert change["p"].min() > 0.99


def test_a_later_wave_gets_past_votes_by_id_and_an_earlier_one_does_not():
    whole = with_past_votes()
    waves = {"1": whole.drop("past_vote"), "2": whole, "3": whole.drop("past_vote").reverse()}
    result = bbcast.national(waves, method="anchored", **SETTINGS)
    without, asked, carried = result["national"]["margin"]
    assert carried == pytest.approx(asked)
    assert abs(without - asked) > 1
    assert "measured on what both asked" in said(result, "note")


def test_a_wave_is_compared_with_the_last_one_that_shares_a_region():
    waves = {f"w{i}": random_wave(i, 50, [state]) for i, state in enumerate(["CA", "TX", "CA", "TX"])}
    change = bbcast.forecast(waves, method="own", **SETTINGS)["change"]
    assert change["state", "previous", "wave"].rows() == [("CA", "w0", "w2"), ("TX", "w1", "w3")]


def test_waves_of_unknown_order_have_no_move(tmp_path):
    for seed, name in enumerate(["harvest", "frost"]):
        random_wave(seed).write_csv(tmp_path / f"{name}.csv")
    result = bbcast.national(tmp_path, draws=0)
    assert result["change"].is_empty()
    assert "order" in result.missing["change"]


def test_an_accuracy_table_says_when_its_methods_cover_different_states():
    every, most = random_wave(), random_wave().filter(pl.col("state") != "WY")
    table = bbcast.forecast({"1": every, "2": most}, table="accuracy", **SETTINGS)["accuracy"]
    assert table["wave", "same_states"].unique(maintain_order=True).rows() == [("1", True), ("2", False)]
    assert [row(table, wave="2", method=each)["states"] for each in ("own", "anchored", "baseline")] == [50, 51, 51]


@pytest.mark.parametrize("sizes", [(50, 2000), (2000, 50)])
def test_a_change_of_sample_size_is_no_move(sizes):
    waves = {str(i): wave_of(([[1, 0]] * 3 + [[0, 1]] * 2) * (n // 5), state=["OH"] * n) for i, n in enumerate(sizes)}
    change = bbcast.forecast(waves, table="change", **SETTINGS)["change"]
    assert change["method", "change"].rows() == [("own", 0), ("anchored", pytest.approx(0))]


def test_between_waves_of_one_size_the_anchored_move_is_the_gap_between_their_margins():
    result = bbcast.national(strangers(8, 1200), method="anchored", **SETTINGS)
    gaps = result["national"]["margin"].diff().drop_nulls()
    assert gaps.abs().max() > 0.5
    assert result["change"]["change"].to_list() == pytest.approx(gaps.to_list(), abs=0.05)


def test_an_oversample_of_one_state_is_no_move():
    def wave(in_pa, in_fl):
        votes = ([[1, 0]] * 3 + [[0, 1]] * 2) * (in_pa // 5) + ([[1, 0]] + [[0, 1]] * 4) * (in_fl // 5)
        return wave_of(votes, state=["PA"] * in_pa + ["FL"] * in_fl)

    change = bbcast.forecast([wave(3000, 300), wave(300, 3000)], method="anchored", **SETTINGS)["change"]
    assert change["change"].to_list() == pytest.approx([0, 0], abs=1e-8)


def test_a_later_wave_may_add_a_region():
    regions = ["north", "south", "east", "west"]
    wave = wave_of(([[1, 0]] * 3 + [[0, 1]] * 2) * 40, state=regions * 50)
    baseline = pl.DataFrame({"state": regions, "dem": 52, "rep": 48})
    waves = [wave.filter(pl.col("state") != "west"), wave, wave.filter(pl.col("state") != "west")]
    change = bbcast.forecast(waves, baseline=baseline, method="anchored", draws=20)["change"]
    assert change["change"].to_list() == pytest.approx([0] * 6, abs=1e-8)


def without(columns, where):
    return lambda wave: wave.with_columns(pl.when(~where).then(pl.col(columns)).name.keep())


IN_CALIFORNIA = pl.col("state") == "CA"
GAPS = {
    "a state": (bbcast.national, lambda wave: wave.filter(~IN_CALIFORNIA)),
    "all states but one, which is then weighted": (bbcast.forecast, lambda wave: wave.filter(state="FL")),
    "a state's question": (bbcast.national, without("^social_.*$", IN_CALIFORNIA)),
    "some past votes": (
        bbcast.national,
        without("past_vote", (pl.col("past_vote") == "dem") & (pl.col("id") % 4 == 0)),
    ),
    "some states' past votes": (
        bbcast.national,
        lambda wave: without("past_vote", pl.col("state") < "G")(wave).drop("id"),
    ),
}


@pytest.mark.parametrize("gap", GAPS)
@pytest.mark.parametrize("first_is_whole", [True, False])
def test_the_same_answers_with_a_gap_are_no_move(gap, first_is_whole):
    (command, cut), whole = GAPS[gap], with_past_votes()
    waves = [whole, cut(whole)] if first_is_whole else [cut(whole), whole]
    change = command(dict(zip("12", waves, strict=True)), table="change", **SETTINGS)["change"]
    assert set(change["method"]) == {"own", "social", "winner", "bootstrap", "anchored"}
    assert change["change"].abs().max() < 1e-8
