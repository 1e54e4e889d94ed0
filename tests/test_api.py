"""What a notebook can get wrong."""

import pytest

import bbcast
from tests.helpers import random_wave


@pytest.mark.parametrize(
    "options", [{"margin": ("a", "b")}, {"map": {}}, {"draws": 1e3}, {"draws": None}, {"output": "x.csv"}], ids=str
)
def test_a_wrong_option_is_a_usage_error_that_names_it(options):
    with pytest.raises(bbcast.UsageError, match=next(iter(options))):
        bbcast.national(random_wave(), **options)


def test_a_lazy_frame_is_a_usage_error():
    with pytest.raises(bbcast.UsageError, match="LazyFrame"):
        bbcast.national(random_wave().lazy())


def test_labels_that_the_caller_gives_outrank_a_wave_column():
    wave = random_wave().with_columns(wave=1)
    assert set(bbcast.national({"Sep": wave, "Oct": wave}, draws=0)["national"]["wave"]) == {"Sep", "Oct"}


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
