"""Whether `change` tells a real move from noise."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import bbcast
from bbcast.stats.statistics import holm, two_sided_p
from tests.helpers import random_wave, row
from tests.outcomes.unchanged import ELECTION, moved, panel, strangers
from tests.stats.waves import small_wave

METHODS = ["own", "social", "winner", "bootstrap", "anchored"]
T = pl.col("change") / pl.col("se")


def changes(command, waves, draws=100, **settings):
    return command(waves, election=ELECTION, table="change", draws=draws, **settings)["change"]


def test_about_5_percent_of_unchanged_national_polls_are_flagged():
    table = changes(bbcast.national, strangers(61, 1500))
    assert 0.015 < (table["p"] < 0.05).mean() < 0.10
    spreads = dict(table.group_by("method").agg(T.std()).rows())
    assert spreads == pytest.approx(dict.fromkeys(METHODS, 1), abs=0.25)


def test_about_5_percent_of_unchanged_polls_have_any_state_flagged_though_most_states_are_tiny():
    table = changes(bbcast.forecast, strangers(61, 1000), draws=200)
    flagged = table.group_by("method", "wave").agg((pl.col("p") < 0.05).any()).group_by("method").agg(pl.mean("p"))
    assert flagged["p"].max() < 0.18  # own is flagged in 7.5% of 400 such polls, and 60 add 3.4 points of noise
    assert flagged["p"].mean() < 0.07
    assert 0.03 < table.select(T.abs() > 1.96).to_series().mean() < 0.07


def test_an_unchanged_panel_is_flagged_no_more_often():
    """A little less, since each wave gets its own small-state noise."""
    waves = panel(41, 2500)
    national, states = changes(bbcast.national, waves), changes(bbcast.forecast, waves)
    assert (national["p"] < 0.05).mean() < 0.08
    assert 0.7 < national.select(T.std()).item() < 1.1
    assert states.group_by("method", "wave").agg((pl.col("p") < 0.05).any())["p"].mean() < 0.05


def test_a_panel_finds_a_national_move_more_surely_than_strangers():
    first, second = panel(2, 4000).values()
    second = moved(second, 0.05)
    paired, unpaired = (changes(bbcast.national, {"1": first, "2": each}) for each in (second, second.drop("id")))
    assert paired["method"].to_list() == METHODS
    *of_the_poll, anchored = paired["change"]
    assert of_the_poll == pytest.approx([-2 * 0.05 * 51] * 4, abs=2.5)
    assert max(of_the_poll) < anchored < 0  # it trusts the poll only in part
    assert paired["p"].max() < 0.05
    assert (paired["se"] < 0.75 * unpaired["se"]).all()


def test_a_move_planted_in_one_state_is_found_there_alone():
    first, second = panel(2, 4000).values()
    table = changes(bbcast.forecast, {"1": first, "2": moved(second, 0.3, pl.col("state") == "TX")})
    real = table.filter(pl.col("p") < 0.05)
    assert real.filter(state="TX")["method"].to_list() == METHODS
    # The anchored forecast passes part of the move on to the nation, and to states like Texas.
    assert set(real.filter(pl.col("method") != "anchored")["state"]) == {"TX"}


@pytest.mark.parametrize("n", [150, 3000])
def test_se_is_the_textbook_one_for_overlapping_samples(n):
    """Each person's pull on the second mean less their pull on the first, squared and summed."""
    first = random_wave(1, n, ["one"])
    second = pl.concat([first.head(n // 2), random_wave(2, n, ["one"]).tail(n // 2)]).with_columns(
        pl.col("weight") ** 0.5
    )
    first, second = first.head(n * 9 // 10), second.tail(n * 9 // 10).reverse()
    pulls, means = np.zeros(n + 1), []
    for sign, wave in ((-1, first), (1, second)):
        margin, weight = (
            (wave["own_dem"] - wave["own_rep"]).to_numpy(),
            (wave["weight"] * wave["own_turnout"]).to_numpy(),
        )
        means.append(np.average(margin, weights=weight))
        pulls[wave["id"].to_numpy()] += sign * weight * (margin - means[-1]) / weight.sum()
    found = row(bbcast.national({"1": first, "2": second}, draws=5000, table="change")["change"], method="own")
    assert (found["previous"], found["wave"], found["overlap"]) == ("1", "2", n * 8 // 10)
    assert found["change"] == pytest.approx(means[1] - means[0])
    assert found["se"] == pytest.approx(np.linalg.norm(pulls), rel=0.05)
    assert found["p"] == pytest.approx(2 * stats.norm.sf(abs(found["change"]) / found["se"]), abs=0.005)


def test_people_are_matched_on_id_and_region():
    first = small_wave()
    movers = first.filter(state="north")["id"].head(5).to_list()
    second = first.with_columns(state=pl.when(pl.col("id").is_in(movers)).then(pl.lit("south")).otherwise("state"))
    table = bbcast.forecast({"1": first, "2": second}, method="own", draws=20)["change"]
    assert table["state", "overlap"].rows() == [("north", 25), ("south", 30), ("west", 30)]
    assert (row(table, state="west")["change"], row(table, state="west")["p"]) == (0, 1)


def test_without_draws_there_is_a_change_but_no_verdict():
    tables = bbcast.national({"1": small_wave(1), "2": small_wave(2)}, method="own", draws=0)
    assert tables["change"]["change", "se", "p"].row(0) == pytest.approx(
        (tables["national"]["margin"].diff()[1], None, None)
    )


@pytest.mark.parametrize(("freedom", "error"), [(4, 0.16), (10, 0.03), (40, 0.002), (5000, 1e-5)])
def test_p_is_close_to_scipys_student_t(freedom, error):
    expected = np.array([1, 0.5, 0.05, 0.01, 0.001])
    assert two_sided_p(stats.t.isf(expected / 2, freedom), np.array([freedom])) == pytest.approx(expected, rel=error)


def test_holm_equals_rs_p_adjust():
    found = holm(np.array([0.04, 0.01, np.nan, 0.03, 0.005, 0.7, 0.6]))
    assert found == pytest.approx([0.12, 0.05, np.nan, 0.12, 0.03, 1, 1], nan_ok=True)
