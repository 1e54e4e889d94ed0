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
        ("forecast", ["If held today", "result", "states that all cover", "best"]),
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
    assert re.findall(r"\d+\.\d", first) == [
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
    assert screen("forecast", bbcast.forecast(wave)).startswith("If held today, b leads in 1 region.")
