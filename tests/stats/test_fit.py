"""The estimation and aggregation steps against scipy's optimiser and the paper's supplement."""

import numpy as np
import polars as pl
import pytest

import bbcast
from tests.helpers import OPTIONS, row
from tests.stats import plain
from tests.stats.waves import dirichlet, shares_of, wave_of


def predictors(seed, n):
    rng = np.random.default_rng(seed)
    own = rng.dirichlet([1, 1, 1], n)
    return rng, own, 0.3 * own + 0.7 * rng.dirichlet([2, 2, 2], n)


def parameters(wave, **settings):
    return bbcast.fit(wave, **settings)["parameters"]


def test_closed_form_equals_scipys_optimiser_inside_and_on_every_edge_and_corner():
    rng, waves, expected = np.random.default_rng(0), [], []
    for state, (b, c) in enumerate(rng.uniform(-0.7, 1.7, (150, 2))):
        own, social = 0.25 + 0.25 * np.array(predictors(state, 20)[1:])
        winner = b * own + c * social + (1 - b - c) * rng.dirichlet([900] * 3, 20)
        waves.append(wave_of(own, social, winner, state=f"s{state}"))
        expected.append(plain.optimum(*plain.centred(np.array([own, social, winner]))))
    found = parameters(pl.concat(waves), strict=True)["own_slope", "social_slope"].to_numpy()
    assert found == pytest.approx(np.array(expected), abs=1e-6)
    places = {(b == 0, c == 0, b + c > 1 - 1e-9) for b, c in found}
    assert len(places) == 7  # the inside, three edges and three corners


@pytest.mark.parametrize("n", [10, 37, 500])
def test_mix_equals_the_supplements_formula(n):
    rng, own, social = predictors(n, n)
    wave = wave_of(own, social, 0.15 * own + 0.3 * social + 0.55 * rng.dirichlet([9, 8, 4], n))
    fit = row(parameters(wave), state="all")
    b, c, q = fit["own_slope"], fit["social_slope"], fit["independent_fraction"]
    a = np.array([fit[f"intercept_{option}"] for option in OPTIONS])
    assert min(b, c, q, 1 - q, *a) > 0
    background = 1 - q + q * n
    expected = (background * a + b * own.sum(0) + c * social.sum(0)) / (background * a.sum() + n * (b + c))
    assert shares_of(bbcast.forecast(wave, draws=0)["states"], "bootstrap")["all"] == pytest.approx(expected)


@pytest.mark.parametrize(("circle", "common", "independent"), [(5, 10, 4), (2, 1, 6), (12, 3, 3)])
def test_b_c_and_circle_size_are_recovered_from_the_papers_model(circle, common, independent):
    rng, truth, n = np.random.default_rng(circle), np.array([0.5, 0.4, 0.1]), 20_000
    own, social = rng.multinomial(1, truth, n), rng.multinomial(circle, truth, n) / circle
    background = common * np.array([0.45, 0.5, 0.05]) + independent * dirichlet(rng, np.tile(truth, (n, 1)), 10)
    total = common + independent + 1 + circle
    fit = row(parameters(wave_of(own, social, (background + own + circle * social) / total)), state="all")
    assert fit["own_slope"] == pytest.approx(1 / total, rel=0.03)
    assert fit["social_slope"] == pytest.approx(circle / total, rel=0.03)
    assert fit["circle_size"] == pytest.approx(circle, rel=0.04)
    assert fit["common_evidence"] + fit["independent_evidence"] == pytest.approx(common + independent, rel=0.04)


def test_collinear_answers_everywhere_give_the_whole_slope_to_own():
    _, own, _ = predictors(0, 30)
    fit = row(parameters(wave_of(own, own, 0.4 * own + 0.2)), state="all")
    assert (fit["own_slope"], fit["social_slope"], fit["fit"]) == (pytest.approx(0.4), 0, "pooled")


def test_constant_own_answers_leave_social_its_slope_and_the_papers_parameters_empty():
    _, _, social = predictors(0, 30)
    fit = row(parameters(wave_of([[0.7, 0.2, 0.1]] * 30, social, 0.4 * social + 0.2)), state="all")
    assert (fit["own_slope"], fit["social_slope"]) == (0, pytest.approx(0.4))
    assert fit["circle_size"] is fit["common_evidence"] is fit["independent_evidence"] is None


def test_with_no_two_people_in_a_state_both_slopes_are_0_and_q_is_1():
    rng, own, social = predictors(0, 3)
    table = parameters(wave_of(own, social, rng.dirichlet([5, 5, 5], 3), state=["a", "b", "c"]))
    assert table["own_slope", "social_slope", "independent_fraction", "weight_winner"].rows() == [(0, 0, 1, 1)] * 3


def test_reported_circle_size_is_the_median_of_the_contacts_given():
    _, own, social = predictors(0, 7)
    wave = wave_of(own, None, social, state=list("aaaaabc"), contacts=[3, 100, None, 8, 5, 7, None])
    assert parameters(wave)["reported_circle_size"].to_list() == [6.5, 7, None]


@pytest.mark.parametrize("asked", [("own", "social"), ("winner",)])
def test_there_is_no_fit_without_winner_and_another_question(asked):
    with pytest.raises(bbcast.BbcastError, match="winner question and own or social"):
        bbcast.fit(wave_of(**dict.fromkeys(asked, predictors(0, 20)[1])))
