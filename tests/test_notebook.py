"""What Jupyter shows of a result."""

import subprocess
import sys
from xml.etree import ElementTree

import polars as pl
import pytest

import bbcast
from tests.helpers import SAMPLES, random_wave

WAVE = SAMPLES / "2020" / "wave4.csv"
ELECTION = {"election": "us-president-2020"}


def shown(result):
    """The HTML, which is also well-formed XML."""
    return ElementTree.fromstring(result._repr_html_())


def cells(page):
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


@pytest.mark.parametrize(
    ("command", "given", "options", "charts"),
    [
        ("national", WAVE, ELECTION | {"draws": 20}, 1),
        ("forecast", WAVE, ELECTION | {"draws": 20}, 1),
        ("forecast", random_wave(states=["OH"]), {"draws": 0}, 1),
        ("national", random_wave(options="abcd"), {"draws": 0}, 1),
        ("fit", WAVE, {}, 1),
        ("hidden_voters", WAVE, ELECTION, 1),
        ("representativeness", WAVE, ELECTION, 1),
        ("pivot", SAMPLES / "crowd" / "jars.csv", {"truth": SAMPLES / "crowd" / "jars_truth.csv"}, 1),
        ("pivot", SAMPLES / "crowd" / "jars.csv", {}, 0),
        ("check", WAVE, {}, 0),
    ],
)
def test_a_result_shows_its_headline_a_chart_and_its_main_table(command, given, options, charts):
    result = getattr(bbcast, command)(given, **options)
    page = shown(result)
    assert page.find("p").text == result.headline
    assert len(page.findall(".//svg")) == charts
    assert cells(page)[0] == result.main.columns


def test_a_topline_shows_its_answers_as_bars():
    result = bbcast.topline(WAVE, by="age")
    share = result.main.filter(question="own", base="likely", variable="all")["share"][0]
    (chart,) = shown(result).findall(".//svg")
    assert f"{share:.1f}" in chart.itertext()


def test_a_report_shows_its_pages_headline():
    result = bbcast.report(random_wave(states=["OH"]), draws=0)
    assert f"{shown(result).find('p').text}</title>" in result.about["html"]


def test_a_long_table_keeps_its_ends_and_made_up_data_says_so():
    result = bbcast.simulate(respondents=500)
    page = shown(result)
    headings, *rows = cells(page)
    ids = [str(each) for each in result["wave"]["id"]]
    assert [row[headings.index("id")] for row in rows] == [*ids[:10], "…", *ids[-10:]]
    assert "The data is made up." in page.itertext()


def test_users_text_stays_text():
    labels = ["<script>alert(1)</script>", "$a$ & <b>"]
    wave = pl.DataFrame({"state": labels, "own_dem": [60, 30], "own_rep": [40, 70]})
    page = shown(bbcast.forecast({"<i>w</i>": wave}, draws=0))
    assert page.findall(".//script") + page.findall(".//b") + page.findall(".//i") == []
    assert sorted(row[1] for row in cells(page)[1:]) == sorted(labels)


def test_two_cells_charts_share_no_ids():
    pages = [shown(bbcast.national(random_wave(seed), draws=0)) for seed in (1, 2)]
    first, second = ({each.get("id") for each in page.findall(".//*[@id]")} for page in pages)
    assert first
    assert first.isdisjoint(second)


def test_showing_a_result_leaves_pyplot_alone():
    script = f"import sys, bbcast; bbcast.fit({str(WAVE)!r})._repr_html_(); print('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_polls_title_stands_above_its_headline():
    result = bbcast.national(random_wave(), map={"poll": {"title": "The Gazette's poll"}}, draws=0)
    title, headline, *_ = shown(result).findall("p")
    assert (title.text, headline.text) == ("The Gazette's poll", result.headline)
