"""With weights that raking leaves alone, a file forecasts the same before and after `weight`."""

import polars as pl
import pyreadstat
import pytest

import bbcast
from bbcast.io.write import to_csv

TARGETS = pl.DataFrame({"variable": "sex", "level": ["f", "m"], "share": 0.5})


@pytest.fixture
def assert_same_after_the_pipe(save):
    def check(path, **options):
        piped = save(b"".join(to_csv(bbcast.weight(path, targets=TARGETS, **options)["wave"])), "piped.csv")
        before, after = (bbcast.forecast(each, strict=True, **options)["states"] for each in (path, piped))
        assert after.drop("wave", "weighted").equals(before.drop("wave", "weighted"))

    return check


@pytest.mark.parametrize("values", ['{ 1 = "dem", 2 = "rep" }', '{ Harris = "dem", Trump = "rep" }'])
def test_spss_codes_and_labels(tmp_path, save, assert_same_after_the_pipe, values):
    wave = pl.DataFrame(
        {"id": [2028102000001.0, 2028102000002.0], "state": 5, "sex": [1, 2], "vote": [1, 2], "own_turnout": [100, 50]}
    )
    labels = {
        "state": {5: "California"},
        "sex": {1: "f", 2: "m"},
        "vote": {1: "Harris", 2: "Trump"},
        "own_turnout": {100: "Certain", 50: "Maybe"},
    }
    pyreadstat.write_sav(wave, str(path := tmp_path / "wave.sav"), variable_value_labels=labels)
    assert_same_after_the_pipe(path, map=save(f'own = {{ from = "vote", values = {values} }}', "book.toml"))


def test_decimal_commas_that_look_like_thousands(save, assert_same_after_the_pipe):
    assert_same_after_the_pipe(save("sex;own_dem;own_rep\nf;33,333;66,667\nm;50;50\n"))


def test_python_gets_text_and_the_command_line_writes_the_same(save, cli):
    path = save("sex;note;own_dem;own_rep\n" + "f; =1+1;33,333;66,667\nm;=A1;050;50\n" * 5)
    wave = bbcast.weight(path, targets=TARGETS)["wave"]
    assert wave.drop("weight").dtypes == [pl.String] * 4
    written = cli("weight", path, "--targets", save(TARGETS.write_csv(), "targets.csv")).stdout
    assert written == b"".join(to_csv(wave)).decode()


@pytest.mark.parametrize("rows", [2, 40])  # a column whose cells repeat is loaded another way
def test_python_gets_integers_only_where_no_cell_changes(save, rows):
    pair = "f,-3,007,+1,1.0,99999999999999999999,\nm,,12,2,2,1,\n"
    path = save("sex,score,zip,signed,decimal,long,empty\n" + pair * (rows // 2))
    wave = bbcast.weight(path, targets=TARGETS)["wave"].drop("weight")
    assert wave.head(2).rows() == [
        ("f", -3, "007", "+1", "1.0", "99999999999999999999", None),
        ("m", None, "12", "2", "2", "1", None),
    ]
    assert wave.dtypes == [pl.String, pl.Int64] + [pl.String] * 5
