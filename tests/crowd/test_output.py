import subprocess
import sys

import matplotlib
import polars as pl
import pytest

import bbcast
from bbcast.views.crowd_plot import crowd_figure, crowd_plot
from bbcast.views.terminal.layout import render
from bbcast.views.terminal.pivot import view
from tests.helpers import SAMPLES, row

JARS, TRUTH = SAMPLES / "crowd/jars.csv", SAMPLES / "crowd/jars_truth.csv"
HEADERS = {
    "estimates": "question,method,judges,estimate,truth,error",
    "accuracy": "method,questions,rmse,mae",
    "reduction": "question,method,truth,reduction",
    "posterior": "question,shared,private,mean,low,high,predictive_mean,predictive_low,predictive_high",
    "deviation": "question,truth,estimate_gap,guess_gap",
}


@pytest.fixture(scope="module")
def jars():
    return bbcast.pivot(JARS, truth=TRUTH, bounds="0,1", family="binomial", shared_size=10, private_size=10, trials=100)


@pytest.fixture
def shown(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    return lambda result: render(view(result)).decode().splitlines()


def test_a_folder_gets_every_table_with_the_same_columns_whatever_the_options(cli, tmp_path, jars):
    done = cli("pivot", "-", "-o", "out/", input="estimate,guess\n4,3\n5,\n")
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr.startswith("warning: 1 row left out: the cell is blank. First: stdin, line 3, column guess.")
    written = {name: (tmp_path / f"out/pivot-{name}.csv").read_text().splitlines() for name in HEADERS}
    assert {name: lines[0] for name, lines in written.items()} == HEADERS
    assert {name: ",".join(table.columns) for name, table in jars.items()} == HEADERS
    assert "all,knowledge_weighted,1,,," in written["estimates"]


def test_the_plot_may_not_replace_an_input(cli, save):
    truth = save(TRUTH.read_bytes(), "truth.svg")
    done = cli("pivot", JARS, "--truth", truth, "--plot", "truth.svg")
    assert done.returncode == 1
    assert "would write over an input" in done.stderr
    assert truth.read_bytes() == TRUTH.read_bytes()


def test_scipy_and_matplotlib_load_only_when_needed():
    code = f"import bbcast, sys; bbcast.pivot({str(JARS)!r}); print({{'scipy', 'matplotlib'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_terminal_leads_with_each_questions_blend_within_80_columns(jars, shown):
    lines = shown(jars)
    assert "recommended" in lines[0]
    blend = row(jars["estimates"], question="jar 1", method="blend")["estimate"]
    assert next(line for line in lines if line.startswith("jar 1 ")).split()[2] == f"{blend:.3f}"
    best = jars["accuracy"].sort("rmse")["method"][0]
    assert [line.split()[0] for line in lines if line.endswith("best")] == [best]
    assert max(map(len, lines)) <= 80


def test_one_question_is_answered_in_a_sentence(shown):
    crowd = pl.DataFrame({"estimate": [1000, 1200, 1400], "guess": [1100, 1100, 1250]})
    assert shown(bbcast.pivot(crowd))[0].startswith("The recommended estimate is 1,250 (blend, from 3 judges).")


def test_labels_stay_text_and_each_question_keeps_its_scale(shown):
    values = [0.00123, 4.5e9, None]
    crowd = pl.DataFrame({"question": ["[bold]a", "b " * 40, "c"], "estimate": values, "guess": values})
    lines = shown(bbcast.pivot(crowd, truth=pl.DataFrame({"question": ["z"], "truth": [1]})))
    assert ["[bold]a", "0.00123"] in [line.split()[:2] for line in lines]
    assert any("4,500,000,000" in line for line in lines)
    assert max(map(len, lines)) <= 80


def test_the_figures_show_the_tables_against_the_truth(jars):
    expected = [jars["deviation"].select("truth", gap) for gap in ("estimate_gap", "guess_gap")]
    expected += [jars["reduction"].filter(method=each).select("truth", "reduction") for each in ("minimal", "blend")]
    drawn = [axes.collections[0].get_offsets().tolist() for axes in crowd_figure(jars).axes]
    assert drawn == [table.to_numpy().tolist() for table in expected]


@pytest.mark.parametrize(("name", "start"), [("plot.svg", b"<?xml"), ("plot.PNG", b"\x89PNG")])
def test_a_plot_has_the_same_bytes_whichever_table_is_asked_for(tmp_path, name, start):
    crowd, path = pl.read_csv(JARS).select("question", "estimate", "guess"), tmp_path / name
    assert list(bbcast.pivot(crowd, truth=TRUTH, plot=path, table="estimates")) == ["estimates"]
    assert path.read_bytes().startswith(start)
    assert path.read_bytes() == crowd_plot(bbcast.pivot(crowd, truth=TRUTH), path.suffix)


def test_a_matplotlibrc_has_no_say_in_the_plot(jars):
    expected = crowd_plot(jars, ".svg")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert crowd_plot(jars, ".svg") == expected
