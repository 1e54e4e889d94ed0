"""Folders, pipes, archives, frames, and formats that are not read."""

import bz2
import datetime as dt
import gzip
import io
import lzma
import pickle
import sys
import tarfile
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from polars.testing import assert_frame_equal

import bbcast
from bbcast.io.problems import Log
from bbcast.io.sources import find_sources
from tests.helpers import random_wave
from tests.io.tables import columns_of

CSV = b"own_dem,own_rep\n60,40\n70,30\n"
WAVE = pl.read_csv(CSV)


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def written(write):
    write(out := io.BytesIO())
    return out.getvalue()


def tarred(out):
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("wave.csv"))


PACKED = {
    "w.csv.gz": gzip.compress(CSV),
    "w.csv.bz2": bz2.compress(CSV),
    "w.csv.xz": lzma.compress(CSV),
    "w.csv.zip": zipped({"a/wave.csv": CSV, "__MACOSX/a/._wave.csv": "x", "notes.txt": "x", "questions.pdf": "x"}),
    "w.txt.zip": zipped({"wave.txt": CSV, "README.txt": "x"}),
    "w.zip": zipped({"wave.xlsx": written(WAVE.write_excel)}),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_file_is_read_and_one_that_is_cut_off_is_called_so(name, save):
    states = bbcast.forecast(save(PACKED[name], name), draws=0)["states"]
    assert states.select("wave", "margin").row(0) == ("w", pytest.approx(30))
    with pytest.raises(bbcast.BbcastError, match="cut off or damaged"):
        bbcast.forecast(save(PACKED[name][:-12], name))


def test_a_zip_past_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr("bbcast.io.packed.MAX_BYTES", 20)
    with pytest.raises(bbcast.BbcastError, match="GB unpacked"):
        bbcast.forecast(save(zipped({"wave.csv": CSV})))


UNREAD = {
    r"several files \(a.csv, b.sav\)": zipped({"a.csv": CSV, "b.sav": CSV}),
    "no data file": zipped({}),
    "zip within": zipped({"a.zip": zipped({"a.csv": CSV})}),
    "no workbook": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    "HTML": b"\xef\xbb\xbf\r\n<html><table><tr><td>own_dem,own_rep",
    "XML": b'<?xml version="1.0"?><Workbook>',
    "JSON": WAVE.write_json().encode(),
    "PDF": b"%PDF-1.7\n",
    "R data": gzip.compress(b"X\n\x00\x00\x00\x03"),
    "SAS": bytes(12) + b"\xc2\xea\x81\x60",
    "Feather": written(WAVE.write_ipc),
    "pickle": pickle.dumps([1]),
    "7-Zip": b"7z\xbc\xaf\x27\x1c",
    "tar archive": written(tarred),
}


@pytest.mark.parametrize("what", UNREAD)
def test_a_file_that_is_not_read_is_named_and_not_called_damaged(what, save):
    with pytest.raises(bbcast.BbcastError, match=what) as refusal:
        bbcast.forecast(save(UNREAD[what], "wave.xls"))
    assert "damaged" not in refusal.value.cause


@pytest.mark.parametrize(("write", "what"), [(pyreadstat.write_por, "SPSS portable"), (pyreadstat.write_xport, "SAS")])
def test_other_statistical_formats_are_named(write, what, tmp_path):
    write(WAVE, str(tmp_path / "w"))
    with pytest.raises(bbcast.BbcastError, match=what):
        bbcast.forecast(tmp_path / "w")


def test_a_closed_stdin_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(bbcast.BbcastError, match="stdin: it is closed"):
        bbcast.forecast("-")


def test_a_folder_marks_its_files_and_names_those_that_it_leaves_out(save, tmp_path):
    for name in ("in/a.csv", "in/b.csv.xz", "in/c.por", "in/d.pdf"):
        save(CSV, name)
    log = Log()
    sources = find_sources([tmp_path / "in", save(CSV, "e.csv")], log)
    assert [(each.label, each.from_folder) for each in sources] == [("a", True), ("b", True), ("e", False)]
    (warning,) = log.messages()
    assert "c.por was left out" in warning.text


class OnlyAStream:
    def __init__(self, frame):
        self.__arrow_c_stream__ = frame.to_arrow().__arrow_c_stream__


FRAMES = {
    "pandas": pl.DataFrame.to_pandas,
    "nullable": lambda frame: frame.to_pandas().convert_dtypes(),
    "arrow-backed": lambda frame: frame.to_pandas(use_pyarrow_extension_array=True),
    "objects": lambda frame: frame.to_pandas().astype(object),
    "categories": lambda frame: frame.to_pandas().astype("category"),
    "indexed": lambda frame: frame.to_pandas().set_index("state"),
    "indexed twice": lambda frame: frame.to_pandas().set_index("state", drop=False),
    "arrow": pl.DataFrame.to_arrow,
    "stream": OnlyAStream,
    "lazy": pl.DataFrame.lazy,
}


@pytest.mark.parametrize("kind", FRAMES)
def test_any_frame_works_where_a_polars_frame_does(kind):
    wave = random_wave(n=40, states=["CA", "TX"]).with_columns(
        own_turnout=pl.when(pl.col("id") > 3).then("own_turnout"), date=dt.date(2020, 10, 1)
    )
    population = pl.DataFrame({"state": ["CA", "TX"], "adults": [30, 10]})
    expected = bbcast.national(wave, population=population, every="1d", draws=0)["national"]
    convert = FRAMES[kind]
    for given in (convert(wave), [convert(wave)]):
        found = bbcast.national(given, population=convert(population), every="1d", draws=0)["national"]
        assert_frame_equal(found, expected)


def test_awkward_pandas_columns():
    frame = pd.DataFrame(
        {
            0: [1, "two", None],
            ("own", "dem"): [np.float64(0.5), np.nan, np.int64(2)],
            "id": pd.array([2**60 + 1, None, 3], "Int64"),
            "single": pd.array([99.9, None, 2**30], "Float32"),
            "voted": pd.array([True, None, False], "boolean"),
            "when": pd.to_datetime(["2020-10-21 01:00+05:30", None, None]),
            "took": pd.to_timedelta([90, None, -1], "s"),
        }
    )
    assert columns_of(frame) == {
        "0": ["1", "two", None],
        "own_dem": [0.5, None, 2],
        "id": [str(2**60 + 1), None, "3"],
        "single": [99.9, None, 2**30],
        "voted": [True, None, False],
        "when": [dt.datetime(2020, 10, 20, 19, 30), None, None],
        "took": ["0:01:30", None, "-0:00:01"],
    }


def test_a_series_of_paths_is_no_frame(save):
    for series in (pd.Series, pl.Series):
        assert bbcast.forecast(series([str(save(CSV))]), draws=0)["states"]["n"][0] == 2


def test_an_arrow_stream_that_is_no_table_is_refused():
    with pytest.raises(bbcast.BbcastError):
        bbcast.forecast(pa.chunked_array([[1, 2]]))
