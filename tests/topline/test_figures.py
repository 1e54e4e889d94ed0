"""Toplines against R's survey package, hand calculations and real polls' published check values."""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbcast
from tests.helpers import ROOT, random_wave, row
from tests.topline.made_up import VOTE, poll

KEYS = ["question", "base", "variable", "group"]
FROM_R = pl.read_csv(Path(__file__).parent / "survey.csv")  # written by survey.R


@pytest.fixture(scope="module")
def result():
    return bbcast.topline(poll(), map=VOTE, by="sex,area", question="approve")


def votes(text, **columns):
    """A poll with a vote for each letter: d, r, u for undecided, or - for a blank."""
    boxes = {"own_dem": "d", "own_rep": "r", "own_undecided": "u"}
    answers = {
        name: [None if each == "-" else 100 * (each == letter) for each in text] for name, letter in boxes.items()
    }
    return pl.DataFrame({"id": range(len(text)), **answers, **columns})


def test_shares_and_errors_equal_rs_svyby(result):
    expected = FROM_R.filter(pl.col("option") != "margin")
    both = expected.join(result["topline"], [*KEYS, "option"], suffix="_ours")
    assert both.height == expected.height == 66
    for ours, theirs in [("share", "mean"), ("se_ours", "se"), ("effective_n_ours", "effective_n")]:
        assert both[ours].to_list() == pytest.approx(both[theirs].to_list(), rel=1e-9)


def test_margins_and_their_tests_equal_rs_svyby_and_svyttest(result):
    both = FROM_R.filter(option="margin").join(result["margins"], KEYS, suffix="_ours")
    assert both.height == 12
    for ours, theirs in [("margin", "mean"), ("se_ours", "se"), ("p_ours", "p")]:
        assert both[ours].to_numpy() == pytest.approx(both[theirs].to_numpy(), rel=1e-8, nan_ok=True)


def test_design_effects_equal_rs(result):
    theirs = row(FROM_R, question="own", base="all", variable="all", option="dem")
    ours = row(result["topline"], question="own", base="all", variable="all", option="dem")
    sample = row(result["sample"], rows=240)
    assert sample["design_effect"] == pytest.approx(ours["n"] / theirs["effective_n"])
    assert sample["margin_of_error"] == pytest.approx(1.959964 * 50 / theirs["effective_n"] ** 0.5)
    # R's deff is of one estimate: its variance over that of a simple random sample of as many people.
    simple = ours["share"] * (100 - ours["share"]) / (ours["n"] - 1)
    assert ours["se"] ** 2 / simple == pytest.approx(theirs["deff"])


def test_blanks_leave_the_base_and_are_counted_while_the_undecided_stay():
    result = bbcast.topline(votes("ddru--", weight=[1, 1, 4, 2, 50, 50]))
    assert dict(result["topline"]["option", "share"].rows()) == {"dem": 25, "rep": 50, "undecided": 25}
    assert result["sample"]["rows", "used", "blank"].row(0) == (6, 4, 2)
    assert result["sample"]["effective_n"].item() == pytest.approx(64 / 22)


def test_a_weight_of_0_is_in_no_count():
    result = bbcast.topline(votes("ddr-", weight=[0, 1, 3, 0]))
    assert row(result["topline"], option="dem").items() >= {"share": 25, "n": 2}.items()
    assert result["sample"]["rows", "used", "blank"].row(0) == (4, 2, 0)


def test_likely_voters_count_by_weight_times_turnout():
    wave = votes("ddr", weight=[1, 1, 2], own_turnout=[100, 0, 25], approve=["yes", "no", "no"])
    likely = bbcast.topline(wave, question="approve")["topline"].filter(base="likely")
    assert row(likely, option="dem")["share"] == row(likely, option="yes")["share"] == pytest.approx(100 / 1.5)


def test_a_wave_without_a_turnout_question_has_no_likely_base():
    result = bbcast.topline({"1": votes("dr"), "2": votes("dr", own_turnout=[100, 100])})
    assert result["margins"]["wave", "base"].rows() == [("1", "all"), ("2", "all"), ("2", "likely")]


def test_one_person_gives_no_error_and_an_all_blank_group_no_share():
    result = bbcast.topline(votes("ddrrd--", area=list("aaaabcc")), by="area")
    alone, blank = (row(result["topline"], group=group, option="dem") for group in "bc")
    assert alone.items() >= {"share": 100, "se": None, "low": None, "high": None, "n": 1, "small": True}.items()
    assert blank.items() >= {"share": None, "se": None, "n": 0, "effective_n": 0, "small": True}.items()
    assert result["margins"]["margin", "p"].rows()[1:] == [(0, None), (100, None), (None, None)]


def test_a_unanimous_group_has_wilsons_interval():
    """For 10 of 10, prop.test(10, 10, correct = FALSE) starts at 0.7224672."""
    result = bbcast.topline(votes("d" * 10))
    assert result["topline"]["low", "high"].to_numpy().ravel() == pytest.approx([72.24672, 100, 0, 27.75328])
    assert result["margins"]["low", "high"].row(0) == pytest.approx((44.49344, 100))


def test_the_level_sets_the_interval():
    found = row(bbcast.topline(votes("dr" * 50 + "d"), level=90)["topline"], option="dem")
    assert found["high"] - found["share"] == pytest.approx(1.644854 * found["se"])


@pytest.mark.parametrize(("people", "small"), [(49, True), (50, False)])
def test_a_base_under_50_is_small(people, small):
    result = bbcast.topline(votes(("dr" * 25)[:people], weight=[0.1] * people))
    assert [result[table]["small"][0] for table in ("topline", "margins", "groups")] == [small] * 3


def test_eight_parties_have_a_margin_only_when_it_is_named():
    parties = ["s", "v", "mp", "c", "m", "kd", "l", "sd"]
    wave = random_wave(n=50, options=parties, turnout=False)
    assert "margins" in bbcast.topline(wave).missing
    lead = wave.select(pl.col("own_s") + pl.col("own_v") - pl.col("own_sd")).to_series()
    found = row(bbcast.topline(wave, margin="s+v,sd")["margins"], question="own")
    assert found["margin"] == pytest.approx(np.average(lead, weights=wave["weight"]))


def test_a_margin_may_be_between_a_columns_labels():
    wave = pl.DataFrame({"job": ["Approve"] * 3 + ["Disapprove", "Don't know"]})
    assert bbcast.topline(wave, question="job", margin="approve,disapprove")["margins"]["margin"].item() == 40


def test_an_elections_candidates_are_its_parties():
    wave = pl.DataFrame({"own_biden": [100, 100, 0], "own_trump": [0, 0, 100]})
    result = bbcast.topline(wave, election="us-president-2020", margin="trump,biden")
    assert result["margins"]["margin"].item() == pytest.approx(-100 / 3)


def test_the_sample_has_each_waves_dates():
    wave = votes("drdr", date=["2024-10-03", "2024-10-01", "2024-10-09", "2024-10-10"], wave=[1, 1, 2, 2])
    assert bbcast.topline(wave)["sample"]["first_day", "last_day"].rows() == [
        (date(2024, 10, 1), date(2024, 10, 3)),
        (date(2024, 10, 9), date(2024, 10, 10)),
    ]


people = st.tuples(st.sampled_from("dru-"), st.integers(0, 9), st.sampled_from(["a", "b", None]), st.integers(0, 3))


@given(st.lists(people, max_size=8))
def test_every_cell_equals_a_plain_weighted_mean(others):
    letters, weights, areas, sizes = zip(("d", 1, "a", 0), *others, strict=True)
    wave = votes(letters, weight=weights, area=areas, size=sizes)
    for found in bbcast.topline(wave, by=["area", "size"])["topline"].iter_rows(named=True):
        members = wave.filter(pl.col("own_dem").is_not_null(), pl.col("weight") > 0)
        if found["variable"] != "all":
            members = members.filter(pl.col(found["variable"]).cast(str) == found["group"])
        assert found["n"] == members.height
        if members.height:
            assert found["share"] == pytest.approx(
                np.average(members[f"own_{found['option']}"], weights=members["weight"])
            )
        if members.height > 1:
            assert 0 <= found["low"] <= found["share"] + 1e-9 <= found["high"] + 2e-9 <= 100 + 2e-9


def test_anes_2016_has_its_check_values(shared):
    result = bbcast.topline(shared / "polls" / "anes2016.csv", map=ROOT / "docs" / "codebooks" / "anes2016.toml")
    assert result["sample"]["rows", "used", "blank"].row(0) == (4270, 3430, 840)
    assert result["topline"]["share"].head(2).to_list() == pytest.approx([48.88, 40.65], abs=0.005)


def test_the_texas_poll_has_its_check_values(shared):
    result = bbcast.topline(shared / "polls" / "rp2020_tx.csv", question="vote_trump_biden")
    assert row(result["topline"], option="Joe Biden, the Democrat")["share"] == pytest.approx(39.16, abs=0.005)
    assert round(result["sample"]["effective_n"].item()) == 43
