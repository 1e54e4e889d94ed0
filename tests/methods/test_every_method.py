"""What holds for any method: the list, the recommendation, and the answers that cannot be trusted."""

from importlib import import_module

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.methods import METHODS
from tests.helpers import STATES, random_wave, row, said
from tests.stats.waves import result, wave_of

ELECTION = {"election": "us-president-2020", "draws": 0}


def test_each_listed_method_has_its_file_and_an_unknown_one_lists_them():
    assert all(callable(import_module(f"bbcast.methods.{name}").estimator) for name in METHODS)
    with pytest.raises(bbcast.BbcastError, match=", ".join(METHODS)):
        bbcast.forecast(random_wave(), method="tea leaves")


@pytest.mark.parametrize(("settings", "methods"), [({"draws": 0}, {"bootstrap", "social"}), (ELECTION, {"anchored"})])
def test_a_state_that_lacks_a_question_still_has_a_recommended_forecast(settings, methods):
    wave = random_wave().with_columns(pl.when(pl.col("state") != "OH").then(pl.col("^winner_.*$")).name.keep())
    table = bbcast.forecast(wave, method="recommended", **settings)["states"]
    assert sorted(table["state"]) == sorted(STATES)
    assert set(table["method"]) == methods
    assert row(table, state="OH")["n"] == wave.filter(state="OH").height


@pytest.mark.parametrize("shares", [[1, 0], [0.9, 0.1]])
def test_a_few_people_who_agree_give_no_certainty_but_many_nearly_do(shares):
    few, many = (bbcast.forecast(wave_of([shares] * n), shared_error=0)["states"].row(0, named=True) for n in (3, 300))
    assert few["margin_low"] < few["margin"] - 40
    assert few["p_lead"] < 0.995
    assert many["margin"] - 2 < many["margin_low"] < many["margin"]


def test_tables_say_what_is_weighted_and_what_the_people_are_worth():
    table = bbcast.forecast(random_wave(), **ELECTION)["states"].filter(state="OH")
    assert dict(table["method", "weighted"].rows()[-4:]) == {
        "bootstrap": False,
        "anchored": True,
        "polls": None,
        "baseline": None,
    }
    alone = bbcast.forecast(wave_of([[1, 0], [0, 1]], weight=[3, 1]), draws=0)["states"]
    assert alone["weighted", "n", "effective_n"].row(0) == (True, 2, pytest.approx(16 / 10))


def expecting(lean):
    """A poll whose own answers are the last result, and whose winner answers are this function of its margin."""
    last = result(2016)
    margins = [last[state][0] - last[state][1] for state in STATES]
    winner = [[(1 + lean(margin)) / 2, (1 - lean(margin)) / 2] for margin in margins]
    return wave_of([[(1 + margin) / 2, (1 - margin) / 2] for margin in margins], winner=winner, state=STATES)


def test_chances_of_winning_are_refused_but_overstated_shares_pass():
    chances = expecting(lambda margin: max(min(6 * margin, 0.9), -0.9))
    with pytest.raises(bbcast.BbcastError, match="chances of winning"):
        bbcast.forecast(chances, **ELECTION)
    for wave in (chances, chances.drop("^own_.*$")):
        with pytest.raises(bbcast.BbcastError, match="chances of winning"):
            bbcast.forecast(wave, draws=0)
    assert "chances" not in said(bbcast.forecast(expecting(lambda margin: min(1.35 * margin + 0.06, 1)), **ELECTION))


def one_state(state, own, winner, spread):
    """500 people with these margins. Their winner answers vary by `spread`, and `own` may be None."""
    dem = np.clip(np.random.default_rng(0).normal((1 + winner) / 2, spread, 500), 0, 1)
    votes = None if own is None else [[(1 + own) / 2, (1 - own) / 2]] * 500
    return wave_of(votes, winner=np.column_stack([dem, 1 - dem]), state=[state] * 500)


@pytest.mark.parametrize(
    ("state", "own", "winner", "settings"),
    [("VA", 0.07, 0.28, ELECTION), ("AL", -0.25, -0.9, {"draws": 0}), ("AL", None, -0.9, {"draws": 0})],
)
def test_one_states_chances_are_refused(state, own, winner, settings):
    with pytest.raises(bbcast.BbcastError, match="chances of winning"):
        bbcast.forecast(one_state(state, own, winner, 0.1), **settings)


@pytest.mark.parametrize("asks_own", [True, False])
@pytest.mark.parametrize("settings", [ELECTION, {"draws": 0}])
@pytest.mark.parametrize(("state", "margin"), [("DC", 0.87), ("WY", -0.46), ("CA", 0.3), ("VA", 0.1)])
def test_one_states_overstated_shares_pass(state, margin, settings, asks_own):
    wave = one_state(state, margin if asks_own else None, min(margin * 4 / 3, 0.9), 0.17)
    assert "winner" in bbcast.forecast(wave, **settings)["states"]["method"]


def test_a_landslide_with_nothing_to_compare_it_with_passes():
    assert bbcast.forecast(one_state("North", None, 0.85, 0.05), draws=0)["states"]["margin"][0] > 80
