import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbcast
from bbcast import BbcastError, UsageError
from tests.crowd.made_up import FAMILY_OPTIONS
from tests.helpers import row, said

HEADER = "question,estimate,guess\n"
SIX = "".join(f"a,{estimate},3\n" for estimate in range(1, 7))
TWO_QUESTIONS = HEADER + "a,4,3\nb,10,12\n"


def mean_of(result, question):
    return row(result["estimates"], question=question, method="mean")


def test_questions_match_loosely_and_sort_naturally(save):
    result = bbcast.pivot(save("Guess,Note, QUESTION ,Estimate\n1,x,Q10,1\n1,x,q2 ,2\n1,x,Q2,4\n1,x,Q2,6\n"))
    assert result["estimates"].filter(method="mean").select("question", "estimate").rows() == [("Q2", 4), ("Q10", 1)]


def test_the_encoding_can_be_given(tmp_path):
    file = tmp_path / "crowd.csv"
    file.write_bytes((HEADER + "Ψήφοι,4,3\n").encode("cp1253"))
    assert mean_of(bbcast.pivot(file, encoding="cp1253"), "Ψήφοι")["estimate"] == 4


def test_amounts_may_have_thousands_and_decimal_commas(save):
    assert mean_of(bbcast.pivot(save("estimate;guess\n1.200,5;1.000\n799,5;900\n")), "all")["estimate"] == 1000
    with pytest.raises(BbcastError, match=r"line 2, column estimate: '1\.200' could be thousands"):
        bbcast.pivot(save("estimate;guess\n1.200;1000\n"))


def test_percent_signs_are_dropped_with_a_note(save):
    result = bbcast.pivot(save("estimate,guess\n40%,50%\n"))
    assert mean_of(result, "all")["estimate"] == 40
    assert "45% is 45" in said(result, "note")


def test_blank_cells_leave_the_row_out_even_when_strict(save):
    result = bbcast.pivot(save(HEADER + SIX + "a,100,\nb,NA,1\nb,,\n"), strict=True)
    assert (mean_of(result, "a")["judges"], mean_of(result, "a")["estimate"]) == (6, 3.5)
    assert result["estimates"].filter(question="b").select("judges", "estimate").unique().rows() == [(0, None)]
    blank, empty = said(result, "warning").splitlines()
    assert blank.startswith("3 rows left out: the cell is blank")
    assert blank.endswith("wave.csv, line 8, column guess.")
    assert empty.startswith("1 question left empty")
    assert empty.endswith("line 9, column question ('b').")


@pytest.mark.parametrize(
    ("line", "reason", "column"),
    [
        ("a,lots,3", "the cell is not a number", "estimate"),
        ("a,3,inf", "the number is too large", "guess"),
        ("a,1e300,1e300", "the number is too large", "estimate"),
        ("a,3,-1", "the cell is outside 0 to 10", "guess"),
        (",3,3", "the question is blank", "question"),
    ],
)
def test_an_invalid_row_is_a_warning_until_strict_or_over_a_fifth(save, line, reason, column):
    path = save(f"{HEADER}{SIX}{line}\n")
    result = bbcast.pivot(path, bounds="0,10")
    assert mean_of(result, "a")["judges"] == 6
    (warning,) = said(result, "warning").splitlines()
    assert warning.startswith(f"1 row left out: {reason}. First: {path}, line 8, column {column}")
    with pytest.raises(BbcastError, match=f"line 8, column {column}: {reason}"):
        bbcast.pivot(path, bounds="0,10", strict=True)
    with pytest.raises(BbcastError, match="2 of the 8"):
        bbcast.pivot(save(f"{HEADER}{SIX}{line}\n{line}\n"), bounds="0,10")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("question,estimate\na,1\n", "there is no column guess"),
        (HEADER, "no rows under the header"),
        (HEADER + "a,1,\n", "no row has both"),
        ("estimate,guess,Guess\n1,2,3\n", "mean the same"),
    ],
)
def test_a_file_without_judgements_is_refused(save, text, cause):
    with pytest.raises(BbcastError, match=cause):
        bbcast.pivot(save(text))


def test_scores_worked_by_hand(save):
    result = bbcast.pivot(save(TWO_QUESTIONS), truth=save("question,truth\nB,6\na,7\n", "truth.csv"))
    assert result["estimates"].filter(method="minimal")["error"].to_list() == [-2, 2]
    assert result["accuracy"].filter(method="mean").rows() == [("mean", 2, pytest.approx(12.5**0.5), 3.5)]
    assert result["accuracy"].filter(method="knowledge_weighted").rows() == [("knowledge_weighted", 0, None, None)]
    assert result["reduction"].filter(method="minimal").rows() == [("a", "minimal", 7, 1), ("b", "minimal", 6, 2)]


@pytest.mark.parametrize("line", ["", "b,\n"])
def test_a_question_without_a_truth_is_not_scored(save, line):
    result = bbcast.pivot(save(TWO_QUESTIONS), truth=save(f"question,truth\na,7\nc,1\n{line}", "truth.csv"))
    assert (mean_of(result, "b")["truth"], mean_of(result, "b")["error"]) == (None, None)
    assert result["accuracy"].row(0) == ("mean", 1, 3, 3)
    assert "1 question not scored" in said(result, "warning")
    assert "truth.csv, line 3, column question ('c')" in said(result, "warning")


@pytest.mark.parametrize("truth", ["truth\n7\n", "question,truth\nox,7\n"])
def test_a_file_without_questions_takes_the_one_truth(save, truth):
    result = bbcast.pivot(save("estimate,guess\n4,3\n"), truth=save(truth, "truth.csv"))
    assert mean_of(result, "all")["error"] == -3


@pytest.mark.parametrize(
    ("crowd", "truth", "cause"),
    [
        (TWO_QUESTIONS, "question,truth\na,1\nA,2\n", "is on line 2 too"),
        (TWO_QUESTIONS, "question,truth\na,99\n", "99 is out of range"),
        (TWO_QUESTIONS, "question,truth\na,some\n", "'some' is not a number"),
        (TWO_QUESTIONS, "truth\n1\n", "no column question"),
        ("estimate,guess\n4,3\n", "question,truth\na,1\nb,2\n", "2 truths for one question"),
    ],
)
def test_a_doubtful_truth_file_is_refused(save, crowd, truth, cause):
    with pytest.raises(BbcastError, match=cause):
        bbcast.pivot(save(crowd), truth=save(truth, "truth.csv"), bounds="0,20")


def test_deviations_use_the_rows_that_have_an_optimal_response(save):
    text = "question,estimate,guess,optimal estimate,optimal guess\na,5,3,4,5\na,9,4,6,\nb,1,1,,\n"
    result = bbcast.pivot(save(text))
    assert result["deviation"].rows() == [("a", None, 2, -2), ("b", None, None, None)]
    assert mean_of(result, "a")["judges"] == 2
    assert "left out of the deviation table" in said(result, "warning")


@pytest.mark.parametrize(
    ("table", "needs"),
    [("accuracy", "truth="), ("reduction", "truth="), ("posterior", "family="), ("deviation", "optimal_guess")],
)
def test_a_table_without_its_inputs_is_empty_and_an_error_by_name(save, table, needs):
    path = save(TWO_QUESTIONS)
    assert bbcast.pivot(path)[table].is_empty()
    with pytest.raises(BbcastError, match=needs):
        bbcast.pivot(path, table=table)


SIZES = {"shared_size": 1, "private_size": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"bounds": bounds}, "bounds= (is|cannot be)") for bounds in ("1,0", "1", "0,1,2", "0,nan", "low,high", 1)),
        ({"extremize": 2}, "extremize= needs"),
        ({"plot": "a.pdf", "truth": "t.csv"}, "plot= cannot write"),
        ({"plot": "a.png"}, "Give truth="),
        ({"family": "poisson"}, "family= has no"),
        ({"family": "binomial"}, "needs shared_size="),
        ({"family": "normal", **SIZES}, "needs precision="),
        ({"family": "gamma", **SIZES}, "needs shape="),
        ({"family": "gamma", "shape": 0, **SIZES}, "shape= is 0"),
        ({"family": "binomial", "trials": 2.5, **SIZES}, "whole number"),
        ({"family": "binomial", "shape": 1, **SIZES}, 'shape= goes with family="gamma"'),
        (SIZES, "shared_size= goes with family="),
        ({"level": 0.8}, "level= is"),
    ],
)
def test_senseless_options_are_refused_before_reading(options, cause):
    with pytest.raises(UsageError, match=cause):
        bbcast.pivot("absent.csv", **options)


cell = st.none() | st.sampled_from([0.0, 0.5, 1.0]) | st.floats(-1e100, 1e100)


@given(st.lists(st.tuples(st.sampled_from("ab"), cell, cell), max_size=30), st.sampled_from(list(FAMILY_OPTIONS)))
def test_any_crowd_gives_finite_numbers_or_empty_cells_with_a_warning(rows, family):
    schema = {"question": str, "estimate": float, "guess": float}
    crowd = pl.DataFrame([("a", 0.5, 0.5), *rows], schema, orient="row")
    truth = pl.DataFrame({"question": ["a", "b"], "truth": [0.5, 1e100]})
    result = bbcast.pivot(crowd, truth=truth, bounds="-inf,inf", family=family, **SIZES, **FAMILY_OPTIONS[family])
    for table in result.values():
        assert all(column.is_finite().all() for column in table if column.dtype.is_float())
    for table, column in (("estimates", "estimate"), ("posterior", "predictive_high")):
        assert not result[table][column].has_nulls() or " left " in said(result, "warning")
