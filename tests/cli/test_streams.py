"""Closed or full streams, odd paths and odd surroundings end in one clear line, or do no harm."""

import os
import subprocess
import sys

import pytest

from tests.helpers import SAMPLES

WAVE = "own_dem,own_rep\n" + "55,40\n" * 9 + "5,4\n"  # it earns a warning and a note
JUPYTERS_BACKEND = "module://matplotlib_inline.backend_inline"
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture(autouse=True)
def wave(save):
    return save(WAVE)


def closing(descriptor):
    return lambda: os.close(descriptor)


def assert_one_error(run, *words):
    *_, last = run.stderr.splitlines()
    assert (run.returncode, "Traceback" in run.stderr, last.startswith("error: ")) == (1, False, True), run.stderr
    assert [word for word in words if word not in last] == []


@pytest.mark.parametrize("arguments", [["national", "wave.csv"], ["--version"], ["--help"]], ids=str)
def test_a_closed_stdout_is_an_error_if_it_was_needed(cli, arguments):
    assert_one_error(cli(*arguments, preexec_fn=closing(1)), "stdout", "closed")


def test_a_file_is_written_with_every_stream_closed(cli, tmp_path):
    done = cli("national", "wave.csv", "-o", "out.csv", preexec_fn=lambda: os.closerange(0, 3))
    assert (done.returncode, (tmp_path / "out.csv").read_text()) == (0, cli("national", "wave.csv").stdout)


def test_a_closed_stdin_is_an_error_if_it_was_named(cli):
    assert_one_error(cli("national", "-", preexec_fn=closing(0)), "stdin")


@needs_dev_full
def test_a_closed_or_full_stderr_leaves_the_data_as_it_is(cli):
    expected = cli("national", "wave.csv").stdout
    with open("/dev/full", "w") as full:
        runs = [cli("national", "wave.csv", stderr=full), cli("national", "wave.csv", preexec_fn=closing(2))]
    assert [(run.returncode, run.stdout) for run in runs] == [(0, expected)] * 2


@needs_dev_full
@pytest.mark.parametrize("arguments", [["--help"], ["fit", "--help"], ["--version"]], ids=str)
def test_help_on_a_full_disk_is_an_error(cli, arguments):
    with open("/dev/full", "w") as full:
        assert_one_error(cli(*arguments, stdout=full), "no space left")


@pytest.mark.parametrize(
    "output",
    ["loop.csv", "loop.csv/", "loop.csv/new/a.xlsx", "wave.csv/a.csv", "a" * 300 + ".json"],
    ids=lambda o: o[:20],
)
def test_a_path_that_cannot_be_written_is_an_error_and_leaves_nothing(cli, tmp_path, output):
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    assert_one_error(cli("national", "wave.csv", "-o", output), "could not write")
    assert (sorted(os.listdir(tmp_path)), (tmp_path / "loop.csv").is_symlink()) == (["loop.csv", "wave.csv"], True)


def test_report_runs_from_jupyter_with_no_home_and_leaves_no_folder(cli, tmp_path):
    (tmp_path / "tmp").mkdir()
    homeless = dict.fromkeys(
        ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR"], str(tmp_path / "wave.csv/x")
    )
    surroundings = homeless | {"TMPDIR": str(tmp_path / "tmp"), "MPLBACKEND": JUPYTERS_BACKEND}
    done = cli("report", "wave.csv", "-o", "page.html", env=surroundings)
    assert (done.returncode, os.listdir(tmp_path / "tmp")) == (0, []), done.stderr
    assert "<svg" in (tmp_path / "page.html").read_text()
    assert "atplotlib" not in done.stderr


def test_pivot_plots_whatever_backend_is_named(cli, tmp_path):
    crowd = SAMPLES / "crowd"
    arguments = [crowd / "jars.csv", "--truth", crowd / "jars_truth.csv", "--plot", "a.svg"]
    assert cli("pivot", *arguments, env={"MPLBACKEND": "not-installed"}).returncode == 0
    assert "<svg" in (tmp_path / "a.svg").read_text()


def test_a_processor_without_avx2_gets_the_name_of_the_compatible_build(tmp_path):
    script = """
import importlib.util, os, sys
home = importlib.util.find_spec("polars").submodule_search_locations[0]
spec = importlib.util.spec_from_file_location("polars._cpu_check", os.path.join(home, "_cpu_check.py"))
check = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(check)
check._read_cpu_flags = lambda: {"avx2": False}
real = check.check_cpu_flags
check.check_cpu_flags = lambda flags: real("+avx2")
import bbcast.cli
bbcast.cli.main()
"""
    command = [sys.executable, "-c", script, "national", "wave.csv"]
    assert_one_error(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True), "polars[rtcompat]")
