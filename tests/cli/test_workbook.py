"""Workbooks, read back by another library and as the XML that a spreadsheet sees."""

import io
import re
import resource
import zipfile
from datetime import UTC, date, datetime

import fastexcel
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast
from bbcast.io.workbook import MAX_COLUMNS, MAX_ROWS, Cell, Sheet, Style, to_xlsx
from bbcast.views.sheets.plain import table_sheet
from tests.helpers import random_wave

LABELS = ["=1+1", "{=A1}", "+x", "@x", "https://example.org", "007", "1e5", "TRUE", " a ", "<r>b</r>", "'a", "_x0041_"]


def written(*sheets):
    return b"".join(to_xlsx(sheets))


def read(content, sheet=0):
    return fastexcel.read_excel(content).load_sheet(sheet).to_polars()


def first_sheets_xml(content):
    return zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()


def test_each_table_is_a_sheet_with_frozen_headings_and_the_same_bytes_each_time(cli, save, tmp_path):
    wave = save(random_wave().write_csv())
    for name, zone in (("a.xlsx", "UTC"), ("b.xlsx", "Asia/Tokyo")):
        assert cli("national", wave, "--election", "us-president-2020", "-o", name, env={"TZ": zone}).returncode == 0
    content = (tmp_path / "a.xlsx").read_bytes()
    expected = bbcast.national(wave, election="us-president-2020")
    assert content == (tmp_path / "b.xlsx").read_bytes()
    assert fastexcel.read_excel(content).sheet_names == list(expected)
    assert 'ySplit="1"' in first_sheets_xml(content)
    for name, table in expected.items():
        assert_frame_equal(read(content, name).cast(table.schema), table, rel_tol=1e-11)


def test_a_raked_workbook_reads_back_as_the_same_wave(cli, save, tmp_path):
    sexes = pl.Series("sex", ["f", "m", "m"] * 200)
    save(random_wave().with_columns(sexes).write_csv())
    save("variable,level,share\nsex,f,50\nsex,m,50\n", "targets.csv")
    for name in ("raked.xlsx", "raked.csv"):
        assert cli("weight", "wave.csv", "--targets", "targets.csv", "-o", name).returncode == 0
    from_book, from_csv = (bbcast.national(tmp_path / f"raked.{kind}", draws=0).main for kind in ("xlsx", "csv"))
    assert_frame_equal(from_book, from_csv, rel_tol=1e-9)


def test_labels_stay_text():
    content = written(table_sheet("states", pl.DataFrame({"=state": LABELS})))
    assert read(content).to_dict(as_series=False) == {"=state": LABELS}
    assert not re.search("<f[ >]|<hyperlink|<v>", first_sheets_xml(content))


def test_an_exports_numbers_become_numbers_only_where_nothing_is_lost():
    columns = {"own_dem": ["60", "33.5"], "zip": ["02134", "10001"], "q": ["1.1", "1.10"], "state": ["1", "2"]}
    found = read(written(table_sheet("wave", pl.DataFrame(columns))))
    assert found.to_dict(as_series=False) == columns | {"own_dem": [60, 33.5]}


def test_what_excel_would_alter_is_written_as_text():
    table = pl.DataFrame(
        {
            "id": [2**60 + 1],
            "born": [date(1899, 5, 1)],
            "day": [date(2020, 10, 31)],
            "sent": [datetime(2020, 10, 31, 12, tzinfo=UTC)],
        }
    )
    (found,) = read(written(table_sheet("wave", table))).rows()
    assert found == (str(2**60 + 1), "1899-05-01", datetime(2020, 10, 31), "2020-10-31 12:00:00.000000+00:00")


def test_a_view_can_give_sheets_any_name():
    heading = [None, Cell("Sex", Style(bold=True)), None, "Age"]
    names = ["a/b: [c]?", "Q" * 40, "q" * 41, "History", "'", "😀" * 20]
    content = written(*(Sheet(name, [heading, [1, 2, 3, 4]]) for name in names))
    expected = ["a b   c", "Q" * 31, "q" * 27 + " (2)", "History (2)", "sheet", "😀" * 15]
    assert fastexcel.read_excel(content).sheet_names == expected
    assert read(content).columns[1::2] == ["Sex", "Age"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (lambda: table_sheet("draws", pl.select(draw=pl.int_range(MAX_ROWS))), "1,048,577 rows"),
        (lambda: Sheet("wide", [[1] * (MAX_COLUMNS + 1)]), "16,385 columns"),
        (lambda: Sheet("long", [["a"], ["a" * 32_768]]), "row 2 .* 32,767 characters"),
    ],
)
def test_past_excels_limits_is_refused(sheet, cause):
    with pytest.raises(bbcast.BbcastError, match=cause + r".*\.csv"):
        written(sheet())


def test_a_full_disk_leaves_the_old_workbook_and_no_litter(cli, save, tmp_path):
    old = save("old", "out.xlsx")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    failed = cli("simulate", "-q", "-o", old, preexec_fn=little_room, env={"TMPDIR": str(tmp_path)})
    assert (failed.returncode, failed.stderr.count("\n"), "could not write" in failed.stderr) == (1, 1, True)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")
