"""Intervals and the college against plain counts of the draws, and what a seed may change."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast
from bbcast.elections.presets import bundled
from tests.helpers import OPTIONS, random_wave, row, said
from tests.stats.waves import small_wave, wave_of

SETTINGS = {"election": "us-president-2020", "draws": 101}
WAVES = {"1": random_wave(1), "2": random_wave(2)}
SHARES = [f"share_{option}" for option in OPTIONS]


@pytest.mark.parametrize("level", [50, 80, 97.5])
def test_intervals_and_p_lead_are_numpys_quantiles_of_the_draws_table(level):
    wave, settings, ends = small_wave(), {"draws": 200, "level": level}, [50 - level / 2, 50 + level / 2]
    tables, draws = bbcast.forecast(wave, **settings), bbcast.forecast(wave, table="draws", **settings)["draws"]
    for found in tables["states"].to_dicts():
        where = {"state": found["state"], "method": found["method"]}
        shares = draws.filter(**where)[SHARES].to_numpy()
        margins = shares[:, 0] - shares[:, 1]
        assert [found["margin_low"], found["margin_high"]] == pytest.approx(np.percentile(margins, ends))
        assert found["p_lead"] == np.mean(margins > 0)
        expected = np.vstack([[found[name] for name in SHARES], np.percentile(shares, ends, axis=0)])
        assert pytest.approx(expected) == tables["shares"].filter(**where)["share", "low", "high"].to_numpy().T


def test_college_equals_a_plain_count_from_the_draws_table():
    votes = {each["state"]: int(each["votes"]) for each in bundled("electoral_votes") if each["year"] == "2020"}
    won = {}
    for _, state, method, draw, *shares in bbcast.forecast(WAVES["1"], table="draws", **SETTINGS)["draws"].rows():
        won.setdefault(method, np.zeros((101, 3)))[draw - 1, shares.index(max(shares))] += votes[state]
    college = bbcast.national(WAVES["1"], **SETTINGS)["college"]
    assert set(college["method"]) == set(won) == {"own", "social", "winner", "bootstrap", "anchored"}
    for method, counts in won.items():
        expected = np.vstack([counts.mean(0), np.percentile(counts, [10, 90], axis=0), (counts >= 270).mean(0)])
        assert (
            pytest.approx(expected) == college.filter(method=method)["votes", "low", "high", "p_majority"].to_numpy().T
        )


def test_half_of_the_college_is_no_majority():
    wave, votes = (
        wave_of([[0.9, 0.1], [0.1, 0.9]] * 200, state=list("ab") * 200),
        pl.DataFrame({"state": ["a", "b"], "votes": 7}),
    )
    college = bbcast.national(wave, electoral_votes=votes)["college"]
    assert college["votes", "p_majority"].rows() == [(7, 0), (7, 0)]


def test_a_method_that_misses_a_state_has_no_college_row():
    tables = bbcast.national(WAVES["1"].filter(pl.col("state") != "WY"), **SETTINGS)
    assert set(tables["college"]["method"]) == {"anchored"}
    assert "WY" in said(tables, "note")


def test_the_same_seed_gives_the_same_bytes_in_another_process(cli, save):
    wave = save(pl.concat(each.with_columns(wave=pl.lit(label)) for label, each in WAVES.items()).write_csv())
    arguments = ("national", wave, "--election", "us-president-2020", "--draws", 101, "--format", "json", "--seed", 7)
    first, second = (cli(*arguments, env={"PYTHONHASHSEED": str(run)}) for run in (1, 2))
    assert '"p_majority"' in first.stdout
    assert first.stdout == second.stdout


@pytest.mark.parametrize("command", [bbcast.forecast, bbcast.national])
def test_seed_and_draws_move_intervals_but_no_point_forecast(command):
    usual, *others = (command(WAVES, **SETTINGS | how) for how in ({}, {"seed": 1}, {"draws": 20}, {"draws": 0}))
    main, drawn = next(iter(usual)), ["margin_low", "margin_high", "p_lead", "p_leader"]
    for other in others:
        assert_frame_equal(usual[main].drop(drawn), other[main].drop(drawn), check_exact=True)
        assert usual["change"]["change"].equals(other["change"]["change"])
        assert not usual[main]["margin_low"].equals(other[main]["margin_low"])


@pytest.mark.parametrize("command", [bbcast.forecast, bbcast.national])
def test_numbers_are_the_same_whatever_else_is_asked_for(command):
    together = command(WAVES, **SETTINGS)
    one_method, one_wave = command(WAVES, method="bootstrap", **SETTINGS), command({"2": WAVES["2"]}, **SETTINGS)
    for name, table in together.items():
        if name == "seats":
            continue
        assert table.height
        assert_frame_equal(command(WAVES, table=name, **SETTINGS)[name], table, check_exact=True)
        assert_frame_equal(one_method[name], table.filter(method="bootstrap") if "method" in table else table)
        if "wave" in table.columns and name not in ("change", "trend"):
            assert_frame_equal(one_wave[name], table.filter(wave="2"))


def test_a_bloc_margin_adds_its_options():
    wave = pl.DataFrame({"own_a": [30] * 2000, "own_b": 25, "own_c": 35, "own_d": 10})
    found = row(bbcast.national(wave, margin="a+b,c", shared_error=0)["national"], method="own")
    assert [found["margin"], found["margin_low"], found["p_lead"]] == pytest.approx([20, 20, 1], rel=0.01)


@pytest.mark.parametrize("draws", [20_000_000 // (51 * 3) + 1, 10**12])
def test_over_20_million_drawn_shares_are_refused(draws):
    with pytest.raises(bbcast.BbcastError, match=r"20 million.*draws"):
        bbcast.national(WAVES["1"], draws=draws)
