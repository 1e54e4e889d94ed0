import pytest
from typer.testing import CliRunner

from bbcast.cli import build_app
from bbcast.errors import BbcastError


def simulate(*arguments):
    """In this process, which saves the start-up of each run."""
    arguments = ["simulate", "--respondents", "10", *map(str, arguments)]
    return CliRunner().invoke(build_app("simulate"), arguments, catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_text() for path in sorted(folder.iterdir())}


def test_a_folder_gets_the_waves_of_the_pipe_a_file_each(cli, tmp_path):
    piped = cli("simulate", "--respondents", 10, "--waves", 2)
    written = simulate("--waves", 2, "-o", f"{tmp_path}/new/")
    header, *rows = piped.stdout.splitlines(keepends=True)
    assert contents(tmp_path / "new") == {
        "wave1.csv": "".join([header, *rows[:10]]),
        "wave2.csv": "".join([header, *rows[10:]]),
    }
    assert written.stdout == ""
    assert "made up" in piped.stderr
    assert "made up" in written.output


def test_a_preview_beside_the_files(tmp_path):
    shown = simulate("-o", tmp_path, "--format", "table")
    assert "Made-up answers" in shown.stdout
    assert list(contents(tmp_path)) == ["wave1.csv"]


def test_its_own_waves_are_replaced_and_other_files_kept(save, tmp_path):
    save("mine", "wave_notes.csv")
    simulate("-o", tmp_path)
    before = contents(tmp_path)
    simulate("--waves", 2, "--seed", 1, "-o", tmp_path)
    after = contents(tmp_path)
    assert list(after) == ["wave1.csv", "wave2.csv", "wave_notes.csv"]
    assert after["wave1.csv"] != before["wave1.csv"]
    assert after["wave_notes.csv"] == "mine"


def test_waves_left_by_a_longer_run_are_refused(tmp_path):
    simulate("--waves", 3, "-o", tmp_path)
    before = contents(tmp_path)
    with pytest.raises(BbcastError, match=r"left wave2\.csv, wave3\.csv"):
        simulate("-o", tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["wave1.csv", "wave9.csv"])
def test_a_real_wave_is_neither_replaced_nor_joined(save, tmp_path, name):
    save("own_dem,own_rep\n60,40\n", name)
    with pytest.raises(BbcastError, match="not made by simulate"):
        simulate("-o", tmp_path)
    assert contents(tmp_path) == {name: "own_dem,own_rep\n60,40\n"}
