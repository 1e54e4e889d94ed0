"""Unattended runs: each output is whole, old or new, whatever happens."""

import gzip
import os
import resource
import signal
import stat
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import random_wave

BBCAST = [sys.executable, "-m", "bbcast"]


@pytest.fixture
def wave(save):
    return save(random_wave().write_csv())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_full_disk_leaves_every_old_file_and_no_litter(cli, wave, tmp_path):
    cli("national", wave, "-o", "out/", "--election", "us-president-2020", "--method", "own")
    yesterday = contents(tmp_path / "out")

    def room_for_the_first_table_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(yesterday["national-national.csv"]) + 1,) * 2)

    arguments = ["--election", "us-president-2028", "--method", "own,social", "--draws", "0"]
    failed = cli("forecast", wave, "-o", "out/", *arguments, preexec_fn=room_for_the_first_table_only)
    assert (failed.returncode, failed.stderr.count("\n"), "could not write" in failed.stderr) == (1, 1, True)
    assert contents(tmp_path / "out") == yesterday


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_behind_stdout_is_an_error(cli, wave):
    with open("/dev/full", "w") as full:
        failed = cli("national", wave, stdout=full)
    assert (failed.returncode, failed.stderr.count("\n"), "no space left" in failed.stderr) == (1, 1, True)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_kill_while_writing_leaves_the_old_files(cli, wave, tmp_path, stop):
    cli("national", wave, "-o", "out/")
    yesterday = contents(tmp_path / "out")
    script = f"""
import os, signal, bbcast.cli
signal.signal(signal.SIGINT, signal.default_int_handler)
writes = iter([0, {int(stop)}])
os.fsync = lambda _: os.kill(os.getpid(), next(writes))
bbcast.cli.main()
"""
    arguments = ["national", wave, "-o", "out/", "--seed", "1"]
    killed = subprocess.run([sys.executable, "-c", script, *arguments], cwd=tmp_path, capture_output=True, text=True)
    today = contents(tmp_path / "out")
    assert (killed.returncode, killed.stderr) == (-9 if stop == signal.SIGKILL else 128 + stop, "")
    assert {name: today[name] for name in yesterday} == yesterday
    assert stop == signal.SIGKILL or today == yesterday


def test_two_runs_at_once_leave_one_of_their_files_whole(cli, wave, tmp_path):
    arguments = [["forecast", str(wave), "--table", "draws", "--draws", "100", "--seed", seed, "-q"] for seed in "12"]
    runs = [subprocess.Popen([*BBCAST, *each, "-o", tmp_path / "out/draws.csv"]) for each in arguments]
    assert [run.wait() for run in runs] == [0, 0]
    assert contents(tmp_path / "out") in [{"draws.csv": cli(*each).stdout.encode()} for each in arguments]


def test_new_files_follow_the_umask_and_old_ones_keep_their_mode_and_links(cli, wave, save, tmp_path):
    private = save("old", "private.csv")
    private.chmod(0o600)
    (tmp_path / "latest.csv").symlink_to(private)
    for output in ("new.csv", "latest.csv"):
        cli("fit", wave, "-o", output, umask=0o022)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "new.csv", private)] == [0o644, 0o600]
    assert (tmp_path / "latest.csv").is_symlink()
    assert private.read_text() == (tmp_path / "new.csv").read_text()


@pytest.mark.parametrize("form", ["csv", "table"])
def test_a_closed_pipe_ends_quietly(cli, wave, form):
    reader, writer = os.pipe()
    os.close(reader)
    ended = cli("forecast", wave, "-q", "--format", form, stdout=writer)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, "")


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"own_dem,own_rep\n") + gzip.compress(b"60,40\n" * 10**7) * 100)  # 6 GB


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(10**9 + 1)


def workbook_bomb(path):
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("xl/worksheets/sheet1.xml", "")
        book.filelist[0].file_size = 2 * 10**9


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("make", [gzip_bomb, sparse_file, workbook_bomb])
def test_a_file_over_the_limit_is_refused_under_a_cap_on_memory_and_time(cli, tmp_path, make):
    make(tmp_path / "big")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (600 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    refused = cli("national", "big", preexec_fn=cap, env={"POLARS_MAX_THREADS": "2"})
    assert (refused.returncode, refused.stderr.count("\n"), "over 1 GB" in refused.stderr) == (1, 1, True)
