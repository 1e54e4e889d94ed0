from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbcast
from tests.crowd.made_up import draw
from tests.helpers import row, said

PUBLISHED_RMSE = {
    "coins_symmetric": {"mean": 0.07526, "minimal": 0.05339, "knowledge_weighted": 0.05281},
    "coins_nested": {"mean": 0.09295, "minimal": 0.08532, "knowledge_weighted": 0.08674},
    "coins_nested_symmetric": {"mean": 0.12770, "minimal": 0.10737, "knowledge_weighted": 0.10032},
}

judgements = st.lists(st.tuples(st.integers(1, 3), st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=40)


def estimates(estimate, guess, **options):
    table = bbcast.pivot(pl.DataFrame({"estimate": estimate, "guess": guess}), **options)["estimates"]
    return dict(table.select("method", "estimate").rows())


def crowd_of(rows):
    return pl.DataFrame(rows, ["question", "estimate", "guess"], orient="row")


@pytest.mark.parametrize("name", PUBLISHED_RMSE)
def test_real_crowds_equal_metaggr(shared, name):
    folder = shared / "crowds"
    result = bbcast.pivot(folder / f"{name}.csv", truth=folder / f"{name}_truth.csv")
    expected = pl.read_csv(folder / f"{name}_expected.csv")
    for method, rmse in PUBLISHED_RMSE[name].items():
        ours = result["estimates"].filter(method=method)
        assert ours["question"].cast(int).to_list() == expected["question"].to_list()
        np.testing.assert_allclose(ours["estimate"], expected[method], rtol=0, atol=1e-9)
        assert row(result["accuracy"], method=method)["rmse"] == pytest.approx(rmse, abs=5e-6)
    assert row(result["accuracy"], method="blend")["rmse"] < PUBLISHED_RMSE[name]["minimal"]
    assert not result.messages


def test_six_judges_worked_by_hand():
    found = estimates([50, 134, 206, 290, 326, 374], [26, 92, 116, 218, 218, 206])
    assert found.pop("knowledge_weighted") == pytest.approx(329.305, abs=5e-4)
    # The means are 230 and 146. No guess exceeds 230, so overshoot is the top estimate, and it caps the blend.
    assert found == {"mean": 230, "minimal": 314, "neutral": 398, "overshoot": 374, "blend": 374}


def test_overshoot_is_numpys_inverted_cdf():
    crowd = draw("gamma", np.random.default_rng(1), questions=40, judges=16).crowd  # sixteenths are exact
    found = bbcast.pivot(crowd.sample(fraction=1, shuffle=True, seed=1))["estimates"].filter(method="overshoot")
    expected = [
        np.quantile(each["estimate"], 1 - (each["guess"] > each["estimate"].mean()).mean(), method="inverted_cdf")
        for each in crowd.partition_by("question")
    ]
    assert found["estimate"].to_list() == expected


@given(judgements)
def test_tenths_give_what_exact_fractions_give(rows):
    """Ties between a guess and the mean are common here, and must not turn on rounding."""
    table = bbcast.pivot(crowd_of([(question, f / 10, g / 10) for question, f, g in rows]))["estimates"]
    for question in {each[0] for each in rows}:
        own, guesses = zip(*((Fraction(f, 10), Fraction(g, 10)) for q, f, g in rows if q == question), strict=True)
        mean = sum(own) / len(own)
        neutral = 3 * mean - 2 * sum(guesses) / len(own)
        not_above = sum(guess <= mean for guess in guesses)
        overshoot = min(value for value in own if sum(other <= value for other in own) >= not_above)
        blend = min(max((neutral + overshoot) / 2, min(own)), max(own))
        for method, exact in {"neutral": neutral, "overshoot": overshoot, "blend": blend}.items():
            assert row(table, question=str(question), method=method)["estimate"] == pytest.approx(float(exact))


@given(st.integers(0, 1000), st.floats(1e-3, 1e6), st.floats(-1e5, 1e5))
def test_a_change_of_unit_changes_every_estimate_alike(seed, scale, shift):
    crowd = draw("normal", np.random.default_rng(seed), questions=3, judges=7).crowd
    moved = crowd.with_columns((pl.col("estimate", "guess") + shift) * scale).reverse()
    before, after = (bbcast.pivot(each)["estimates"]["estimate"] for each in (crowd, moved))
    np.testing.assert_allclose(after / scale - shift, before, atol=1e-5)


@pytest.mark.parametrize(("bounds", "power", "expected"), [("0,100", None, 90), ((50, 150), 3, 50 + 100 / 28)])
def test_extremizing_raises_the_odds_to_a_power(bounds, power, expected):
    assert estimates([70, 80], [75, 75], bounds=bounds, extremize=power)["extremized"] == pytest.approx(expected)


def test_an_enormous_slope_leaves_the_mean_alone():
    found = estimates([0.0, 1e-150] * 4, [0.0, 1e100] * 4, bounds="-inf,inf")
    assert found["knowledge_weighted"] == found["mean"]


def test_results_are_clipped_to_the_bounds_with_a_note():
    result = bbcast.pivot(pl.DataFrame({"estimate": [1, 3], "guess": [5, 5]}), bounds="0,inf")
    assert row(result["estimates"], method="minimal")["estimate"] == 0
    assert "extremized" not in result["estimates"]["method"]
    assert "1 question clipped" in said(result, "note")


@pytest.mark.parametrize(
    ("estimate", "guess", "reason"),
    [
        ([0.1], [0.1], "fewer than 6 judges"),
        ([0.1] * 7, [0.1] * 7, "all alike"),
        ([0.1] * 7, [0.0, 0.2, 0.1, 0.1, 0.05, 0.15, 0.1], "all alike"),
    ],
)
def test_one_judge_or_unanimous_judges_leave_only_knowledge_weighted_empty(estimate, guess, reason):
    with pytest.warns(bbcast.DataWarning, match=reason):
        found = estimates(estimate, guess)
    assert found.pop("knowledge_weighted") is None
    assert list(found.values()) == pytest.approx([0.1] * 5)
