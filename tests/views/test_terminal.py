"""What an analyst sees at 80 columns."""

import os
import pty
import re
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module

import polars as pl
import pytest

import bbcast
from bbcast.views.terminal.layout import render
from tests.helpers import SAMPLES, random_wave, row

ELECTION = {"election": "us-president-2020"}


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def screen(command, result):
    text = render(import_module(f"bbcast.views.terminal.{command}").view(result)).decode()
    assert max(map(len, text.splitlines())) <= 80
    assert "…" not in text
    return text


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("national", ["If held today", "electoral college", "closest", "The last move", "best"]),
        ("forecast", ["If held today", "result", "50 states and DC that all cover", "best"]),
        ("fit", ["weighs own intention", "Mean weights by wave"]),
        ("hidden_voters", ["hide their choice", "poll average", "embarrassed"]),
        ("representativeness", ["their circles", "18-29", "closer"]),
        ("check", ["A forecast would run", "eff."]),
    ],
)
def test_each_command_on_the_sample_data(command, expected):
    waves = [SAMPLES / "2020" / f"wave{number}.csv" for number in (4, 5)]
    draws = {"draws": 50} if command in ("national", "forecast") else {}
    text = " ".join(screen(command, getattr(bbcast, command)(waves, **draws, **ELECTION)).split())
    assert [words for words in expected if words not in text] == []


def test_the_first_sentence_has_the_recommended_margin_and_its_interval():
    result = bbcast.national(random_wave(), **ELECTION)
    best = row(result["national"], recommended=True)
    first = " ".join(screen("national", result).split("\n\n")[0].split())
    assert re.findall(r"\d+\.\d", first)[:3] == [
        f"{abs(best[name]):.1f}" for name in ("margin", "margin_low", "margin_high")
    ]


def test_thirty_options_are_split_over_tables_with_every_number_whole():
    options = [f"a_party_with_a_long_name_{i}" for i in range(30)]
    result = bbcast.national(random_wave(options=options), draws=0)
    text = screen("national", result)
    assert all(f"{share:.1f}" in text for share in result["shares"]["share"])


def test_labels_stay_text():
    wave = pl.DataFrame({"state": ["[biden]", ":smile:", "\x1b[2Jx", "long " * 30], "own_dem": 60, "own_rep": 40})
    text = screen("forecast", bbcast.forecast(wave))
    assert ("[biden]" in text, ":smile:" in text, "\x1b" in text) == (True, True, False)


def test_a_terminal_gets_its_tables_beside_the_file_and_progress_while_it_waits(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "bbcast", "national", "-", "-o", tmp_path / "out.csv"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as run:
        os.set_blocking(ours, False)
        seen = b""

        def wait_for(words):
            nonlocal seen
            for _ in range(600):
                with suppress(BlockingIOError):
                    seen += os.read(ours, 1 << 16)
                if words in seen:
                    return True
                time.sleep(0.05)
            return False

        assert wait_for(b"Reading stdin")
        run.stdin.write(b"own_dem,own_rep\n60,40\n")
        run.stdin.close()
        assert wait_for(b"dem leads rep by 20.0 points")
    assert (tmp_path / "out.csv").read_text().startswith("wave,method")


def test_a_tie_is_nobodys_lead():
    wave = pl.DataFrame({"state": ["x", "y"], "own_a": [40, 30], "own_b": [40, 50], "own_c": 20})
    assert screen("forecast", bbcast.forecast(wave)).startswith("If held today, b leads in 1 region")


def prose(command, *waves, **settings):
    return " ".join(screen(command, getattr(bbcast, command)(*waves, **settings)).split())


def test_every_sentence_names_a_third_party_that_leads():
    wave = pl.DataFrame({"state": ["UT", "ID"] * 300, "own_dem": 30, "own_rep": 20, "own_mcmullin": 50})
    assert prose("forecast", wave).startswith("If held today, mcmullin leads in 2 states.")
    one = prose("forecast", wave.filter(state="UT"))
    assert "mcmullin leads by 20.0 points, and dem is ahead of rep by 10.0" in one
    assert "The chance that mcmullin is ahead" in one
    assert "mcmullin leads" in bbcast.report(wave).about["html"]


def test_a_leader_without_a_clear_chance_is_in_a_toss_up():
    wave = pl.DataFrame({"own_dem": [50.1] * 300, "own_rep": 49.9})
    assert prose("national", wave).startswith("If held today, it is a toss-up: dem leads rep by 0.2 points")
    three_ways = pl.DataFrame({"own_a": [34] * 300, "own_b": 33, "own_c": 33})
    assert "toss-up" in prose("national", three_ways)
    assert "toss-up" not in prose("national", wave.with_columns(own_dem=60, own_rep=40))


def test_the_headline_has_the_poll_beside_a_forecast_that_is_far_from_it():
    wave = pl.DataFrame({"own_dem": [100] * 70 + [0] * 30, "past_vote": ["dem", "rep"] * 50})
    text = prose("national", wave.with_columns(own_rep=100 - pl.col("own_dem")), **ELECTION)
    assert "The poll alone gives dem +40.0." in text
    assert text.count("The poll alone") == 1
    assert "The previous result was dem +2.2" in text
    assert "recall their last vote as even, against a real dem +2.2" in text


def test_a_past_result_is_not_credited_to_todays_candidate():
    wave = pl.DataFrame({"own_dem": [100, 0] * 50, "own_rep": [0, 100] * 50, "past_vote": "dem"})
    named = {"poll": {"names": {"dem": "Biden", "rep": "Trump"}}}
    text = prose("national", wave, map=named, **ELECTION)
    assert "previous result was Democrats +2.2" in text
    assert "recall their last vote as Democrats +100.0" in text


def test_the_effective_size_and_every_row_are_accounted_for():
    wave = pl.DataFrame({"own_dem": [100, 0, 0, None], "own_rep": [0, 100, 100, None], "weight": [4, 1, 1, 1]})
    for text in (prose("national", wave), bbcast.report(wave).about["html"]):
        assert "from 3 respondents (an effective sample of 2)" in text
        assert "Rows: 4 read and 3 used. Left out: no answer" in text


def test_polls_that_share_no_region_are_each_shown_with_no_move():
    waves = {"west": random_wave(1, 50, ["CA"]), "south": random_wave(2, 50, ["TX"])}
    text, page = prose("forecast", waves), bbcast.report(waves).about["html"]
    assert ("California: If held" in text, "Texas: If held" in text, "last move" in text) == (True, True, False)
    assert ("in California" in page, "in Texas" in page, "last move" in page) == (True, True, False)


def test_a_report_takes_a_region_that_xml_cannot_hold():
    wave = pl.DataFrame({"state": ["a\uffffb", "c"], "own_dem": 60, "own_rep": 40})
    assert "a?b" in bbcast.report(wave, draws=0).about["html"]


def test_names_come_from_the_codebook_or_else_the_header(save):
    wave = save("own_S,own_SD\n" + "100,0\n" * 60 + "0,100\n" * 40, "export_final.csv")
    codebook = save('[poll]\ntitle = "October poll"\n[poll.names]\ns = "Social Democrats"\n', "poll.toml")
    text = prose("national", wave, map=codebook)
    assert text.startswith("October poll If held today, Social Democrats leads SD by 20.0 points")
    assert "export_final" not in text
    assert bbcast.national(wave, map=codebook).headline.startswith("If held today, Social Democrats leads SD")


def test_dc_is_no_state_and_the_closest_races_come_first_by_name():
    states = ["DC", "CA", "NY", "WA", "PA", "TX", "UT", "ID", "WY"]
    dem = pl.Series([90, 70, 65, 60, 52, 45, 35, 30, 25] * 200)
    text = prose("forecast", pl.DataFrame({"state": states * 200, "own_dem": dem, "own_rep": 100 - dem}))
    assert text.startswith("If held today, dem leads in 4 states and DC, rep in 4. The closest is Pennsylvania")
    assert re.search(r"The closest races .*? Pennsylvania \+4.0 .*? Texas -10.0 .*? Washington \+20.0", text)


def test_a_yes_or_no_survey_is_no_election():
    text = prose("national", pl.DataFrame({"own_Yes": [100] * 60 + [0] * 40, "own_No": [0] * 60 + [100] * 40}))
    assert text.startswith("At present, Yes has 60.0% and No 40.0%")
    assert not re.search("held|vote|election|forecast", text)


def test_the_poll_alone_and_the_effective_size_are_the_same_in_every_view():
    wave = random_wave(n=900).with_columns(weight=pl.col("weight") * (1 + 5 * (pl.col("state") < "M")))
    best = row(bbcast.national(wave, draws=0, **ELECTION).main, method="bootstrap")
    for command, method in [("national", None), ("national", "anchored"), ("forecast", None)]:
        text = prose(command, wave, method=method, draws=0, **ELECTION)
        assert re.findall(r"poll alone gives \w+ \+(\d+\.\d)", text) == [f"{abs(best['margin']):.1f}"]
        assert f"an effective sample of {best['effective_n']:.0f})" in text


def test_a_move_says_when_the_waves_asked_different_things():
    wave = random_wave(n=200, states=["TX"])
    text = prose("forecast", {"a": wave, "b": wave.drop("^social.*$")}, draws=50, **ELECTION)
    assert "The last move, 0.0 points since a on what both waves asked, is within the noise" in text


def test_hidden_voters_go_by_the_codebooks_names():
    codebook = {"poll": {"names": {"dem": "Biden", "rep": "Trump"}}}
    text = screen("hidden_voters", bbcast.hidden_voters(SAMPLES / "2020" / "wave4.csv", map=codebook, **ELECTION))
    assert "The gap is hidden Trump minus hidden Biden." in text
    assert not re.search(r"\b(dem|rep)\b", text)


def test_pivot_shows_counts_as_whole_numbers_and_promises_no_error_without_a_truth():
    result = bbcast.pivot(
        SAMPLES / "crowd" / "jars.csv", family="binomial", shared_size=10, private_size=10, trials=100
    )
    text, last = screen("pivot", result), result["posterior"].row(-1, named=True)
    assert text.split()[-2:] == [str(int(last["predictive_low"])), str(int(last["predictive_high"]))]
    assert "A pipe or -o gets every method.\n" in text
