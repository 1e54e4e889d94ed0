"""Crosstabs on an 80-column terminal and in a workbook."""

import io
import re
import zipfile

import polars as pl
import pyreadstat
import pytest
from python_calamine import CalamineWorkbook

import bbcast
from bbcast.io.workbook import to_xlsx
from bbcast.views.lookup import terminal_parts
from bbcast.views.sheets import sheets
from bbcast.views.terminal.layout import render
from tests.helpers import STATES, random_wave, said
from tests.topline.made_up import VOTE, poll

BOOK = VOTE | {"poll": {"title": "A made-up poll", "sponsor": "Nobody", "names": {"dem": "Blue", "other": "Green"}}}


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    return lambda result: render(terminal_parts(result)).decode()


def workbook(result):
    return b"".join(to_xlsx(sheets(result)))


def cells(content):
    """Each sheet's rows."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_answers_go_down_and_groups_across_under_their_bases(screen):
    """The figures are those of survey.csv."""
    shown = screen(bbcast.topline(poll(), map=BOOK, by="sex"))
    lines = [line.split() for line in shown.splitlines()]
    start = lines.index(["Total", "f", "m"])
    assert lines[start + 3 : start + 6] == [
        ["Effective", "size", "111", "60", "50"],
        ["Margin", "of", "error", "±9.3", "±12.6", "±13.8"],
        ["Blue", "33.3", "36.6", "29.4"],
    ]
    assert ["Total", "f*", "m*"] in lines  # the likely voters
    assert "Title: A made-up poll. Sponsor: Nobody." in shown


def test_this_elections_names_are_not_given_to_a_past_vote(screen):
    shown = screen(bbcast.topline(poll().with_columns(past_vote=pl.lit("dem")), map=BOOK, by="past_vote"))
    assert ["Total", "dem"] in [line.split() for line in shown.splitlines()]


def test_every_state_is_shown_within_80_columns_beside_the_total(screen):
    wave = random_wave().select("state", "^own_(dem|rep|other)$", reason=pl.lit("Some college, but no degree " * 3))
    lines = screen(bbcast.topline(wave, by="state,reason", question="reason")).splitlines()
    assert max(map(len, lines)) <= 80
    headings = " ".join(line for line in lines if "Total" in line)
    assert all(headings.count(f" {state}*") == 3 for state in STATES)


def test_waves_stand_side_by_side(screen):
    waves = {str(n): pl.DataFrame({"own_yes": [100] * n + [0], "own_no": [0] * n + [100]}) for n in (1, 3)}
    result = bbcast.topline(waves)
    assert ["yes", "50.0", "75.0"] in [line.split() for line in screen(result).splitlines()]
    assert ["yes", 0.5, 0.75] in cells(workbook(result))["by wave"]


def test_a_poll_in_which_nobody_will_vote_is_shown(screen):
    result = bbcast.topline(pl.DataFrame({"own_dem": [100, 0], "own_rep": [0, 100], "own_turnout": ["0%", "0%"]}))
    assert "there are no likely voters" in screen(result)
    assert ["dem", ""] in cells(workbook(result))["own"]


def test_the_workbook_has_a_sheet_per_question_and_the_method():
    content = workbook(bbcast.topline(poll(), map=BOOK, by="sex", question="approve"))
    book = cells(content)
    assert list(book) == ["own", "social", "approve", "sample", "method"]
    assert book["own"][2:5] == [["", "", "sex", ""], ["", "Total", "f", "m"], ["All respondents", "", "", ""]]
    assert book["own"][8] == pytest.approx(["Blue", 0.33266370832, 0.36636939817, 0.29395091155])
    method = dict(book["method"])
    assert method["Sponsor"] == "Nobody"
    assert "95% margin of error is 9.3 points" in method["Sample"]
    files = zipfile.ZipFile(io.BytesIO(content))
    assert 'xSplit="1" ySplit="4"' in files.read("xl/worksheets/sheet1.xml").decode()
    assert 'formatCode="0.0%"' in files.read("xl/styles.xml").decode()


def test_labels_stay_text(screen):
    labels = ["007", "=1+1", "[bold]x", "https://example.org"]
    result = bbcast.topline(pl.DataFrame({"=a": labels, "b/c": labels}), by="=a", question="b/c")
    content = workbook(result)
    assert cells(content)["b c"][3] == ["", "Total", *labels]
    assert not re.search(
        "<f[ >]|<hyperlink", zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    )
    assert "[bold]x" in screen(result)


def test_made_up_answers_say_so_on_every_sheet():
    result = bbcast.topline(bbcast.simulate(respondents=200).main, by="age")
    assert all("made up" in str(rows) for rows in cells(workbook(result)).values())


def test_jupyter_shows_the_first_crosstab():
    html = bbcast.topline(poll(), map=BOOK, by="sex")._repr_html_()
    assert re.search(r">Blue</td><td[^>]*>33\.3</td><td[^>]*>36\.6<", html)


def test_a_question_is_headed_by_its_wording(tmp_path):
    path = tmp_path / "poll.sav"
    pyreadstat.write_sav(pl.DataFrame({"q1": ["yes", "no"]}), str(path), column_labels=["Do you approve?"])
    assert cells(workbook(bbcast.topline(path, question="q1")))["q1"][0][0] == "Do you approve?"


def test_a_codebook_gives_the_wording_that_weight_leaves_out(tmp_path):
    path = tmp_path / "poll.sav"
    answers = pl.DataFrame({"Q1": ["yes", "no"], "sex": ["male", "female"]})
    pyreadstat.write_sav(answers, str(path), column_labels=["Do you approve?", "Your sex"])
    weighted = bbcast.weight(path, on="sex")
    assert "[poll.wording]" in said(weighted, "note")

    book = {"poll": {"wording": {"q1": "Is it going well?"}}}
    for wave in (path, weighted.main):
        assert cells(workbook(bbcast.topline(wave, question="Q1", map=book)))["Q1"][0][0] == "Is it going well?"


@pytest.mark.parametrize("column", ["own", "Q3"])
def test_the_vote_question_has_its_wording_by_either_name(screen, column):
    book = {
        "own": {"from": "Q3", "values": {"1": "dem", "2": "rep"}},
        "poll": {"wording": {column: "Whom do you back?"}},
    }
    result = bbcast.topline(pl.DataFrame({"Q3": [1, 2, 1]}), map=book)
    assert screen(result).startswith("Whom do you back? (all respondents): dem 66.7%")


def test_past_votes_have_the_options_spelling_but_no_nominees_name(screen):
    wave = pl.DataFrame({"own_Harris": [100, 0], "own_SD": [0, 100], "past_vote": ["dem", "sd"]})
    book = {"past_vote": {"from": "past_vote", "values": {"dem": "dem", "sd": "sd"}}}
    text = screen(bbcast.topline(wave, map=book, by="past_vote", election="us-president-2024"))
    assert re.search(r"Total\* +dem\* +SD\*", text)
