"""Where tables go, in what form, and what the exit code says."""

import io
import json
import os
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast
from bbcast.settings.tables import TABLES
from bbcast.views.about import about
from tests.helpers import SAMPLES, random_wave

TWO = "state,own_dem,own_rep\n=cmd|x,60,40\n-3,55,40\n"
SHARES = "share_dem,share_rep"
SCORES = "margin,margin_low,margin_high,p_lead,actual_margin,margin_error,share_error"
LEADER = "weighted,effective_n,leader,leader_margin,p_leader"
SWING = "wave,source,swing,error,weight"


def test_a_pipe_gets_the_main_table_as_the_api_gives_it(cli):
    wave = random_wave()
    piped = cli("national", "-", "--election", "us-president-2020", input=wave.write_csv())
    expected = bbcast.national({"stdin": wave}, election="us-president-2020")["national"]
    assert (piped.returncode, piped.stderr) == (0, "")
    assert_frame_equal(pl.read_csv(io.StringIO(piped.stdout), schema=expected.schema), expected, rel_tol=1e-9)


def test_a_folder_gets_every_table_with_the_contracts_columns_even_when_empty(cli, save, tmp_path):
    save(TWO)
    for command in ("forecast", "national"):
        assert cli(command, "wave.csv", "-o", "out/").stdout == ""
    assert {path.name: path.read_text().splitlines()[0] for path in (tmp_path / "out").iterdir()} == {
        "forecast-states.csv": f"wave,state,method,recommended,n,{SHARES},{SCORES},{LEADER}",
        "forecast-accuracy.csv": "wave,method,states,share_mae,margin_mae,bias,called,coverage,brier,same_states",
        "forecast-swing.csv": SWING,
        "national-swing.csv": SWING,
        "forecast-races.csv": "wave,method,state,votes,margin,margin_low,margin_high,p_lead,p_tipping",
        "national-races.csv": "wave,method,state,votes,margin,margin_low,margin_high,p_lead,p_tipping",
        "forecast-trend.csv": "wave,state,method,margin,smoothed,low,high",
        "national-trend.csv": "wave,method,margin,smoothed,low,high",
        "national-seats.csv": "wave,method,option,seats,low,high,p_any,p_largest,p_majority",
        "forecast-shares.csv": "wave,state,method,option,share,low,high",
        "forecast-change.csv": "wave,previous,state,method,change,se,p,overlap",
        "national-national.csv": f"wave,method,recommended,n,population_covered,{SHARES},{SCORES},{LEADER}",
        "national-accuracy.csv": "method,waves,share_mae,margin_mae,bias,same_waves",
        "national-shares.csv": "wave,method,option,share,low,high",
        "national-change.csv": "wave,previous,method,change,se,p,overlap",
        "national-college.csv": "wave,method,option,votes,low,high,p_majority,p_tie",
    }


def test_json_is_all_tables_or_the_bare_list(cli, save, tmp_path):
    save(TWO)
    cli("national", "wave.csv", "-o", "all.json")
    everything = json.loads((tmp_path / "all.json").read_text())
    assert tuple(everything) == (*TABLES["national"], "about")
    assert everything["national"][0]["actual_margin"] is None
    assert (
        json.loads(cli("national", "wave.csv", "--table", "shares", "--format", "json").stdout) == everything["shares"]
    )


def test_a_label_that_a_spreadsheet_would_run_is_guarded_and_a_number_is_not(cli, save):
    lines = cli("forecast", save(TWO)).stdout.splitlines()
    assert [line.split(",")[1] for line in lines[1:]] == ["-3", "'=cmd|x"]


def test_quiet_keeps_warnings_and_drops_notes(cli, save):
    save("own_dem,own_rep\n" + "55,40\n" * 9 + "5,4\n")
    assert [line.split(":")[0] for line in cli("national", "wave.csv").stderr.splitlines()] == ["warning", "note"]
    assert [line.split(":")[0] for line in cli("national", "wave.csv", "--quiet").stderr.splitlines()] == ["warning"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["absent.csv"], 1, "absent.csv: no such file"),
        (["wave.csv", "--table", "accuracy"], 1, "needs --results"),
        (["wave.csv", "--method", "frozen"], 1, "needs --params"),
        (["wave.csv", "--draws", "30000000"], 1, "20 million"),
        (["wave.csv", "--table", "nope"], 2, "has no table 'nope'"),
        (["wave.csv", "--election", "2020"], 2, "us-president-2020"),
        (["wave.csv", "--level", "0.8"], 2, "--level"),
        (["wave.csv", "--every", "fortnight"], 2, "14d"),
        (["wave.csv", "--format", "json"], 2, "--format"),
    ],
)
def test_an_error_is_one_line_and_leaves_yesterdays_output(cli, save, arguments, code, message):
    save(TWO)
    yesterday = save("old", "out.csv")
    failed = cli("national", *arguments, "-o", "out.csv")
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n"), yesterday.read_text()) == (code, "", 1, "old")
    assert message in failed.stderr


@pytest.mark.parametrize("output", ["in/wave.csv", "in/new.csv", "in/", "link.csv", "params.csv"])
def test_writing_over_an_input_or_into_its_folder_is_refused(cli, save, tmp_path, output):
    wave = save(TWO, "in/wave.csv")
    save("kept", "params.csv")
    (tmp_path / "link.csv").symlink_to(wave)
    refused = cli("national", "in", "--params", "params.csv", "-o", output)
    assert (refused.returncode, "Write somewhere else" in refused.stderr) == (1, True)
    assert (os.listdir(tmp_path / "in"), wave.read_text()) == (["wave.csv"], TWO)


def test_process_substitution_keeps_the_order_given(save):
    wave = save(TWO)
    script = (
        f"'{sys.executable}' -m bbcast national <(head -2 '{wave}') <(gzip < '{wave}') -o /dev/stdout | cut -d, -f1,4"
    )
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == "wave,n\nwave1,1\nwave2,2\n"


def test_help_loads_neither_polars_nor_numpy_and_forecasts_load_no_scipy(cli, save):
    def imported(*arguments):
        lines = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
        return {line.split("|")[-1].strip() for line in lines}

    assert "typer" in imported("--help")
    assert not {"polars", "numpy"} & (imported("--help") | imported("national", "--help"))
    assert not {"scipy", "matplotlib", "rich"} & imported("national", save(TWO))


def test_version(cli):
    assert cli("--version").stdout == f"bbcast {bbcast.__version__}\n"


def test_the_shell_completes_commands_and_choices(cli):
    def completions(words):
        asking = {"_BBCAST_COMPLETE": "complete_bash", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        return cli(env=asking).stdout.split()

    assert completions("bbcast nat") == ["national"]
    assert completions("bbcast national --election us-h") == ["us-house-2018"]


def test_json_sums_the_run_up_in_the_terminals_own_sentence(cli, save):
    rows = ["a,2020-09-01,10,90", "b,2020-10-01,70,30", "b,2020-10-05,50,50"]
    save("\n".join(["wave,date,own_dem,own_rep", *rows]) + "\n")
    arguments = ["national", "wave.csv", "--draws", 0, "--level", 90, "--format"]
    run = cli(*arguments, "json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    summary = json.loads(run.stdout)["about"]
    assert summary == {
        "headline": "If held today, dem leads rep by 20.0 points.",
        "wave": "b",
        "method": "own",
        "level": 90,
        "first_day": "2020-10-01",
        "last_day": "2020-10-05",
        "made_up": False,
    }
    assert cli(*arguments, "table").stdout.splitlines()[0] == summary["headline"]
    assert "rich" not in {line.split("|")[-1].strip() for line in run.stderr.splitlines()}


@pytest.mark.parametrize("command", ["national", "forecast", "fit", "hidden_voters", "representativeness"])
def test_json_says_that_the_sample_data_is_made_up(command):
    summary = about(getattr(bbcast, command)(SAMPLES / "2020" / "wave4.csv", election="us-president-2020"))
    assert (summary["made_up"], summary["headline"][-1]) == (True, ".")
