"""--where, a codebook's keep, and a survey tool's test responses."""

import polars as pl
import pyreadstat
import pytest

import bbcast
from tests.helpers import random_wave, said

EXPORT = """inputstate,Registered,school,age,own_dem,own_rep,weight
48,Yes,"Some college, no degree",25,100,0,1
48,yes ,Degree,40,0,100,3
6,Yes,Degree,71,100,0,1
6,No,None,19,0,100,
6,,None,33,junk,junk,1
"""
BOOK = {"state": {"from": "inputstate", "codes": "fips"}}


@pytest.fixture
def kept(save):
    def people(where, book=BOOK):
        result = bbcast.forecast(save(EXPORT), map=book, where=where, draws=0, strict=True)
        return result["states"].select("state", "n", "share_dem").rows()

    return people


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("registered=YES", [("CA", 1, 100), ("TX", 2, 25)]),
        (["registered=yes", "age!=40"], [("CA", 1, 100), ("TX", 1, 100)]),
        ("registered != No,", [("CA", 1, 100), ("TX", 2, 25)]),
        ("state=Texas", [("TX", 2, 25)]),
        ("inputstate=48.0", [("TX", 2, 25)]),
        ("inputstate=TX", [("TX", 2, 25)]),
        ("school=Some college, no degree", [("TX", 1, 100)]),
        ("school=Degree,Some college, no degree", [("CA", 1, 100), ("TX", 2, 25)]),
        ("age=25,70+", [("CA", 1, 100), ("TX", 1, 100)]),
        ({"age": [40, 71], "school": "Degree"}, [("CA", 1, 100), ("TX", 1, 0)]),
    ],
)
def test_the_rows_kept_and_that_nothing_in_the_others_is_a_problem(kept, where, expected):
    assert kept(where) == expected


@pytest.mark.parametrize("keep", ['keep = { Registered = "Yes" }', 'keep = ["registered!=No,"]'])
def test_a_codebooks_keep_and_where_both_hold(kept, save, keep):
    book = save(f'state = {{ from = "inputstate", codes = "fips" }}\n{keep}', "book.toml")
    assert kept("school=Degree", book) == [("CA", 1, 100), ("TX", 1, 0)]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("registred=Yes", "no column 'registred'. Choose from inputstate, Registered, school"),
        ("registered=maybe", "no row has registered=maybe. The column registered has 'No', 'Yes', 'yes'"),
        (["age=25", "state=CA"], "no row has age=25 and state=CA"),
        ("registered", "no condition"),
        ("age>=30", "no condition"),
    ],
)
def test_a_bad_filter_says_what_there_is(kept, where, message):
    with pytest.raises(bbcast.BbcastError, match=message):
        kept(where)


def test_a_value_that_no_row_has_is_a_warning(save):
    result = bbcast.forecast(save(EXPORT), map=BOOK, where="state=TX,Calfornia", draws=0)
    assert "No row has state=Calfornia" in said(result, "warning")


@pytest.mark.parametrize("command", ["national", "forecast", "fit", "check"])
def test_a_filter_gives_what_a_file_of_those_rows_gives(command):
    wave = random_wave(n=900).with_columns(done=pl.col("id") % 4 > 0)
    run = getattr(bbcast, command)
    filtered, cut = run(wave, where="done=true"), run(wave.filter("done"))
    assert next(iter(filtered.values())).equals(next(iter(cut.values())))


def test_weight_gives_only_the_rows_kept(save):
    targets = pl.DataFrame({"variable": "inputstate", "level": ["6", "48"], "share": 0.5})
    raked = bbcast.weight(save(EXPORT), targets=targets, where="registered=yes")["wave"]
    assert raked["weight"].to_list() == pytest.approx([0.375, 1.125, 1.5])


def test_a_filter_can_pick_a_wave_or_go_by_value_labels(tmp_path):
    wave = pl.DataFrame({"wave": [1, 1, 2, 2], "reg": [1, 2, 1, 2], "own_dem": [10, 20, 30, 40]})
    wave = wave.with_columns(own_rep=100 - pl.col("own_dem"))
    pyreadstat.write_sav(wave, str(path := tmp_path / "w.sav"), variable_value_labels={"reg": {1: "Yes", 2: "No"}})
    states = bbcast.forecast(path, where=["wave=2", "reg=Yes"], draws=0)["states"]
    assert states.select("wave", "share_dem").rows() == [("2", pytest.approx(30))]


@pytest.mark.parametrize(("tests", "real"), [(("Survey Preview", "Survey Test", "Spam"), "IP Address"), ((1, 2, 8), 0)])
def test_qualtrics_previews_tests_and_spam_do_not_count(save, tests, real):
    rows = [f"{status},R_{i},100,0\n" for i, status in enumerate([*tests, real])] + [f"{real},R_9,0,100\n"]
    result = bbcast.forecast(save("Status,ResponseId,own_dem,own_rep\n" + "".join(rows)), draws=0)
    assert result["states"].select("n", "margin").row(0) == (2, 0)
    assert "3 preview, test or spam" in said(result, "note")


def test_another_tools_status_codes_mean_nothing(save):
    assert bbcast.forecast(save("status,own_dem,own_rep\n1,100,0\n2,0,100\n"), draws=0)["states"]["n"][0] == 2


def test_a_filter_on_status_does_not_bring_previews_back(save):
    path = save("Status,own_dem,own_rep\nSurvey Preview,100,0\nSpam,100,0\nIP Address,50,50\n")
    assert bbcast.forecast(path, where="Status!=Spam", draws=0)["states"]["n"][0] == 1


@pytest.mark.parametrize(
    ("column", "cells", "where", "book", "n"),
    [
        ("past_vote", "Biden Democrat dem rep", "past_vote=dem", {}, 3),
        ("done", "True False 1 0 0", "done!=0", {}, 2),
        ("rv", "Yes No -99", "rv!=No,", {"missing": [-99]}, 1),
        ("q", "1 2 2", "wave=1", {"wave": {"from": "q", "values": {1: "2", 2: "1"}}}, 2),
    ],
)
def test_values_match_by_what_they_mean(save, column, cells, where, book, n):
    path = save(f"{column},own_dem,own_rep\n" + "".join(f"{cell},60,40\n" for cell in cells.split()))
    states = bbcast.forecast(path, where=where, map=book, election="us-president-2024", method="own", draws=0)["states"]
    assert states["n"].to_list() == [n]
