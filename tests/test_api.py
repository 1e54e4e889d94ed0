"""The Python functions: their keywords, their help, their wording, and what a notebook can get wrong."""

import inspect
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast
from bbcast.api.national import NationalArguments
from bbcast.api.wording import Wording
from tests.docs.cli_reference import commands
from tests.helpers import ROOT, STATES, random_wave, said

FUNCTIONS = [name for names in bbcast.COMMANDS.values() for name in names]


@pytest.mark.parametrize(
    "options",
    [
        {"margin": ("a", "b")},
        {"results": {}},
        {"method": 5},
        {"strict": "no"},
        {"draws": 1e3},
        {"draws": None},
        {"output": "x.csv"},
    ],
    ids=str,
)
def test_a_wrong_option_is_a_usage_error_that_names_it(options):
    with pytest.raises(bbcast.UsageError, match=next(iter(options))):
        bbcast.national(random_wave(), **options)


def test_pandas_arrow_and_lazy_frames_give_what_a_polars_frame_does():
    wave = random_wave()
    population = pl.DataFrame({"state": STATES, "adults": range(100, 151)})
    expected = bbcast.national(wave, population=population, draws=0).main
    for convert in (pl.DataFrame.to_pandas, pl.DataFrame.to_arrow, pl.DataFrame.lazy):
        assert_frame_equal(bbcast.national(convert(wave), population=convert(population), draws=0).main, expected)


def test_labels_that_the_caller_gives_keep_their_order_and_outrank_a_wave_column():
    wave = random_wave().with_columns(wave=1)
    table = bbcast.national({"Sep": wave, "Oct": wave, "Aug": wave}, draws=0)["national"]
    assert table["wave"].unique(maintain_order=True).to_list() == ["Sep", "Oct", "Aug"]


def test_report_does_not_write_over_its_input(save):
    path = save("own_dem,own_rep\n60,40\n")
    with pytest.raises(bbcast.BbcastError, match="over an input"):
        bbcast.report(path, output=path)
    assert path.read_text() == "own_dem,own_rep\n60,40\n"


@pytest.mark.parametrize("holder", [list, tuple, set, iter, lambda paths: {"Sep": paths[0]}])
def test_report_guards_its_inputs_in_any_collection(save, holder):
    path = save("own_dem,own_rep\n60,40\n")
    with pytest.raises(bbcast.BbcastError, match="over an input"):
        bbcast.report(holder([path]), output=path)
    assert path.read_text() == "own_dem,own_rep\n60,40\n"


def test_report_reads_the_waves_of_a_generator(tmp_path):
    random_wave().write_csv(tmp_path / "sep.csv")
    result = bbcast.report(tmp_path.glob("*.csv"), output=tmp_path / "page.html", draws=0)
    assert result["report-waves"]["wave"].to_list() == ["sep"]


def test_check_warns_of_a_refusal(save):
    with pytest.warns(bbcast.DataWarning, match="would be refused"):
        bbcast.check(save("a,b\n1,2\n"))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_its_commands_options_and_explains_each(name):
    function = getattr(bbcast, name)
    keywords = inspect.signature(function).parameters
    options = {each.name: each for each in commands()[name.replace("_", "-")].params}
    assert set(options) - {"format", "output", "quiet"} == set(keywords) - {"output"}
    for keyword in keywords.values():
        assert keyword.annotation is not keyword.empty
        assert f"\n{keyword.name} : " in function.__doc__
        if keyword.name not in ("waves", "file", "output"):
            assert (keyword.kind, keyword.default) == (keyword.KEYWORD_ONLY, options[keyword.name].default)
    assert " --" not in function.__doc__


def test_a_type_checker_sees_every_function_and_its_keywords(save):
    pytest.importorskip("mypy")
    lines = [
        "import bbcast",
        f"functions = [{', '.join(f'bbcast.{name}' for name in FUNCTIONS)}]",
        'rows: int = bbcast.national(waves="a.csv", draws=0, method=["own"])["national"].height',
        'bbcast.national("a.csv", draws="many")',
        'bbcast.fit("a.csv", elektion="us-house-2018")',
        "bbcast.nationl",
    ]
    command = [sys.executable, "-m", "mypy", save("\n".join(lines), "script.py")]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in report.splitlines() if ": error:" in line] == ["4", "5", "6"], report


def test_a_misspelt_keyword_suggests_the_nearest():
    with pytest.raises(bbcast.UsageError, match=r"no keyword 'minn'\. The nearest is min_n="):
        bbcast.national(random_wave(), minn=5)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Lower --min-n, or give --start or --end", "Lower min_n=, or give start= or end="),
        ("Give --draws 0 for none (--margin).", "Give draws=0 for none (margin=)."),
        ("It needs --draws above 0", "It needs draws= above 0"),
        ("Pass --weighting none", 'Pass weighting="none"'),
        ("Give --end 2020-10-31.", 'Give end="2020-10-31".'),
        ("Give --results FILE, or drop --strict", "Give results=, or drop strict=True"),
        ("Run bbcast check or bbcast hidden-voters.", "Run bbcast.check() or bbcast.hidden_voters()."),
        ("More than bbcast reads, --unknown", None),
        ("First: a--seed.csv, line 2, column --level ('no --draws 5').", None),
        ("out/--seed and --seed.csv and wave --map", None),
    ],
)
def test_messages_name_keywords(written, expected):
    assert Wording(NationalArguments).of(written) == (expected or written)


def test_errors_and_messages_keep_the_callers_paths(save, cli):
    wave = save("own_dem,own_rep\n" + "60,40\n" * 9 + "5,4\n", "bbcast check --seed 1/my --draws 5 run.csv")
    assert str(wave) in said(bbcast.national(wave.parent, draws=0), "warning")
    with pytest.raises(bbcast.BbcastError) as raised:
        bbcast.national(wave.parent, min_n=50)
    assert "min_n=" in raised.value.cure
    assert "--min-n" not in str(raised.value)
    assert "my --draws 5 run" in str(raised.value)
    assert "--min-n" in cli("national", wave, "--min-n", 50).stderr


def test_a_frame_is_named_by_its_keyword():
    with pytest.raises(bbcast.BbcastError, match=r"^the frame given as targets="):
        bbcast.weight(random_wave(), targets=pl.DataFrame({"variable": ["sex"]}))


def test_a_warning_points_at_the_callers_line(save):
    with pytest.warns(bbcast.DataWarning) as caught:
        bbcast.national(save("own_dem,own_rep\n" + "60,40\n" * 9 + "5,4\n"), draws=0)
    assert [warning.filename for warning in caught] == [__file__]
