"""Raking to the bundled shares of the poll's area. The expected shares are typed in from their sources."""

import io

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.views.lookup import terminal_parts
from bbcast.views.terminal.layout import render
from tests.helpers import STATES, random_wave, row, said

ELECTION = "us-president-2020"
FEMALE = {"US": 51.311, "TX": 50.833}


def sample(states=STATES, n=600, seed=0):
    rng = np.random.default_rng(seed)
    return random_wave(seed, n, states).with_columns(
        age=rng.integers(18, 90, n),
        sex=rng.choice(["Female", "male"], n, p=[0.65, 0.35]),
        race=rng.choice(["white", "black", "hispanic", "asian", "other"], n),
        degree=rng.choice(["degree", "no_degree"], n),
        past_vote=rng.choice(["Clinton", "Trump", "other", "did not vote"], n),
    )


def target(wave, level, on="sex", **options):
    found = row(bbcast.weight(wave, on=on, **options)["balance"], level=level)
    assert found["after"] == pytest.approx(found["target"])
    return found["target"]


def test_the_area_is_the_nation_or_the_polls_state():
    national = sample()
    assert target(national, "female") == pytest.approx(FEMALE["US"])
    assert target(national.drop("state"), "female") == pytest.approx(FEMALE["US"])
    assert target(sample(["Texas"]), "female") == pytest.approx(FEMALE["TX"])
    assert target(national.drop("state"), "female", state="TX") == pytest.approx(FEMALE["TX"])


def test_a_few_people_from_elsewhere_do_not_change_a_states_targets():
    assert target(sample(["TX"] * 19 + ["CA"]), "female") == pytest.approx(FEMALE["TX"])


def test_a_few_states_count_by_their_adults():
    adults = pl.DataFrame({"state": ["TX", "VT"], "adults": [3, 1]})
    shares = pl.DataFrame({"state": ["TX", "TX", "VT", "VT"], "variable": "sex", "level": ["male", "female"] * 2})
    shares = shares.with_columns(share=pl.Series([0.6, 0.4, 0.2, 0.8]))
    assert target(sample(["TX", "VT"]), "female", population=adults, demographics=shares) == pytest.approx(50)
    assert target(sample(["TX", "VT"]), "TX", "state", population=adults) == pytest.approx(75)
    assert 34 < target(sample(["TX", "VT"]), "hispanic", "race") < 36.172


def test_each_wave_has_its_own_area():
    both = pl.concat([sample().with_columns(wave=pl.lit("nation")), sample(["TX"]).with_columns(wave=pl.lit("texas"))])
    balance = bbcast.weight(both, on="sex")["balance"].filter(level="female")
    assert dict(balance["wave", "after"].rows()) == pytest.approx({"nation": FEMALE["US"], "texas": FEMALE["TX"]})


def test_past_vote_is_the_baseline_among_those_who_voted():
    wave = pl.DataFrame({"past_vote": ["a", "a", "b", "none"]})
    baseline = pl.DataFrame({"state": ["all"], "a": [1000], "b": [3000]})
    weights = bbcast.weight(wave, on="past_vote", baseline=baseline)["wave"]["weight"]
    assert weights.to_list() == pytest.approx([0.375, 0.375, 2.25, 1])
    assert target(sample(["TX"]), "rep", "past_vote", election=ELECTION) == pytest.approx(52.2, abs=0.05)


def test_a_codebook_maps_the_labels_and_says_which_are_missing():
    wave = pl.DataFrame({"q1": [1, 1, 1, 2, 3]})
    book = {"sex": {"from": "q1", "values": {1: "male", 2: "female"}, "missing": [3]}}
    result = bbcast.weight(wave, on="sex", map=book)
    assert result["wave"]["weight"].tail(2).to_list() == pytest.approx([4 * FEMALE["US"] / 100, 1])
    assert row(result["balance"], level="female")["before"] == 25
    assert "2018 US census shares of all adults, for the nation" in said(result)


def test_on_and_targets_combine():
    wave = sample().with_columns(party=pl.Series(["d", "d", "r"] * 200))
    targets = pl.DataFrame({"variable": "party", "level": ["d", "r"], "share": [45, 55]})
    assert target(wave, "female", targets=targets) == pytest.approx(FEMALE["US"])
    assert target(wave, "r", targets=targets) == pytest.approx(55)


def test_a_pipe_into_topline_gives_back_the_targets(cli, save):
    path = save(sample(["TX"]).write_csv())
    on = "age,sex,race,degree"
    weighted = cli("weight", path, "--on", f"{on},past_vote", "--election", ELECTION, "--trim", 8)
    found = pl.read_csv(io.StringIO(cli("topline", "-", "--by", on, "--table", "groups", input=weighted.stdout).stdout))
    shares = dict(found.filter(base="all")["group", "share"].rows())
    expected = {"18-29": 23.253, "70+": 11.118, "Female": 50.833, "hispanic": 36.172, "degree": 27.495}
    assert {group: shares[group] for group in expected} == pytest.approx(expected, abs=1e-3)


def test_the_terminal_shows_before_and_after(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    screen = render(terminal_parts(bbcast.weight(pl.DataFrame({"sex": ["male"] * 3 + ["female"]}), on="sex"))).decode()
    assert "from 1.00 to 1.37" in screen
    assert ["sex", "female", "25.0", "51.3", "51.3"] in [line.split() for line in screen.splitlines()]


@pytest.mark.parametrize(
    ("wave", "options", "named"),
    [
        (sample(), {"on": "income"}, "has no 'income'"),
        (sample().drop("race"), {"on": "race"}, "no column race"),
        (pl.DataFrame({"sex": ["male", "female", "X"]}), {"on": "sex"}, "line 4.*'X'.*male, female"),
        (pl.DataFrame({"age": ["25-44"]}), {"on": "age"}, "'25-44'.*18-29"),
        (pl.DataFrame({"sex": ["male"]}), {"on": "sex"}, "'female' has no respondent"),
        (sample(), {"on": "past_vote"}, "needs the previous result"),
        (sample(), {"on": "past_vote", "election": "us-president-2024"}, "'Clinton'"),
        (sample().drop("state"), {"on": "sex", "state": "Texs", "election": ELECTION}, "known region"),
        (pl.DataFrame({"past_vote": ["none"]}), {"on": "past_vote", "election": ELECTION}, "nobody recalls"),
        (sample(["Ontario", "Quebec"]), {"on": "sex"}, "of the US"),
        (sample().drop("state"), {"on": "sex", "state": "Bavaria"}, "of the US"),
        (sample(["Texas"]).rename({"state": "residence"}), {"on": "sex"}, "holds US states"),
        (sample(), {"on": "sex", "targets": pl.DataFrame({"variable": "Sex", "level": "m", "share": 1})}, "both"),
        (
            pl.DataFrame({"past_vote": ["a", "b", "c"]}),
            {"on": "past_vote", "baseline": pl.DataFrame({"state": "all", "a": 500, "b": 500})},
            "'c' has no votes",
        ),
    ],
)
def test_what_cannot_be_raked_is_named(wave, options, named):
    with pytest.raises(bbcast.BbcastError, match=named):
        bbcast.weight(wave, **options)


@pytest.mark.parametrize("book", [None, {"ignore": ["age"]}])
def test_age_bands_that_cross_the_census_ones_are_refused_with_a_cure_that_works(book):
    wave = sample().with_columns(age=pl.when(pl.col("age") < 45).then(pl.lit("18-44")).otherwise(pl.lit("45+")))
    with pytest.raises(bbcast.BbcastError, match=r"leave age out of on=.*targets=.*variable,level,share"):
        bbcast.weight(wave, on="age,sex", map=book)
    bands = pl.DataFrame({"variable": "age", "level": ["18-44", "45+"], "share": [48, 52]})
    assert target(wave, "45+", "sex", targets=bands, map=book) == pytest.approx(52)


def two_waves(second):
    votes = ["dem", "rep", "other", "dem", *second]
    return pl.DataFrame({"wave": [1] * 4 + [2] * 4, "state": "OH", "past_vote": votes})


def test_a_wave_in_which_nobody_recalls_other_is_raked_as_it_would_be_alone():
    both = two_waves(["dem", "rep", "rep", "rep"])
    settings = {"on": "past_vote", "election": "us-president-2024"}
    alone = bbcast.weight(both.filter(wave=2), **settings).main
    assert bbcast.weight(both, **settings).main["weight"].tail(4).to_list() == pytest.approx(alone["weight"].to_list())


def test_a_wave_that_did_not_ask_a_variable_is_named():
    with pytest.raises(bbcast.BbcastError, match="nobody in wave 2 has an answer under past_vote"):
        bbcast.weight(two_waves([None] * 4), on="past_vote", election="us-president-2024")


def test_people_of_weight_0_are_not_in_the_design_effect():
    wave = pl.DataFrame({"sex": ["male", "female"] * 4, "weight": [1, 1, 0, 0] * 2})
    assert "The design effect is 1.00: 4 people count as 4." in said(bbcast.weight(wave, on="sex"))


def test_a_party_that_one_wave_files_under_other_takes_its_share_there():
    votes = ["a", "b", "c", "other", "a", "b", "other", "other"]
    both = pl.DataFrame({"wave": [1] * 4 + [2] * 4, "past_vote": votes})
    result = pl.DataFrame({"state": "Total", "a": 450, "b": 380, "c": 120, "other": 50})
    balance = bbcast.weight(both, on="past_vote", baseline=result)["balance"]
    assert balance.filter(wave="2")["after"].to_list() == pytest.approx([45, 38, 17])
