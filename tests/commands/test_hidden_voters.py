"""The five tables of hidden-voters against plain calculations."""

import numpy as np
import polars as pl
import pytest
from scipy import linalg, stats

import bbcast
from tests.commands.hidden import REASONS, SETTINGS, estimate, hidden_wave, split_by_hand
from tests.helpers import STATES, row
from tests.stats.waves import adults, poll_margins, result, wave_of

WAVE = hidden_wave()
RIVALS = {"dem": "rep", "rep": "dem"}


@pytest.fixture(scope="module")
def tables():
    return bbcast.hidden_voters(WAVE, **SETTINGS)


def poll_error(state):
    dem, rep, _ = result(2020)[state]
    return poll_margins(2020).get(state, np.nan) - 100 * (dem - rep)


def test_prevalence_is_the_population_mean_of_weighted_state_means(tables):
    assert tables["prevalence"].height == 6
    for found in tables["prevalence"].to_dicts():
        given = WAVE.select("state", "weight", e=estimate(found["reason"], found["option"])).drop_nulls()
        people, means, variances = [], [], []
        for (state,), group in given.group_by("state"):
            w, e = group["weight"].to_numpy(), group["e"].to_numpy()
            people.append(adults(2020)[state])
            means.append(np.average(e, weights=w))
            variances.append(np.sum(w**2 * (e - means[-1]) ** 2) / w.sum() ** 2)
        shares = np.array(people) / sum(people)
        expected = [given.height, shares @ means, np.sqrt(shares**2 @ variances)]
        assert [found["n"], found["percent"], found["se"]] == pytest.approx(expected)


def test_states_are_unweighted_means_averaged_over_reasons(tables):
    assert tables["states"]["state"].to_list() == sorted(STATES)
    for found in tables["states"].to_dicts():
        people = WAVE.filter(state=found["state"])
        dem, rep = (people.select(**{r: estimate(r, option) for r in REASONS}) for option in RIVALS)
        expected = [each.mean().mean_horizontal().item() for each in (dem, rep)]
        assert [found["hidden_dem"], found["hidden_rep"]] == pytest.approx(expected)
        assert found["gap"] == pytest.approx(expected[1] - expected[0])
        assert found["poll_error"] == pytest.approx(poll_error(found["state"]))
        assert found["n"] == dem.filter(pl.any_horizontal(pl.all().is_not_null())).height


def test_poll_error_line_minimises_root_n_times_squared_residuals(tables):
    n, gap, error = tables["states"]["n", "gap", "poll_error"].to_numpy().T
    (intercept, slope), *_ = linalg.lstsq(np.c_[n**0.25, n**0.25 * gap], n**0.25 * error)
    expected = (51, stats.pearsonr(gap, error).statistic, slope, intercept)
    assert tables["poll_error"].row(0)[1:] == pytest.approx(expected)


@pytest.mark.parametrize("reason", REASONS)
def test_split_equals_a_median_split_in_polars(tables, reason):
    expected = split_by_hand(WAVE, estimate(reason, "dem") + estimate(reason, "rep"), "high", "low")
    for group, numbers in expected.items():
        assert tables["split"].filter(reason=reason, group=group).row(0)[3:] == pytest.approx(numbers)


@pytest.mark.parametrize("option", RIVALS)
@pytest.mark.parametrize("reason", REASONS)
def test_regression_equals_least_squares_by_pseudoinverse(tables, reason, option):
    gap = pl.col(f"social_{option}") - pl.col(f"social_{RIVALS[option]}")
    y, *predictors = WAVE.select(f"{reason}_{option}", f"own_{option}", gap).drop_nulls().to_numpy().T
    design, freedom = np.column_stack([np.ones(len(y)), *predictors]), len(y) - 3
    estimates, squares, *_ = linalg.lstsq(design, y)
    se = np.sqrt(squares / freedom) * linalg.norm(linalg.pinv(design), axis=1)
    found = tables["regression"].filter(reason=reason, option=option)
    assert found["term", "n"].rows() == [(term, len(y)) for term in ("intercept", "own", "social_gap")]
    expected = np.array([estimates, se, estimates / se, 2 * stats.t.sf(np.abs(estimates / se), freedom)])
    assert pytest.approx(expected, rel=1e-6, abs=0) == found["estimate", "se", "t", "p"].to_numpy().T


def test_a_planted_effect_is_found():
    """Rep backers hide more where the polls were too kind to dem, and more in circles that lean against them."""
    missed = pl.col("state").replace_strict({state: poll_error(state) for state in STATES})
    planted = 30 + 2 * missed - 0.1 * (pl.col("social_rep") - pl.col("social_dem"))
    wave = hidden_wave(n=4000).with_columns(pl.col(f"{reason}_rep") / 5 + planted for reason in REASONS)
    tables = bbcast.hidden_voters(wave, **SETTINGS)
    assert tables["poll_error"]["r"][0] > 0.45  # p < 0.001 over 51 states
    for term in tables["regression"].filter(option="rep", term="social_gap").to_dicts():
        assert term["estimate"] == pytest.approx(-0.1, abs=3 * term["se"])
        assert term["p"] < 1e-6


def test_nothing_is_found_where_nothing_is_planted():
    tables = bbcast.hidden_voters({str(seed): hidden_wave(seed) for seed in range(25)}, **SETTINGS)
    assert abs(tables["poll_error"]["r"].mean()) < 3 / np.sqrt(50 * 25)
    p = tables["regression"].filter(pl.col("term") != "intercept")["p"]
    assert 0.02 < (p < 0.05).mean() < 0.09


def test_people_tied_at_the_median_and_people_alone_in_their_state_are_low():
    """10% of 60% and 30% of 20% are one number, but for rounding."""
    social = [[0.6, 0.4], [0.2, 0.8], [0.6, 0.4], [0.5, 0.5], [0.9, 0.1]]
    wave = wave_of(None, social, state=list("aaaab"), harassed_dem=[10, 30, 10, 80, 90], harassed_rep=0)
    results = pl.DataFrame({"state": ["a", "b"], "dem": 50, "rep": 50})
    tables = bbcast.hidden_voters(wave, results=results)
    assert tables["split"]["group"].to_list() == ["high", "low", "all"]
    expected = np.array([[1, 0, 0], [4, 22.5, 45], [5, 18, 36]])
    assert tables["split"]["n", "share_error", "margin_error"].to_numpy() == pytest.approx(expected)
    assert row(tables["states"], state="b")["gap"] == pytest.approx(-81)


def test_an_empty_group_and_a_regression_that_cannot_be_run_are_left_empty():
    wave = wave_of([[1, 0]] * 6, [[0.6, 0.4]] * 6, state=["OH"] * 6, harassed_dem=20, harassed_rep=30)
    tables = bbcast.hidden_voters(wave, **SETTINGS)
    assert tables["split"].filter(group="high").row(0)[3:] == (0, None, None)
    assert tables["regression"]["estimate"].to_list() == [None] * 6
    assert tables["poll_error"].row(0)[1:] == (1, None, None, None)


@pytest.mark.parametrize("kept", [REASONS[:1], REASONS[1:], REASONS[2:]], ids="+".join)
def test_any_subset_of_the_reasons_gives_those_reasons_rows(tables, kept):
    fewer = bbcast.hidden_voters(WAVE.drop(f"^{r}_.*$" for r in REASONS if r not in kept), **SETTINGS)
    for name in ("prevalence", "split", "regression"):
        assert fewer[name].equals(tables[name].filter(pl.col("reason").is_in(kept)))
    expected = WAVE.filter(state="CA").select(**{r: estimate(r, "rep") for r in kept}).mean().mean_horizontal().item()
    assert row(fewer["states"], state="CA")["hidden_rep"] == pytest.approx(expected)


def test_a_reason_asked_of_one_option_does_not_tilt_the_gap():
    without, one_sided = WAVE.drop("obstruct_dem", "obstruct_rep"), WAVE.drop("obstruct_dem")
    gaps = [bbcast.hidden_voters(wave, **SETTINGS)["states"]["gap"].to_list() for wave in (without, one_sided)]
    assert gaps[0] == pytest.approx(gaps[1])


def test_without_results_the_other_tables_are_the_same(tables):
    found = bbcast.hidden_voters(WAVE)
    assert found["regression"].equals(tables["regression"])
    assert found["states"].drop("poll_error").equals(tables["states"].drop("poll_error"))
    assert found["split"].height == found["poll_error"].height == 0


@pytest.mark.parametrize(
    ("dropped", "settings", "named"),
    [
        ("^(embarrassed|harassed|obstruct)_.*$", SETTINGS, "embarrassed_dem"),
        ("^social_.*$", SETTINGS, "social_<option>"),
        ("^own_.*$", SETTINGS | {"table": "regression"}, "own_<option>"),
        ("id", {"table": "split"}, "needs results"),
        ("id", {"table": "poll_error", "election": "us-house-2018"}, "needs polls"),
    ],
)
def test_what_is_missing_is_named(dropped, settings, named):
    with pytest.raises(bbcast.BbcastError, match=named):
        bbcast.hidden_voters(WAVE.drop(dropped), **settings)
