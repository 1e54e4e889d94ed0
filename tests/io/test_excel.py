"""Workbooks."""

import datetime as dt
import io
import re
import shutil
import struct
import subprocess
import zipfile

import polars as pl
import pytest
import xlsxwriter

import bbcast
from bbcast.io.problems import Log
from bbcast.io.table import ColumnType
from tests.helpers import row, said
from tests.io.tables import columns_of, table_of


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 1, cells)
    return path


def test_a_workbook_with_notes_a_title_wording_and_totals(tmp_path):
    rows = [[], ["Our poll"], ["state", "own_dem", "own_rep"], ["Where?", "Democrat?", "Republican?"]]
    rows += [["CA", 60, 40]] * 30 + [[], ["CA", "70 %", 30], ["CA", "what", 30], ["Total", 1870, 1260]]
    result = bbcast.forecast(workbook(tmp_path / "w.xlsx", Notes=[["Made by us"]], Data=rows))
    assert row(result["states"], state="CA")["share_dem"] == pytest.approx(1870 / 31)
    assert said(result, "warning").startswith("1 answer left out")
    assert "line 37, column own_dem ('what')" in said(result, "warning")


def test_a_row_under_the_header_is_the_wording(tmp_path):
    path = workbook(tmp_path / "w.xlsx", Data=[["q1", "q2"], ["Democrat?", "Republican?"], [60, 40], [30, 70]])
    assert table_of(path).wording == {1: "Democrat?", 2: "Republican?"}


def test_two_sheets_of_answers_are_refused_rather_than_one_dropped(tmp_path):
    rows = [["own_dem", "own_rep"], [60, 40]]
    with pytest.raises(bbcast.BbcastError, match="June and May both hold"):
        bbcast.forecast(workbook(tmp_path / "w.xlsx", May=rows, June=[["own_dem", "own_rep", "weight"], [50, 50, 1]]))


def test_a_formula_error_is_reported(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([["own_dem", "own_rep"], [60, 40], [None, 100]]):
            sheet.write_row(number, 1, cells)
        sheet.write_formula("B3", "=#REF!", None, "#REF!")
    with pytest.raises(bbcast.BbcastError, match=r"line 3, column own_dem: .*'#REF!'"):
        bbcast.forecast(path, strict=True)


def test_a_stray_cell_far_out_is_refused_and_a_chart_sheet_passes_quietly(tmp_path, cli):
    for name, last in (("far.xlsx", "XFD1048576"), ("near.xlsx", "C2")):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet, chart = book.add_worksheet(), book.add_chart({"type": "bar"})
            sheet.write_row(0, 0, ["own_dem", "own_rep", "note"])
            sheet.write_row(1, 0, [60, 40])
            sheet.write(last, "x")
            chart.add_series({"values": "=Sheet1!$A$2:$B$2"})
            book.add_chartsheet().set_chart(chart)
    assert "reaches to cell XFD1048576" in cli("national", "far.xlsx").stderr
    assert cli("national", "near.xlsx").stderr == ""


def test_one_typed_decimal_comma_leaves_excels_own_numbers_alone_and_other_sheets_do_no_harm(tmp_path, cli):
    rows = [["empty", "weight", "own_dem", "own_rep"], [None, 1.125, 100, 0], [None, "0,75", 0, 100]]
    workbook(tmp_path / "w.xlsx", Quotas=[["state", "age", "n"], ["CA", 30, 2]], Data=rows)
    done = cli("national", "w.xlsx", "--table", "shares", "--draws", "0")
    assert (done.stdout.splitlines()[1], done.stderr) == ("w,own,dem,60.0,,", "")


def rewritten(path, pattern, replacement):
    """The workbook with its XML changed, as another program would have written it."""
    before = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    with zipfile.ZipFile(path, "w") as after:
        for part in before.namelist():
            after.writestr(part, re.sub(pattern, replacement, before.read(part)))
    return path


def converted(path, suffix):
    """The workbook as LibreOffice saves it."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", suffix, path], cwd=path.parent, check=True)
    return path.with_suffix(f".{suffix}")


def margin(path, **options):
    return bbcast.forecast(path, draws=0, **options)["states"]["margin"][0]


@pytest.mark.parametrize("word", ["None", "<NA>", "#NA", "1.#IND"])
def test_text_among_numbers_is_kept(word, tmp_path, save):
    path = workbook(tmp_path / "w.xlsx", Data=[["friends"], [word], [1], [1], [word], [word]])
    values = f'values."{word}" = {{ dem = 0, rep = 100 }}\nvalues.1 = {{ dem = 50, rep = 50 }}'
    assert margin(path, map=save(f'[social]\nfrom = "friends"\n{values}', "b.toml")) == pytest.approx(-60)


def test_numbers_among_text_keep_every_digit(tmp_path):
    path = workbook(tmp_path / "w.xlsx", Data=[["weight"], ["NA"], [1.25e-12], [1 / 4096], [1.125]])
    assert [float(cell) for cell in columns_of(path)["weight"][1:]] == [1.25e-12, 1 / 4096, 1.125]


def test_true_and_false_beside_text_are_still_one_and_zero(tmp_path, save):
    rows = [["own_dem", "own_rep", "own_turnout"], [100, 0, True], [0, 100, False], [0, 100, "Refused"]]
    book = save('missing = ["Refused"]', "b.toml")  # which then takes the mean turnout, a half
    assert margin(workbook(tmp_path / "w.xlsx", Data=rows), map=book) == pytest.approx(100 / 3)


WITH_FORMULAS = [["own_dem", "own_rep", "own_turnout"], [60, 40, "=B2"], [30, 70, "=B3"]]


@pytest.mark.parametrize("stored", [b"<v>0</v>", b"<v />", b"<v></v>", b""])
def test_formulas_that_were_never_calculated_are_refused(stored, tmp_path):
    path = rewritten(workbook(tmp_path / "w.xlsx", Data=WITH_FORMULAS), rb"</f><v>0</v>", b"</f>" + stored)
    with pytest.raises(bbcast.BbcastError, match=r"line 2, column own_turnout: .* 2 formulas"):
        margin(path)


@pytest.mark.parametrize("saved", [rb"\1><f>\2</f><v>80</v>", rb'\1 t="str"><f>\2</f><v></v>'])
def test_calculated_formulas_are_read(saved, tmp_path):
    path = rewritten(workbook(tmp_path / "w.xlsx", Data=WITH_FORMULAS), rb'(r="D\d")><f>(\w+)</f><v>0</v>', saved)
    assert margin(path) == pytest.approx(-10)


def test_an_unused_first_column_does_no_harm(tmp_path):
    path = tmp_path / "w.xlsx"
    rewritten(
        workbook(path, Data=[["row", "own_dem", "own_rep"], ["=ROW()", 60, 40], [777, 30, 70]]), rb'r="B', b'r="A'
    )
    result = bbcast.forecast(rewritten(path, rb"><v>777<", b' t="e"><v>#REF!<'), draws=0, strict=True)
    assert (result["states"]["margin"][0], said(result)) == (pytest.approx(-10), "")


def test_formulas_in_unused_columns_other_sheets_and_totals_do_no_harm(tmp_path):
    rows = [["own_dem", "own_rep", "note"], [60, 40, "=SUM(D5:D9)"], [30, 70, "=B3"], ["=SUM(B2:B3)", "=SUM(C2:C3)"]]
    path = workbook(tmp_path / "w.xlsx", Sums=[["a"], ["=1/0"]], Data=rows)
    result = bbcast.forecast(path, draws=0)
    assert (result["states"].select("n", "margin").row(0), said(result, "warning")) == ((2, pytest.approx(-10)), "")
    pl.DataFrame({"own_dem": [60, 30], "own_rep": [40, 70]}).write_excel(path, column_totals=True)
    assert margin(path) == pytest.approx(-10)


@pytest.mark.parametrize("hide", ["hide", "very_hidden"])
def test_a_hidden_sheet_is_passed_over(hide, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx") as book:
        for title, answers in {"Old": [0, 100], "New": [60, 40]}.items():
            sheet = book.add_worksheet(title)
            sheet.write_row(0, 0, ["own_dem", "own_rep"])
            sheet.write_row(1, 0, answers)
        sheet.activate()
        book.worksheets()[0].write("XFD1048576", "x")
        getattr(book.worksheets()[0], hide)()
    result = bbcast.forecast(path, draws=0)
    assert result["states"]["margin"][0] == pytest.approx(20)
    assert "hidden: Old" in said(result, "note")


@pytest.mark.parametrize("error", ["#NAME?", "#DIV/0!", "#VALUE!", "#NUM!", "#SPILL!"])
def test_any_error_is_blank_with_a_warning_but_only_in_a_column_that_is_used(error, tmp_path):
    rows = [["own_dem", "own_rep", "note"], [60, 40, 777], [777, 100], [60, 40]]
    path = rewritten(workbook(tmp_path / "w.xlsx", Data=rows), rb"><v>777<", b' t="e"><v>%b<' % error.encode())
    result = bbcast.forecast(path, draws=0)
    assert result["states"]["margin"][0] == pytest.approx(-20)
    assert re.match(rf"1 cell read as blank: .* line 3, column own_dem \('{re.escape(error)}'\)", said(result))


def test_durations_times_and_far_dates_pass_through_every_command(tmp_path, save):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["took", "at", "day", "sex", "own_dem", "own_rep"])
        for column, (shown, cells) in enumerate(
            {"[h]:mm": [1.5, 1 / 288], "h:mm": [0.5, 0], "d/m/y": [44124, 1e9]}.items()
        ):
            sheet.write_column(1, column, cells, book.add_format({"num_format": shown}))
        sheet.write_row(1, 3, ["f", 60, 40])
        sheet.write_row(2, 3, ["m", 30, 70])
    bbcast.check(path)
    (weighted, *_) = bbcast.weight(path, targets=save("variable,level,share\nsex,f,50\nsex,m,50\n")).values()
    assert weighted.select("took", "at").rows() == [("36:00:00", "12:00:00"), ("0:05:00", "00:00:00")]
    assert weighted["day"][0] == "2020-10-20"


def test_a_far_cell_that_has_only_a_style_does_no_harm(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["own_dem", "own_rep"])
        sheet.write_row(1, 0, [60, 40])
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert margin(path) == pytest.approx(20)


def test_a_stray_cell_is_found_where_the_sheet_does_not_state_its_size(tmp_path):
    path = workbook(tmp_path / "w.xlsx", Data=[["own_dem", "own_rep"] + [None] * 999 + ["x"], *[[]] * 20_000, [60, 40]])
    with pytest.raises(bbcast.BbcastError, match="reaches to cell ALO20002"):
        margin(rewritten(path, rb"<dimension [^>]*>", b""))


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_as_libreoffice_saves_it(suffix, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "w.xlsx", {"default_date_format": "d/m/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["date", "own_dem", "own_rep"])
        sheet.write_row(3, 1, [dt.date(2020, 10, 1), 60, 40])
        sheet.write_row(4, 1, [dt.date(2020, 10, 1), None, 100])
        sheet.write_formula(4, 2, "=1/0", None, "")
        hidden = book.add_worksheet()
        hidden.write_row(0, 0, ["date", "own_dem", "own_rep"])
        hidden.hide()
    result = bbcast.forecast(converted(tmp_path / "w.xlsx", suffix), every="1d", draws=0)
    assert result["states"].select("wave", "margin").row(0) == ("2020-10-01", pytest.approx(-40))
    assert "line 5, column own_dem ('#DIV/0!')" in said(result, "warning")


def test_a_sheet_whose_cells_change_type_far_down(tmp_path):
    day = dt.datetime(2020, 10, 20)
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx", {"default_date_format": "d/m/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["a", *[1.5] * 1200, "Refused"])
        sheet.write_column("B1", ["b", *[None] * 1200, 7])
        sheet.write_column("C1", ["c", *[day] * 1200, day.replace(hour=6)])
        sheet.write_formula("D1202", "=#REF!", None, "#REF!")
        sheet.write("D1", "d")
    assert columns_of(path, log := Log()) == {
        "a": ["1.5"] * 1200 + ["Refused"],
        "b": [None] * 1200 + [7],
        "c": [day] * 1200 + [day.replace(hour=6)],
        "d": [None] * 1201,
    }
    assert "line 1202, column d" in log.messages()[0].text


def test_no_formula_is_lost_between_the_pieces_of_a_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr("bbcast.io.xlsx._BYTES_AT_ONCE", 37)
    with pytest.raises(bbcast.BbcastError, match=r"line 2, column own_turnout: .* 100 formulas"):
        margin(workbook(tmp_path / "w.xlsx", Data=WITH_FORMULAS[:1] + WITH_FORMULAS[1:] * 50))


def ods(path, rows):
    """A cell is a number, text, or the XML of its attributes and content."""

    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("table:"):
            return f"<table:table-cell {value}</table:table-cell>"
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>" for cells in rows)
    body = f'<office:spreadsheet><table:table table:name="Data">{body}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return path


def test_an_ods_formula_without_a_value_is_refused_but_not_empty_text_or_a_total(tmp_path):
    top = [["a", "b", "own_dem", "own_rep", "own_turnout"], ["x", "y", 60, 40, 50]]
    gap, formula = 'table:number-columns-repeated="2">', 'table:formula="of:=[.C3]">'
    with pytest.raises(bbcast.BbcastError, match=r"line 3, column own_turnout: .* 1 formula "):
        margin(ods(tmp_path / "w.ods", [*top, [gap, 30, 70, formula]]))
    total = [gap, 'table:formula="of:=SUM([.C2:.C3])">', 'table:formula="of:=SUM([.D2:.D3])">']
    path = ods(tmp_path / "w.ods", [*top, ["x", formula, 30, 70, f"{formula}<text:p/>"], total])
    assert margin(path) == pytest.approx(-10)


def test_an_xls_column_of_formulas_is_refused_only_if_all_are_empty(tmp_path):
    path = workbook(tmp_path / "w.xlsx", Data=[WITH_FORMULAS[0], [60, 40, '=IF(B2>0,"",1)'], [30, 70, "=80"]])
    path = converted(rewritten(path, rb"</f><v>0</v>", b"</f>"), "xls")
    assert margin(path) == pytest.approx(-10)
    # xlwt, for one, saves every formula's value as empty text.
    path.write_bytes(path.read_bytes().replace(struct.pack("<d", 80), b"\3\0\0\0\0\0\xff\xff"))
    with pytest.raises(bbcast.BbcastError, match="column own_turnout: the file has no calculated value"):
        margin(path)
    # A column that is only passed on may well be empty.
    assert table_of(path).load({3: ColumnType.RAW})["3"].to_list() == ["", ""]


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_plain_serial_dates_go_by_the_workbooks_own_calendar(suffix, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx", {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["date", "own_dem", "own_rep"])
        sheet.write_row(1, 0, [(dt.date(2020, 10, 20) - dt.date(1904, 1, 1)).days, 60, 40])
    if suffix != "xlsx":
        path = converted(path, suffix)
    assert bbcast.forecast(path, every="1d", draws=0)["states"]["wave"][0] == "2020-10-20"
