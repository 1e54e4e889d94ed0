"""What --by and --question make of a column."""

import polars as pl
import pyreadstat
import pytest

import bbcast
from tests.helpers import row, said


def poll(**columns):
    return pl.DataFrame(columns).with_columns(own_dem=100, own_rep=0)


def groups(waves, by, **options):
    """Each group's number of people, in order."""
    return bbcast.topline(waves, by=by, **options)["groups"].filter(pl.col("variable") != "all")["group", "n"].rows()


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("age", [18, 29, 30, 95, 17, "Refused"], [("18-29", 2), ("30-49", 1), ("70+", 1), ("17", 1), ("Refused", 1)]),
        ("age", ["65+", "18-24", "25-64"], [("18-24", 1), ("25-64", 1), ("65+", 1)]),
        ("age", [1, 2, 3, 99], [("1", 1), ("2", 1), ("3", 1), ("99", 1)]),
        ("sex", ["Woman", "woman ", "Woman", "Non-binary"], [("Non-binary", 1), ("Woman", 3)]),
        (
            "size",
            ["10", "Don't know", "Other", "2", "Some"],
            [(each, 1) for each in ("2", "10", "Some", "Other", "Don't know")],
        ),
        ("degree", ["degree", "no_degree"], [("no_degree", 1), ("degree", 1)]),
        ("past_vote", ["none", "rep", "Jill Stein", "dem"], [("dem", 1), ("rep", 1), ("Jill Stein", 1), ("none", 1)]),
        ("state", ["Texas", "TX", "ohio", None], [("OH", 1), ("TX", 2)]),
    ],
)
def test_groups_and_their_order(name, cells, expected):
    assert groups(poll(**{name: pl.Series(cells, dtype=pl.String, strict=False)}), name) == expected


def test_a_codebook_names_and_orders_the_groups():
    book = {"sex": {"from": "q1", "values": {2: "Women", 1: "Men"}}, "age": "q2", "missing": [-9]}
    wave = poll(q1=[1, 2, 2, -9], q2=[20, 75, -9, 21])
    assert groups(wave, "sex,age", map=book) == [("Women", 2), ("Men", 1), ("18-29", 2), ("70+", 1)]


def test_spss_answers_come_in_the_order_of_their_codes(tmp_path):
    labels = {1: "Strongly approve", 2: "Approve", 3: "Disapprove"}
    path = tmp_path / "poll.sav"
    pyreadstat.write_sav(pl.DataFrame({"q": [3, 1, 2, 2]}), str(path), variable_value_labels={"q": labels})
    found = bbcast.topline(path, question="q")["topline"]["option", "share"].rows()
    assert found == [("Strongly approve", 25), ("Approve", 50), ("Disapprove", 25)]


def test_someone_without_a_group_is_in_the_total():
    result = bbcast.topline(poll(area=["a", None, "NA"]), by="area")
    assert result["topline"].filter(option="dem")["group", "n"].rows() == [("all", 3), ("a", 1)]
    assert "no group of area: 2 respondents" in said(result)


def test_a_question_by_the_vote():
    wave = pl.DataFrame(
        {"own_dem": [100, 70, 50, 0], "own_rep": [0, 30, 50, 100], "job": ["good", "bad", "bad", "bad"]}
    )
    found = bbcast.topline(wave, by="own", question="job")["topline"].filter(question="job", option="good")
    assert found["group", "share"].rows() == [("all", 25), ("dem", 50), ("rep", 0)]


def test_waves_have_only_their_own_groups_and_questions():
    waves = {"1": poll(area=["a", "c"], job=["good", "bad"]), "2": poll(area=["c", "b", "c"])}
    result = bbcast.topline(waves, by="area,wave", question="job")
    assert result["groups"].filter(wave="2")["group", "n"].rows() == [("all", 3), ("b", 1), ("c", 2), ("2", 3)]
    assert result["topline"].filter(question="job")["wave"].unique().to_list() == ["1"]


def test_a_name_may_hold_a_comma_or_be_given_twice():
    wording = "Overall, do you approve?"
    result = bbcast.topline(poll(**{wording: ["yes"], "a": ["x"], "b": ["y"]}), by=["a, b", "A"], question=wording)
    assert row(result["topline"], question=wording, variable="a")["option"] == "yes"
    assert result["groups"]["variable"].to_list() == ["all", "a", "b"]


@pytest.mark.parametrize("keyword", ["by", "question"])
def test_over_200_groups_are_refused(keyword):
    assert bbcast.topline(poll(code=range(200)), **{keyword: "code"})["topline"].height > 200
    with pytest.raises(bbcast.BbcastError, match=r"201 different answers.*id or free text"):
        bbcast.topline(poll(code=range(201)), **{keyword: "code"})


@pytest.mark.parametrize(
    ("by", "named"), [("incme", "no column 'incme'.*income"), ("state", "under state"), ("empty", "under empty")]
)
def test_a_column_that_is_absent_or_empty_is_named(by, named):
    with pytest.raises(bbcast.BbcastError, match=named):
        bbcast.topline(poll(income=["low"], empty=[""]), by=by)


def test_groups_without_any_question_are_refused():
    with pytest.raises(bbcast.BbcastError, match="question="):
        bbcast.topline(pl.DataFrame({"sex": ["f", "m"]}), by="sex")


def test_a_column_called_all_is_kept_apart_from_the_whole_sample():
    with pytest.raises(bbcast.UsageError, match="ALL"):
        bbcast.topline(poll(all=["all"]), by="all")
    assert groups(poll(all=["all"]), "ALL") == [("all", 1)]


def test_the_state_can_be_the_only_question():
    table = bbcast.topline(pl.DataFrame({"state": ["Ohio", "OH", "OH", "Texas"]}), question="state")["topline"]
    assert dict(table["option", "share"].rows()) == {"OH": 75, "TX": 25}


@pytest.mark.parametrize(
    ("header", "heading"),
    [
        ("Respondent ID,Like it?\n,Response", {}),
        (
            "ResponseId,Like it?\nResponse ID,Do you? - Selected Choice\n" + ",".join(['{"ImportId":"x"}'] * 2),
            {"Like it?": "Do you?"},
        ),
    ],
)
def test_a_survey_tools_own_words_head_no_question(save, header, heading):
    result = bbcast.topline(save(f"{header}\n1,Yes\n2,No\n"), question="Like it?")
    assert result.about["topline"].wording == heading
