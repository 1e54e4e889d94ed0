"""Races, the college and what-ifs, against a count by hand of the draws table."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.commands.forecast import Request, forecast_results
from bbcast.commands.study import FOR_FORECASTS, open_study
from bbcast.errors import BbcastError
from bbcast.settings import Settings
from bbcast.stats.intervals import Tails
from tests.helpers import SAMPLES, random_wave, row

VOTES = {"FL": 5, "GA": 3, "OH": 2, "PA": 4, "TX": 2}  # 8 to 8 is a tie
WAVE = random_wave(n=150, states=list(VOTES))
SAME = {
    "electoral_votes": pl.DataFrame({"state": list(VOTES), "votes": list(VOTES.values())}),
    "election": "us-president-2028",
    "population": pl.DataFrame({"state": list(VOTES), "adults": [1] * 5}),
    "method": "own",
    "draws": 400,
}


def hand_count(draws, blocs):
    """Each draw's votes by bloc, and how often each state tips."""
    totals, tipping = [], Counter()
    for _, states in draws.group_by("draw"):
        leads = {bloc: {} for bloc in blocs}
        for state in states.to_dicts():
            shares = {bloc: sum(state[f"share_{each}"] for each in bloc.split("+")) for bloc in blocs}
            for bloc in blocs:
                leads[bloc][state["state"]] = shares[bloc] - max(shares[each] for each in blocs if each != bloc)
        won = {bloc: sum(VOTES[state] for state, lead in leads[bloc].items() if lead > 0) for bloc in blocs}
        totals.append(won)
        winners = [bloc for bloc in blocs if won[bloc] == max(won.values())]
        for winner in winners:
            so_far = 0
            for state in sorted(VOTES, key=leads[winner].get, reverse=True):
                so_far += VOTES[state]
                if so_far > 8:
                    tipping[state] += 1 / len(winners)
                    break
    return totals, tipping


@pytest.mark.parametrize(
    ("options", "blocs"),
    [
        ({}, ["dem", "rep", "other"]),
        ({"given": "PA=rep"}, ["dem", "rep", "other"]),
        ({"margin": "dem+a,rep+b"}, ["dem+a", "rep+b"]),
    ],
)
def test_the_college_and_tipping_points_equal_a_hand_count(options, blocs):
    wave = random_wave(n=150, states=list(VOTES), options=("dem", "rep", "a", "b")) if "margin" in options else WAVE
    result = bbcast.national(wave, **SAME, **options)
    totals, tipping = hand_count(bbcast.forecast(wave, table="draws", **SAME, **options).main, blocs)

    races = result["races"]
    assert dict(races["state", "votes"].rows()) == VOTES
    assert dict(races["state", "p_tipping"].rows()) == pytest.approx({s: tipping[s] / len(totals) for s in VOTES})
    assert races["p_tipping"].is_sorted(descending=True)
    assert races["p_tipping"].sum() == pytest.approx(1)
    assert result["college"]["option"].to_list() == blocs
    for bloc in blocs:
        found = row(result["college"], option=bloc)
        ties = [won[bloc] == max(won.values()) and list(won.values()).count(won[bloc]) > 1 for won in totals]
        assert found["votes"] == pytest.approx(np.mean([won[bloc] for won in totals]))
        assert found["p_majority"] == pytest.approx(np.mean([won[bloc] > 8 for won in totals]))
        assert found["p_tie"] == pytest.approx(np.mean(ties))
    assert result["college"]["p_tie"].max() > 0


def test_given_keeps_exactly_the_draws_in_which_it_happens():
    every = bbcast.forecast(WAVE, table="draws", **SAME).main
    red = every.filter(pl.col("share_rep") > pl.max_horizontal("share_dem", "share_other"), state="PA")
    expected = every.filter(pl.col("draw").is_in(red["draw"].implode()))
    assert bbcast.forecast(WAVE, table="draws", given={"Pennsylvania": "Republican"}, **SAME).main.equals(expected)

    margins = expected.filter(state="OH").select(pl.col("share_dem") - pl.col("share_rep")).to_numpy()
    result = bbcast.forecast(WAVE, given="PA=rep", **SAME)
    found = row(result.main, state="OH")
    assert found["margin"] == pytest.approx(margins.mean())
    assert [found["margin_low"], found["margin_high"]] == pytest.approx(np.quantile(margins, [0.1, 0.9]))
    assert row(result.main, state="PA")["p_lead"] == 0
    assert result.headline.startswith("If held today, and given that rep wins Pennsylvania, ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"given": "PA"}, "as in PA=rep"),
        ({"given": "Atlantis=rep"}, "'Atlantis', which is no region"),
        ({"given": "PA=whig"}, "'whig', which is no option"),
        ({"given": "PA=other", "margin": "dem+other,rep"}, "wins only as part of dem.other"),
        ({"given": "PA=rep,pa=dem"}, "PA twice"),
        ({"given": "WY=rep"}, "WY, which has no own forecast"),
        ({"given": "PA=rep", "draws": 0}, "needs draws"),
        ({"given": "PA=rep", "draws": 49}, "holds in only .* needs 50"),
    ],
)
def test_a_bad_what_if_gets_one_clear_line(options, message):
    with pytest.raises(BbcastError, match=message):
        bbcast.national(WAVE, **SAME | options)


@pytest.mark.parametrize("level", [1, 50, 80, 99.9])
@pytest.mark.parametrize("count", [301, 120])
def test_intervals_from_the_tails_alone_are_exact(level, count):
    draws = np.random.default_rng(0).standard_normal((2, 3000, count))
    tails = Tails((2, 3000), 301, level)
    for batch in np.array_split(draws, 7, axis=-1):
        tails.add(batch)
    expected = np.quantile(draws, [0.5 - level / 200, 0.5 + level / 200], axis=-1)
    np.testing.assert_allclose(tails.interval(), expected, atol=1e-12)


def test_asking_for_less_changes_no_figure():
    waves, options = sorted((SAMPLES / "2020").glob("*.csv"))[:3], {"election": "us-president-2020", "draws": 250}
    nation, states = bbcast.national(waves, **options), bbcast.forecast(waves, table="states", **options).main
    request = Request(["states"], list(nation), latest_only=["states", "races", "change"], every_method=False)
    results = forecast_results(open_study(waves, Settings(**options), FOR_FORECASTS), request)

    is_latest = pl.col("wave") == "wave3"
    assert results["forecast"].main.filter(is_latest).equals(states.filter(is_latest))
    assert results["forecast"].main.filter(~is_latest)["p_lead"].count() == 0
    for name in ("races", "change"):
        assert results["national"][name].equals(nation[name].filter(is_latest))
    for name in ("national", "college", "trend"):
        assert results["national"][name].filter(method="anchored").equals(nation[name].filter(method="anchored"))
