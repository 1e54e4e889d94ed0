"""The tables of representativeness against plain calculations."""

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.elections.presets import bundled
from tests.commands.hidden import LEVELS, SETTINGS, hidden_wave, of_state, split_by_hand
from tests.helpers import row
from tests.stats.waves import adults, wave_of

WAVE = hidden_wave()


def census(variable):
    """By state, in the order of the levels."""
    shares = {}
    for each in bundled("demographics"):
        if each["variable"] == variable:
            shares.setdefault(each["state"], []).append(float(each["share"]))
    return {state: np.array(values) / sum(values) for state, values in shares.items()}


def mean_and_se(values):
    weight, x = WAVE.select("weight", values).drop_nulls().to_numpy().T
    mean = np.average(x, weights=weight)
    return mean, np.sqrt(np.sum(weight**2 * (x - mean) ** 2)) / weight.sum()


@pytest.mark.parametrize("variable", LEVELS)
def test_demographics_are_weighted_means_with_their_standard_errors(variable):
    table = bbcast.representativeness(WAVE, **SETTINGS)["demographics"].filter(variable=variable)
    for found, level, population in zip(table.rows(), LEVELS[variable], census(variable)["US"], strict=True):
        sample, circle = mean_and_se((pl.col(variable) == level) * 100), mean_and_se(f"circle_{variable}_{level}")
        assert found[2:] == pytest.approx((level, *sample, *circle, 100 * population))


@pytest.mark.parametrize("variable", LEVELS)
def test_split_equals_a_median_split_in_polars(variable):
    table = bbcast.representativeness(WAVE, **SETTINGS)["split"]
    levels = enumerate(LEVELS[variable])
    gap = sum((pl.col(f"circle_{variable}_{level}") - of_state(census(variable), k)).abs() for k, level in levels)
    for group, numbers in split_by_hand(WAVE, gap, "farther", "closer").items():
        assert table.filter(variable=variable, group=group).row(0)[3:] == pytest.approx(numbers)


def test_a_poll_of_two_states_is_compared_with_their_population():
    table = bbcast.representativeness(WAVE.filter(pl.col("state").is_in(["FL", "UT"])), **SETTINGS)["demographics"]
    expected = np.average([census("age")[s] for s in ("FL", "UT")], 0, [adults(2020)[s] for s in ("FL", "UT")])
    assert table.filter(variable="age")["population"].to_list() == pytest.approx(100 * expected)


def test_circles_that_mirror_their_state_are_closer_and_so_are_ties_and_people_alone():
    """Region a is 60% young and votes 50–50. Its median gap is 10, which two people share."""
    young, social = np.array([60, 50, 70, 90, 0]), [[0.5, 0.5], [0.6, 0.4], [0.4, 0.6], [1, 0], [0.7, 0.3]]
    wave = wave_of(None, social, state=list("aaaab"), circle_age_young=young, circle_age_old=100 - young)
    demographics = {"state": list("aabb"), "variable": "age", "level": ["young", "old"] * 2, "share": [0.6, 0.4] * 2}
    results = pl.DataFrame({"state": ["a", "b"], "dem": 50, "rep": 50})
    table = bbcast.representativeness(wave, results=results, demographics=pl.DataFrame(demographics))["split"]
    assert table["group"].to_list() == ["closer", "farther", "all"]
    expected = np.array([[4, 10, 20], [1, 50, 100], [5, 18, 36]])
    assert table["n", "share_error", "margin_error"].to_numpy() == pytest.approx(expected)


def test_age_in_years_alone_gives_the_samples_shares():
    wave = wave_of([[1, 0]] * 4, state=["OH"] * 4, age=[29, 30, 49, 70], weight=[1, 2, 3, 4])
    table = bbcast.representativeness(wave)["demographics"]
    assert table["sample"].to_list() == pytest.approx([10, 50, 0, 40])
    assert row(table, level="70+")["circle"] is None


@pytest.mark.parametrize(
    ("dropped", "settings", "named"),
    [
        ("^(circle_.*|age|education)$", SETTINGS, "circle_age_18_29"),
        ("^circle_.*$", SETTINGS | {"table": "split"}, "circle_age"),
        ("^social_.*$", SETTINGS | {"table": "split"}, "social_<option>"),
        ("id", {"table": "split"}, "needs results"),
    ],
)
def test_what_is_missing_is_named(dropped, settings, named):
    with pytest.raises(bbcast.BbcastError, match=named):
        bbcast.representativeness(WAVE.drop(dropped), **settings)
