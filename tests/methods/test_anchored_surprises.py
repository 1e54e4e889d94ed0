"""The anchored forecast where the baseline is a poor guide: unanimous people, and third options that surge."""

import polars as pl
import pytest

import bbcast
from tests.helpers import STATES, row


def poll(regions, **counts):
    """So many people for each option, in each region."""
    votes = [option for option, count in counts.items() for _ in range(count)]
    boxes = {f"own_{option}": [100 * (vote == option) for vote in votes] * len(regions) for option in counts}
    return pl.DataFrame({"state": [region for region in regions for _ in votes]} | boxes)


@pytest.mark.parametrize(("dem", "rep"), [(1, 0), (3, 0), (0, 3), (9, 1), (18, 2)])
def test_a_few_people_who_agree_are_no_surer_than_without_a_baseline(dem, rep):
    baseline = pl.DataFrame({"state": ["OH"], "dem": [500], "rep": [500]})
    table = bbcast.forecast(poll(["OH"], dem=dem, rep=rep), baseline=baseline, draws=4000)["states"]
    widths = dict(table.select("method", pl.col("margin_high") - pl.col("margin_low")).rows())
    assert (0.95 if dem * rep else 0.8) < widths["anchored"] / widths["own"] < 1.3


def test_an_option_that_missed_one_states_ballot_can_get_votes_there():
    """Oklahoma had only dem and rep in 2012."""
    wave = poll([each for each in STATES if each != "OK"], dem=9, rep=10, other=1)
    table = bbcast.forecast(wave, election="us-president-2016", method="anchored", draws=200)["shares"]
    assert row(table, state="OK", option="other")["high"] > 0


def third_share(count, election):
    wave = poll(STATES, dem=(100 - count) // 2, rep=(100 - count) // 2, other=count)
    table = bbcast.national(wave, election=election, method="anchored", draws=500)["shares"]
    return row(table, option="other")


def test_a_third_option_that_surges_or_collapses_is_believed():
    """`other` had 1.0% in 1988 and 19.5% in 1992."""
    assert third_share(20, "us-president-1992")["share"] == pytest.approx(20, abs=0.5)
    assert third_share(2, "us-president-1996")["share"] == pytest.approx(2, abs=1)


@pytest.mark.parametrize("count", [6, 12])
def test_a_smaller_rise_is_shrunk_but_its_interval_reaches_the_poll(count):
    found = third_share(count, "us-president-1992")
    assert found["share"] == pytest.approx(1 + 0.42 * (count - 1), abs=0.3)
    assert found["low"] < 1 < count < found["high"]


def test_an_option_that_the_baseline_lacks_has_no_prior():
    wave = poll(["UT"], dem=540, rep=660, mcmullin=800)
    found = row(bbcast.forecast(wave, election="us-president-2016", draws=500)["states"], method="anchored")
    assert found["share_mcmullin"] == pytest.approx(40)
    assert found["leader"] == "mcmullin"
    assert found["p_leader"] < 0.9


REGIONS = [f"r{i}" for i in range(20)]


def shares_of_c(wave, elsewhere=0):
    """It had about 5% in r0."""
    baseline = pl.DataFrame({"state": REGIONS, "a": 500, "b": 500, "c": [50] + [elsewhere] * 19})
    table = bbcast.forecast(wave, baseline=baseline, method="anchored", draws=0)["states"]
    return dict(table["state", "share_c"].rows())


@pytest.mark.parametrize("elsewhere", [0, 5])
@pytest.mark.parametrize("polled", [REGIONS[1:18], REGIONS[:18]], ids=["home unpolled", "home polled"])
def test_a_regional_party_that_goes_national_swings_evenly(polled, elsewhere):
    shares = shares_of_c(poll(polled, a=20, b=20, c=10), elsewhere)
    assert [shares["r1"], shares["r19"]] == pytest.approx([20, 20], abs=1)
    assert 20 < shares["r0"] < 26


def test_a_regional_partys_swing_is_not_multiplied_by_a_large_sample_of_its_home():
    shares = shares_of_c(pl.concat([poll(["r0"], a=400, b=400, c=200), poll(REGIONS[1:], a=25, b=25, c=0)]))
    assert shares["r1"] == 0
    assert 15 < shares["r0"] < 27
