"""bbcast against the method written out a second time, on waves with every awkward kind of state."""

import numpy as np
import pytest

import bbcast
from tests.helpers import OPTIONS, QUESTIONS, STATES, row
from tests.stats import plain
from tests.stats.waves import adults, awkward_wave, shares_of

REGIONS = [f"region {letter}" for letter in "abcdefghijkl"]
ASKED = [QUESTIONS, ("own", "winner"), ("social", "winner"), ("own", "social"), ("own",), ("social",), ("winner",)]


def options_of(count):
    return ("dem", "rep", "green", "lib", "pirate", "reform", "soc")[: max(count - 1, 2)] + ("other",) * (count > 2)


def near(expected):
    return pytest.approx(expected, abs=1e-6)


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for state in expected:
        assert found[state] == near(expected[state]), state


def assert_forecasts(wave, options, population, in_states, in_nation=True, **settings):
    states, slopes = plain.people(wave, options), settings.get("slopes", "state")
    local, weighted = (plain.forecasts(states, w, slopes, settings.get("params")) for w in (in_states, in_nation))

    def covered(by_state):
        return sum(population[state] for state in by_state) / sum(population.values())

    table = bbcast.forecast(wave, draws=0, **settings)["states"]
    assert set(table["method"]) - {"anchored", "polls", "baseline"} == set(local)
    for method, expected in local.items():
        assert_same(shares_of(table, method, options), expected)

    national = {method: by_state for method, by_state in weighted.items() if covered(by_state) >= 0.8}
    if not national:
        with pytest.raises(bbcast.BbcastError, match="80%"):
            bbcast.national(wave, draws=0, **settings)
        return
    table = bbcast.national(wave, draws=0, **settings)["national"]
    assert set(table["method"]) - {"anchored", "polls", "baseline"} == set(national)
    for method, by_state in national.items():
        assert shares_of(table, method, options)[None] == near(plain.mean(by_state, population))
        assert row(table, method=method)["population_covered"] == near(covered(by_state))


@pytest.mark.parametrize("slopes", ["state", "pooled"])
@pytest.mark.parametrize("count", [2, 3, 5, 8])
@pytest.mark.parametrize("questions", ASKED[:3], ids="+".join)
def test_parameters_equal_the_plain_version(questions, count, slopes):
    options = options_of(count)
    wave = awkward_wave(count, REGIONS, options, questions)
    expected = plain.fits(plain.people(wave, options), slopes)
    tables = bbcast.fit(wave, slopes=slopes)
    assert tables["parameters"]["state"].to_list() == sorted(expected)
    for found in tables["parameters"].to_dicts():
        fit = expected[found["state"]]
        assert (found["n"], found["fit"]) == (fit.n, "pooled" if fit.pooled else "state")
        assert [found["own_slope"], found["social_slope"], found["independent_fraction"]] == near([fit.b, fit.c, fit.q])
        assert [found[f"intercept_{option}"] for option in options] == near(fit.a)
        assert [found[f"weight_{question}"] for question in QUESTIONS] == near(fit.weights)
        evidence = np.array([fit.c, fit.q * fit.a.sum(), (1 - fit.q) * fit.a.sum()])
        assert [found["circle_size"], found["independent_evidence"], found["common_evidence"]] == (
            pytest.approx(evidence / fit.b, rel=1e-3, abs=1e-6) if fit.b else [None] * 3
        )
    assert tables["weights"].row(-1)[1:] == near(np.mean([fit.weights for fit in expected.values()], axis=0))


@pytest.mark.parametrize("questions", ASKED, ids="+".join)
def test_us_forecasts_equal_the_plain_version(questions):
    wave = awkward_wave(1, [state for state in STATES if state not in ("VT", "WY")], questions=questions)
    assert_forecasts(wave, OPTIONS, adults(2020), False, election="us-president-2020")


@pytest.mark.parametrize(
    ("settings", "in_states", "in_nation"),
    [
        ({"weighting": "all"}, True, True),
        ({"weighting": "national"}, False, True),
        ({"weighting": "none"}, False, False),
        ({"slopes": "pooled"}, False, True),
    ],
)
def test_weighting_and_slopes_equal_the_plain_version(settings, in_states, in_nation):
    wave, election = awkward_wave(1, STATES), "us-president-2024"
    assert_forecasts(wave, OPTIONS, adults(2024), in_states, in_nation, election=election, **settings)


def test_a_poll_of_a_few_us_states_is_weighted():
    wave = awkward_wave(3, STATES[:10])
    assert_forecasts(wave, OPTIONS, adults(2020), True, election="us-president-2020")


@pytest.mark.parametrize("count", range(2, 9))
def test_another_countrys_forecasts_equal_the_plain_version(count):
    options = options_of(count)
    wave = awkward_wave(10 + count, REGIONS, options).drop("past_vote")
    weights = {state: sum(p["weight"] or 0 for p in group) for state, group in plain.people(wave, options).items()}
    assert_forecasts(wave, options, weights, True)


def test_frozen_forecasts_equal_the_plain_version():
    """The earlier waves have different states, and lack some of today's."""
    params = bbcast.fit({"a": awkward_wave(7, STATES[:30]), "b": awkward_wave(8, STATES[15:45])})
    wave, settings = awkward_wave(6, STATES), {"params": params["parameters"], "election": "us-president-2020"}
    assert_forecasts(wave, OPTIONS, adults(2020), False, **settings)


def test_n_counts_those_behind_each_forecast():
    wave = awkward_wave(1, STATES)
    states = plain.people(wave, OPTIONS)
    local, weighted = plain.forecasts(states, False), plain.forecasts(states, True)
    by_state, national = bbcast.forecast(wave, draws=0)["states"], bbcast.national(wave, draws=0)["national"]
    whole = {state: each.shape[1] for state, each in plain.complete(states).items()}
    own = {state: sum("own" in person for person in states[state]) for state in local["own"]}
    assert dict(by_state.filter(method="own")["state", "n"].rows()) == own
    assert dict(by_state.filter(method="bootstrap")["state", "n"].rows()) == {s: whole[s] for s in local["bootstrap"]}
    assert row(national, method="bootstrap")["n"] == sum(whole[state] for state in weighted["bootstrap"])
    assert row(national, method="own")["n"] == sum(
        "own" in person and bool(person["weight"]) for state in weighted["own"] for person in states[state]
    )
