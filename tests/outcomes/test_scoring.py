"""Scores and yardsticks, worked by hand."""

import numpy as np
import polars as pl
import pytest

import bbcast
from tests.helpers import random_wave, row
from tests.stats.waves import poll_margins, result, votes, wave_of

# Margins: the poll +20, +10, −30; the result +10, −20, −20.
WAVE = wave_of([[0.55, 0.35, 0.1], [0.5, 0.4, 0.1], [0.3, 0.6, 0.1]] * 2, state=list("abc") * 2)
RESULTS = pl.DataFrame({"state": list("abc"), "dem": [500, 1200, 2400], "rep": [400, 1800, 3600], "other": [100, 0, 0]})
SCORES = ("states", "share_mae", "margin_mae", "bias", "called")


def scores(table, method, names=SCORES):
    found = row(table, method=method)
    return [found[name] for name in names]


def test_state_scores_count_each_state_once():
    tables = bbcast.forecast(WAVE, results=RESULTS, draws=0)
    expected = [[10, 10, 10 / 3], [-20, 30, 40 / 3], [-20, -10, 20 / 3]]
    assert tables["states"]["actual_margin", "margin_error", "share_error"].to_numpy() == pytest.approx(
        np.array(expected)
    )
    assert scores(tables["accuracy"], "own") == pytest.approx([3, 70 / 9, 50 / 3, 10, 2])
    assert scores(tables["accuracy"], "own", ["coverage", "brier"]) == [None, None]


def test_coverage_and_brier_of_certain_forecasts():
    """Everyone in a state agrees and there is no error, so only an exact forecast is covered."""
    results = pl.DataFrame({"state": list("abc"), "dem": [60, 40, 40], "rep": [40, 60, 60]})
    accuracy = bbcast.forecast(pl.concat([WAVE] * 50), results=results, shared_error=0, state_error=0)["accuracy"]
    assert scores(accuracy, "own", ["coverage", "brier"]) == pytest.approx([1 / 3, 1 / 3])


def test_coverage_and_brier_equal_a_count_from_the_state_table():
    tables = bbcast.forecast(random_wave(), election="us-president-2020", method="social", draws=100)
    low, high, actual, p = tables["states"]["margin_low", "margin_high", "actual_margin", "p_lead"].to_numpy().T
    expected = [np.mean((low <= actual) & (actual <= high)), np.mean((p - (actual > 0)) ** 2)]
    assert scores(tables["accuracy"], "social", ["coverage", "brier"]) == pytest.approx(expected)


def test_the_nation_is_scored_against_the_popular_vote_and_averaged_over_waves():
    """The result is 41 / 58 / 1, and the polls are 45 / 45 / 10 and 30 / 60 / 10."""
    tables = bbcast.national({"1": WAVE, "2": WAVE.filter(state="c")}, results=RESULTS, draws=0)
    assert tables["national"]["margin_error"].to_list() == pytest.approx([17, -13])
    assert tables["accuracy"].row(0) == pytest.approx(("own", 2, (26 / 3 + 22 / 3) / 2, 15, 2, True))


def test_results_are_rescaled_to_the_options_that_the_poll_offers():
    table = bbcast.forecast(wave_of([[0.5, 0.5]], state=["a"]), results=RESULTS, draws=0)["states"]
    assert scores(table, "own", ["actual_margin", "share_error"]) == pytest.approx([100 / 9, 50 / 9])


def test_an_option_that_the_results_lack_is_scored_as_other():
    wave = pl.DataFrame({"state": ["a"], "own_dem": 44, "own_rep": 40, "own_green": 12, "own_other": 4})
    assert bbcast.forecast(wave, results=RESULTS, draws=0)["states"]["share_error"][0] == pytest.approx((6 + 0 + 6) / 3)


def test_yardsticks_are_scored_as_given_on_the_polled_states_only():
    polls = pl.DataFrame({"state": list("abc"), "dem": [48, 45, 10], "rep": [44, 44, 80]})
    baseline = pl.DataFrame({"state": list("abc"), "dem": [300, 450, 100], "rep": [700, 550, 900]})
    tables = bbcast.forecast(WAVE.head(2), results=RESULTS, polls=polls, baseline=baseline, draws=50)
    published = row(tables["states"], state="a", method="polls")
    assert (published["margin"], published["share_other"]) == pytest.approx((4, 8))
    assert published["n"] is published["margin_low"] is published["p_lead"] is None
    assert scores(tables["accuracy"], "polls") == pytest.approx([2, (8 + 32) / 6, (6 + 21) / 2, (21 - 6) / 2, 1])
    assert scores(tables["accuracy"], "baseline") == pytest.approx([2, (60 + 10) / 6, (50 + 10) / 2, -20, 1])


def test_a_presets_yardsticks_are_its_published_average_and_the_result_before():
    wave, settings = random_wave(), {"election": "us-president-2020", "draws": 0}
    published, before = poll_margins(2020), sum(votes(2016).values())
    national, states = bbcast.national(wave, **settings)["national"], bbcast.forecast(wave, **settings)["states"]
    assert row(national, method="polls")["margin"] == pytest.approx(published.pop("US"))
    assert row(national, method="baseline")["share_dem"] == pytest.approx(100 * before[0] / before.sum())
    assert dict(states.filter(method="polls")["state", "margin"].rows()) == pytest.approx(published)
    assert row(states, method="baseline", state="OH")["share_rep"] == pytest.approx(100 * result(2016)["OH"][1])


def test_methods_keep_their_order_when_the_first_state_lacks_some():
    wave = random_wave().filter(pl.col("state") != "AK")
    accuracy = bbcast.forecast(wave, election="us-president-2020", draws=0)["accuracy"]
    assert accuracy["method"].to_list() == ["own", "social", "winner", "bootstrap", "anchored", "polls", "baseline"]
    waves = {"1": wave.select(pl.exclude("^own.*$")), "2": wave}
    assert bbcast.national(waves, election="us-president-2020", draws=0)["accuracy"]["method"].equals(
        accuracy["method"]
    )
