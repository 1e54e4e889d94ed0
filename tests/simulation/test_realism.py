"""Simulated waves against a real poll: a US national panel of 5,500 people in October 2024."""

import numpy as np
import polars as pl
import pytest

import bbcast
from tests.helpers import OPTIONS, row

ELECTION = "us-president-2024"
TYPED = ("social", "winner")  # own is all or nothing for most people


@pytest.fixture(scope="module")
def polls():
    """Separate panels, since the errors of one panel last through its waves."""
    return {
        f"poll{seed}": bbcast.simulate(election=ELECTION, respondents=5500, seed=seed)["wave"].drop("wave")
        for seed in range(8)
    }


@pytest.fixture(scope="module")
def everyone(polls):
    return pl.concat(polls.values())


@pytest.fixture(scope="module")
def forecast(polls):
    return bbcast.forecast(polls, election=ELECTION, draws=0)


@pytest.fixture(scope="module")
def large():
    return bbcast.simulate(respondents=30_000)["wave"]


def boxes(wave, *questions):
    return np.vstack([wave.select(f"{question}_{option}" for option in OPTIONS).to_numpy() for question in questions])


def test_states_have_8_to_440_people(polls):
    sizes = np.array([poll["state"].value_counts()["count"] for poll in polls.values()])
    assert sizes.shape == (8, 51)
    assert sizes.min(1).mean() == pytest.approx(8, abs=3)
    assert sizes.max(1).mean() == pytest.approx(440, abs=15)


def test_weights_and_their_design_effect(everyone):
    weights = everyone["weight"]
    assert (weights.min(), weights.max()) == (0.05, 6.6)
    assert weights.mean() == pytest.approx(1, abs=0.02)
    assert (weights**2).mean() / weights.mean() ** 2 == pytest.approx(2.7, abs=0.1)


@pytest.mark.parametrize(("question", "spread"), [("own", 0.50), ("social", 0.30), ("winner", 0.19)])
def test_spread_of_one_respondents_share(everyone, question, spread):
    answers = boxes(everyone, question)
    whole = answers[np.nansum(answers, axis=1) == 100]
    assert whole[:, :2].std(0) / 100 == pytest.approx(spread, abs=0.015)


def test_rounding_blanks_and_turnouts(everyone):
    typed = boxes(everyone, *TYPED)
    assert np.mean(typed[~np.isnan(typed)] % 5 == 0) == pytest.approx(0.68, abs=0.015)
    assert np.isnan(typed[:, 2]).mean() == pytest.approx(0.14, abs=0.01)
    assert (everyone["own_turnout"] == 100).mean() == pytest.approx(0.85, abs=0.01)


def test_totals_that_miss_100(polls):
    counts = bbcast.check(polls, table="questions")["questions"].filter(pl.col("question").is_in(TYPED))
    invalid, rescaled = (counts[name].mean() / 5500 for name in ("invalid", "rescaled"))
    assert invalid == pytest.approx(0.03, abs=0.005)
    assert invalid + rescaled == pytest.approx(0.12, abs=0.01)


def test_fitted_parameters(polls):
    fitted = bbcast.fit(polls, election=ELECTION)["parameters"]
    assert fitted["own_slope"].mean() == pytest.approx(0.07, abs=0.012)
    assert fitted["social_slope"].mean() == pytest.approx(0.15, abs=0.02)
    assert fitted["independent_fraction"].mean() == pytest.approx(0.12, abs=0.015)
    assert (fitted["own_slope"] == 0).sum() / len(polls) == pytest.approx(6, abs=3)
    assert (fitted["social_slope"] == 0).sum() / len(polls) == pytest.approx(3, abs=2)


def test_winner_answers_overstate_a_states_lean_by_a_third(forecast):
    winner = forecast["states"].filter(method="winner")
    assert np.polyfit(winner["actual_margin"], winner["margin"], 1)[0] == pytest.approx(4 / 3, abs=0.06)


@pytest.mark.parametrize(("method", "error"), [("own", 16), ("social", 13), ("winner", 8), ("bootstrap", 8)])
def test_mean_state_margin_error(forecast, method, error):
    assert forecast["accuracy"].filter(method=method)["margin_mae"].mean() == pytest.approx(error, abs=2)


def test_all_three_questions_share_a_national_bias(polls):
    accuracy = bbcast.national(polls, election=ELECTION, draws=0)["accuracy"]
    for method in ("own", "social", "winner"):
        assert 1 < row(accuracy, method=method)["bias"] < 5.5


def test_anchoring_leaves_state_errors(forecast):
    assert forecast["accuracy"].filter(method="anchored")["margin_mae"].mean() > 2


def test_hidden_voter_effects_show(large):
    found = bbcast.hidden_voters(large, election="us-president-2020")
    dem, rep = (found["prevalence"].filter(option=option)["percent"].mean() for option in ("dem", "rep"))
    assert 1 < dem < rep < 7
    assert found["poll_error"]["r"].item() > 0.2
    assert (found["regression"].filter(term="social_gap")["t"] < -2).all()
    high, low = (found["split"].filter(group=group)["margin_error"] for group in ("high", "low"))
    assert (high < low).all()


def test_respondents_are_older_and_more_educated_than_their_circles(large):
    found = bbcast.representativeness(large, election="us-president-2020")
    for level, skew in {"18-29": -1, "50-69": 1, "high_school_or_less": -1, "graduate_degree": 1}.items():
        shares = row(found["demographics"], level=level)
        assert skew * shares["sample"] > skew * shares["circle"] > skew * shares["population"]
    closer, farther = (found["split"].filter(group=group)["margin_error"] for group in ("closer", "farther"))
    assert (closer < farther).all()
