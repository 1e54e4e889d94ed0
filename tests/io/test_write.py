import csv
import io
import json

import polars as pl
import pytest

from bbcast.io import write


@pytest.mark.parametrize("height", [0, 1, 7])
def test_pieces_add_up_to_what_pythons_own_parsers_read(height, monkeypatch):
    monkeypatch.setattr(write, "_ROWS_AT_A_TIME", 3)
    frame = pl.DataFrame({"=name": ["a,\n]"] * height, "third": [1 / 3] * height}, {"=name": pl.String, "third": float})
    text = b"".join(write.to_csv(frame)).decode()
    assert list(csv.reader(io.StringIO(text))) == [["'=name", "third"]] + [["a,\n]", "0.333333333333"]] * height
    rows = [{"=name": "a,\n]", "third": 0.333333333333}] * height
    assert json.loads(b"".join(write.to_json({"a": frame, "b": frame}))) == {"a": rows, "b": rows}


def test_long_whole_numbers_keep_every_digit():
    text = b"".join(write.to_csv(pl.DataFrame({"id": [20201103000001.0]})))
    assert float(text.split()[1]) == 20201103000001


@pytest.mark.parametrize("start", "=+-@\t\r")
def test_every_start_of_a_formula_is_guarded(start):
    text = b"".join(write.to_csv(pl.DataFrame({"a": [f"{start}x", None, "5"]}))).decode()
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["a"], [f"'{start}x"], [], ["5"]]


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["=1+1", "-3"])], ids=str)
def test_text_of_any_type_is_guarded(dtype):
    frame = pl.DataFrame({"label": ["=1+1", "-3"]}, {"label": dtype})
    assert b"".join(write.to_csv(frame)) == b"label\n'=1+1\n-3\n"
