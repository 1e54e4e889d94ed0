"""Exports that would give a confident answer to the wrong question."""

import re

import polars as pl
import pytest

import bbcast
from tests.helpers import row, said

US = {"election": "us-president-2020"}


@pytest.fixture
def own(save):
    def forecast(text, **options):
        return row(bbcast.forecast(save(text), draws=0, **options)["states"], method="own")

    return forecast


def test_a_column_called_weights_is_the_weight(own):
    assert own("Weights,own_dem,own_rep\n3,100,0\n1,0,100\n")["margin"] == 50


@pytest.mark.parametrize(
    "name", ["wt_final", "WGT", "lv_weight", "pweight", "finalwt", "wtssall", "Gewicht", "weight2"]
)
def test_an_unread_weight_is_refused_until_it_is_mapped_or_ignored(own, name):
    text = f"{name},own_dem,own_rep\n3,100,0\n1,0,100\n"
    with pytest.raises(bbcast.BbcastError, match=f"column {name}: this looks like a survey weight"):
        own(text)
    assert own(text, map={"weight": name})["margin"] == 50
    assert own(text, map={"ignore": [name]})["margin"] == own(text, weighting="none")["margin"] == 0


def test_other_columns_beside_a_weight_and_questions_about_weight_pass(own):
    assert own("weight,lv_weight,own_dem,own_rep\n3,1,100,0\n1,1,0,100\n")["margin"] == 50
    assert own("How much weight do you give to the economy,growth,own_dem,own_rep\n3,1,60,40\n")["n"] == 1


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("inputstate", "CA"),
        ("Q7", "California"),
        ("state_fips", "06"),
        ("geo", "CA"),
        ("region", "US-CA"),
        ("Which state do you live in?", "6"),
    ],
)
def test_an_unread_column_of_states_is_refused_for_an_election(own, name, cell):
    text = f"{name},own_dem,own_rep\n" + f"{cell},70,30\n" * 3
    with pytest.raises(bbcast.BbcastError, match=f"column {re.escape(name)}: this column holds US states"):
        own(text, **US)
    assert own(text, state="CA", **US)["state"] == "CA"
    assert own(text, map={"ignore": name}, **US)["state"] == "all"


def test_an_ok_is_not_oklahoma(own):
    assert own("check,own_dem,own_rep\nOK,70,30\n", **US)["state"] == "all"


def test_state_does_not_filter(own):
    with pytest.raises(bbcast.BbcastError, match=r"it has 'CA'.*where=?\W*state=TX"):
        own("state,own_dem,own_rep\nTX,40,60\nCA,70,30\n", state="TX")
    assert own("state,own_dem,own_rep\nTexas,40,60\n", state="TX")["state"] == "TX"


@pytest.mark.parametrize(
    "name",
    [
        "undecided",
        "dont_know",
        "Don't know",
        "DK",
        "not_sure",
        "wont_vote",
        "nonvoter",
        "stay_home",
        "wouldnotvote",
        "none",
    ],
)
def test_the_undecided_are_no_option(own, name):
    forecast = own(f"own_dem,own_rep,own_{name}\n100,0,0\n0,100,0\n30,20,50\n0,0,100\n")
    assert [column for column in forecast if column.startswith("share_")] == ["share_dem", "share_rep", "share_error"]
    assert (forecast["n"], forecast["share_dem"]) == (3, pytest.approx(160 / 3))


def test_an_answer_mapped_to_undecided_is_no_option_even_in_one_question_of_two(own):
    book = {"own": {"from": "vote", "values": {"A": "dem", "B": "rep", "?": "undecided"}}}
    forecast = own("vote,social_dem,social_rep\nA,60,40\nB,60,40\nB,60,40\n?,60,40\n", map=book)
    assert (forecast["n"], forecast["share_dem"]) == (3, pytest.approx(100 / 3))


def test_no_is_an_option(own):
    assert own("own_yes,own_no\n30,70\n")["share_no"] == 70


@pytest.mark.parametrize(
    ("code", "times", "rows"),
    [
        (9999, 1, 200),
        (99, 1, 200),
        (999, 30, 500),
        (9999, 2, 50_000),
        (9999, 10, 40),
        (9999, 1, 6),
        (99, 1, 6200),
        (1234, 1, 200),
    ],
)
def test_a_missing_code_among_the_weights_is_refused(own, code, times, rows):
    text = "weight,own_dem,own_rep\n" + "0.5,0,100\n1.5,0,100\n" * (rows // 2) + f"{code},100,0\n" * times
    with pytest.raises(bbcast.BbcastError, match=f"line {rows + 2}, column weight: the weight {code} is"):
        own(text)
    assert own(text, map={"missing": [code]})["margin"] == -100


@pytest.mark.parametrize(
    "turnouts",
    [
        [0.9] * 5 + [90] * 5,
        [0.5] + [100] * 9,
        [1] * 8 + [100] * 8,
        [1, 100, 1, 100, 90, 80, 90, 80],
        [0.9] * 3 + [80] * 200,
    ],
)
def test_turnouts_in_two_units_are_refused(own, turnouts):
    with pytest.raises(bbcast.BbcastError, match="line 2, column own_turnout: the column mixes fractions"):
        own("own_dem,own_rep,own_turnout\n" + "".join(f"60,40,{turnout}\n" for turnout in turnouts))


@pytest.mark.parametrize("later", [",", "0,0", "x,y"])
def test_a_later_row_without_an_answer_displaces_nobody(own, later):
    rows = "".join(f"p{i},{100 * (i < 3)},{100 * (i >= 3)}\n" for i in range(6))
    forecast = own(f"id,own_dem,own_rep\n{rows}p0,{later}\n")
    assert (forecast["n"], forecast["margin"]) == (6, 0)


@pytest.mark.parametrize(("cells", "n"), [(["1", "2", "2", "2", "1", "1,0"], 5), (["1,00", "2,00", "2,00"], 3)])
def test_two_answers_in_a_cell_are_no_code_but_a_code_may_have_decimals(own, cells, n):
    book = {"own": {"from": "vote", "values": {1: "dem", 2: "rep"}}}
    assert own("vote;x\n" + "".join(f"{cell};\n" for cell in cells), map=book)["n"] == n


def test_another_countrys_states_point_to_population(own):
    with pytest.raises(bbcast.BbcastError, match=r"'SP'.*population"):
        own("state,own_a,own_b\nPA,60,40\nSC,60,40\nSP,60,40\n")


def test_every_row_is_accounted_for(save):
    fine = "".join(f"{i},yes,OH,60,40,0\n" for i in range(10, 30))
    odd = "1,no,OH,60,40,0\n2,yes,OH,,,\n3,yes,OH,5,5,0\n4,yes,PR,60,40,0\n10,yes,TX,60,40,0\n5,yes,OH,0,0,100\n"
    path = save(f"id,reg,state,own_dem,own_rep,own_undecided\n{fine}\n{odd}6,yes,OH,6,0,40,0\n")
    result = bbcast.check(path, where="reg=yes")
    assert dict(result["rows"].select("outcome", "rows").rows()) == {
        "used": 20,
        "outside the filter reg=yes": 1,
        "a repeated id": 1,
        "no valid answer": 1,
        "no answer (blank, or coded as missing)": 1,
        "undecided, or chose no option": 1,
        "not in a US state": 1,
        "more cells than the header": 1,
    }


def test_rows_in_no_wave_are_accounted_for_too():
    days = ["2028-10-01", "2028-10-02", "2028-10-02", "2028-10-09"]
    wave = pl.DataFrame({"date": days, "own_dem": [60, 60, None, 60], "own_rep": [40, 40, None, 40]})
    result = bbcast.check(wave, every="1d", end="2028-10-02")
    assert result["rows"].rows() == [
        ("2028-10-01", "used", 1),
        ("2028-10-02", "used", 1),
        ("2028-10-02", "no answer (blank, or coded as missing)", 1),
        (None, "dated outside the period", 1),
    ]
    assert "1 row dated" in said(result, "note")


def test_an_oversample_is_no_stray_weight(own):
    rows = "0.02,0,100\n" * 850 + "".join(f"{3 + i / 50},100,0\n" for i in range(150))
    assert own("weight,own_dem,own_rep\n" + rows)["n"] == 1000


def test_unread_states_are_seen_under_blanks_and_beside_state(own):
    with pytest.raises(bbcast.BbcastError, match="holds US states"):
        own("inputstate,own_dem,own_rep\n" + ",60,40\n" * 50 + "California,60,40\n", **US)
    with pytest.raises(bbcast.BbcastError, match="would count as one of TX"):
        own("inputstate,own_dem,own_rep\nCalifornia,60,40\nTexas,30,70\n", state="TX")


def test_a_party_called_dk_can_be_declared(own):
    text = "own_fidesz,own_tisza,own_dk\n40,50,10\n"
    assert own(text, map={"options": ["fidesz", "tisza", "dk"]})["share_dk"] == 10


def test_someone_who_skipped_the_questions_is_counted_but_a_blank_row_is_not(save):
    rows = bbcast.check(save("own_dem,own_rep,gender\n60,40,m\n,,f\n,,\n\n,,m\n\n"))["rows"]
    assert rows["rows"].to_list() == [1, 2]


@pytest.mark.filterwarnings("ignore::bbcast.DataWarning")
@pytest.mark.parametrize(
    ("first", "second", "own_margin", "social_margin"),
    [
        ("100,0,80,20", "0,100,,", 20, 12),
        ("100,0,80,20", ",,20,80", 20, 12),
        ("100,0,80,20", "0,100,20,80", -20, -12),
        ("100,0,,", "0,100,20,80", -20, -12),
        ("100,0,,", ",,20,80", 20, 0),
    ],
)
def test_a_repeated_id_keeps_its_fullest_row_and_of_equals_the_last(save, first, second, own_margin, social_margin):
    others = "".join(f"{number},50,50,50,50\n" for number in range(2, 6))
    text = f"id,own_dem,own_rep,social_dem,social_rep\n1,{first}\n{others}1,{second}\n"
    states = bbcast.forecast(save(text), draws=0)["states"]
    assert row(states, method="own")["margin"] == pytest.approx(own_margin)
    assert row(states, method="social")["margin"] == pytest.approx(social_margin)


@pytest.mark.filterwarnings("ignore::bbcast.DataWarning")
@pytest.mark.parametrize("later", [",1", "OH,"])
def test_a_repeat_without_a_region_or_a_weight_does_not_lose_the_respondent(own, later):
    others = "".join(f"{number},OH,1,50,50\n" for number in range(2, 6))
    text = f"id,state,weight,own_dem,own_rep\n1,OH,1,100,0\n{others}1,{later},0,100\n"
    assert own(text)["margin"] == pytest.approx(20)
