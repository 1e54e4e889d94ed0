"""Answers in another unit than the rest."""

import numpy as np
import polars as pl
import pytest

import bbcast
from tests.helpers import row

USUAL = [0.6, 0.62, 0.58, 0.61, 0.59, 0.6]


def crowd(estimates, guesses=None):
    return pl.DataFrame({"estimate": estimates, "guess": guesses or estimates}, strict=False)


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (crowd([*USUAL, 60]), "60 is far beyond the other answers, which are around 0.6"),
        (crowd([*USUAL, 0, 0, 45, 70]), "column .*: 45 is far"),
        (crowd([*USUAL, 0.6], [*USUAL, 55]), "line 8, column guess: 55 is far"),
        (crowd(USUAL, [60] * 6), "column guess: 60 is far"),
        (crowd([-1200, -900, -1000, -1_100_000]), r"-1.1e\+06 is far"),
    ],
)
def test_an_answer_in_another_unit_is_refused(answers, cause):
    with pytest.raises(bbcast.BbcastError, match=f"{cause}.*bounds"):
        bbcast.pivot(answers)


@pytest.mark.parametrize(("bounds", "mean"), [("0,1", 0.6), ("0,inf", 63.6 / 7)])
def test_bounds_settle_it_either_way(bounds, mean):
    estimates = bbcast.pivot(crowd([*USUAL, 60]), bounds=bounds)["estimates"]
    assert row(estimates, method="mean")["estimate"] == pytest.approx(mean)


def test_each_question_has_its_own_scale():
    answers = crowd([*USUAL, 60, 62, 58]).with_columns(question=pl.Series(list("aaaaaabbb")))
    assert bbcast.pivot(answers)["estimates"].filter(method="mean")["estimate"].to_list() == pytest.approx([0.6, 60])
    with pytest.raises(bbcast.BbcastError, match="to question 'a'"):
        bbcast.pivot(answers.with_columns(question=pl.Series(list("aaaaaaabb"))))


def test_skewed_estimates_and_a_few_small_ones_pass():
    rng = np.random.default_rng(0)
    estimates, guesses = rng.lognormal(7, 1.5, 3000), rng.lognormal(7, 1, 3000)
    answers = pl.DataFrame({"question": np.arange(3000) % 100, "estimate": estimates, "guess": guesses})
    assert bbcast.pivot(answers)["estimates"]["judges"].unique().to_list() == [30]
    assert bbcast.pivot(crowd([1, 1, 50, 60, 70]))["estimates"]["judges"][0] == 5


@pytest.mark.parametrize("name", ["coins_symmetric", "coins_nested", "coins_nested_symmetric"])
def test_real_crowds_pass(name, shared):
    assert bbcast.pivot(shared / "crowds" / f"{name}.csv")["estimates"]["question"].n_unique() >= 24
