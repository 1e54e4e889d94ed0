"""However a wave is saved, it gives the forecast of the clean file."""

import csv
import gzip
import io

import polars as pl
import polars.selectors as cs
import pytest
from polars.testing import assert_frame_equal

import bbcast
from tests.helpers import random_wave, said

WAVE = random_wave(n=45, states=["Malmö", "São Paulo", "North, far"]).with_columns(cs.float().round(2))
HEADER, ROWS = WAVE.columns, [[str(cell) for cell in row] for row in WAVE.rows()]
SHARES = [i for i, name in enumerate(HEADER) if name.startswith(("own", "social", "winner"))]


def text(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def with_cells(change, columns=SHARES):
    return [HEADER, *([change(cell) if i in columns else cell for i, cell in enumerate(row)] for row in ROWS)]


def with_comments(comment):
    return text([[*HEADER, "comment"], *([*row, "X"] for row in ROWS)]).replace("X", comment)


DECIMAL_COMMAS = with_cells(lambda cell: cell.replace(".", ","), [2, *SHARES])
WORDING = [f"What about\n{name}?" for name in HEADER]
SAVED = {
    "utf-8 with a mark": text().encode("utf-8-sig"),
    "windows": text(lineterminator="\r\n").encode("cp1252"),
    "unicode text from excel": text(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "old mac": text(lineterminator="\r"),
    "no last line end": text().rstrip(),
    "gzip": gzip.compress(text().encode()),
    "european excel": "sep=;\n" + text(DECIMAL_COMMAS, delimiter=";"),
    "european google sheets": text(DECIMAL_COMMAS),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "r write.csv": text([["", *HEADER], *([i, *row] for i, row in enumerate(ROWS, 1))]),
    "r write.table": text([HEADER, *([i, *row] for i, row in enumerate(ROWS, 1))], delimiter="\t"),
    "titles": 'Own intention poll\n"Exported, at last";;\n\n' + text(),
    "qualtrics": text([HEADER, WORDING, [f'{{"ImportId":"{name}"}}' for name in HEADER], *ROWS]),
    "qualtrics legacy": text([HEADER, WORDING, *ROWS]),
    "blank rows": text([HEADER, [], *ROWS[:9], [""] * len(HEADER), [" "], *ROWS[9:], [], []]),
    "totals": text([HEADER, *ROWS, [], ["Total", "", *["900"] * 12], ["Average", "", "1", *["33"] * 11]]),
    "percent signs": text(with_cells(lambda cell: cell + "\u00a0%")),
    "fractions": text(with_cells(lambda cell: f"{float(cell) / 100:.4f}")),
    "padded cells": text(with_cells(lambda cell: f" {cell}\u00a0", range(len(HEADER)))),
    "spaces after commas": text().replace(",", ", ").replace(",  far", ", far"),
    "other names": text([[f" {name.upper().replace('_', ' ')}" for name in HEADER], *ROWS]),
    "party names": text(
        [[name.replace("_dem", ".Democrats").replace("_rep", "-Republican") for name in HEADER], *ROWS]
    ),
    "trailing separators": text([HEADER, *([*row, ""] for row in ROWS)]),
    "unnamed and repeated other columns": text([[*HEADER, "", "q", "q"], *([*row, "a", "b", "c"] for row in ROWS)]),
    "line breaks in cells": with_comments('"one\n""two"",\nthree"'),
    "a stray quote": with_comments("5'11\" tall"),
    "a stray quote and a very long cell": with_comments("5'11\"").replace("5'11\"", "y" * 200_000, 1),
    "totals above a footnote": text([HEADER, *ROWS, ["Mittelwert", "", "1", *["33"] * 11], ["Source: us"]]),
}


def forecast(wave):
    return bbcast.forecast(wave, draws=0, table="states")["states"].drop("wave")


@pytest.mark.parametrize("how", SAVED)
def test_same_forecast_as_the_clean_frame(how, save):
    result = bbcast.forecast(save(SAVED[how]), draws=0)
    assert_frame_equal(result["states"].drop("wave"), forecast(WAVE))
    assert said(result, "warning") == ""


@pytest.mark.parametrize(
    "how", ["titles", "qualtrics", "blank rows", "line breaks in cells", "a stray quote", "old mac"]
)
def test_messages_give_the_line_that_an_editor_shows(how, save):
    broken = SAVED[how].replace(",".join(ROWS[30][5:7]), "oops,1")
    line = next(number for number, each in enumerate(broken.splitlines(), 1) if "oops" in each)
    assert f"line {line}, column own_dem ('oops')" in said(bbcast.forecast(save(broken), draws=0), "warning")


@pytest.mark.parametrize("blank", ["NA", "N/A", "n/a", "NaN", "null", ".", ".a", ".z", "#N/A", " "])
def test_the_many_spellings_of_blank(blank, save):
    result = bbcast.forecast(save(f"own_dem,own_rep,own_other\n60,40,{blank}\n{blank},{blank},{blank}\n"), draws=0)
    assert result["states"].select("n", "share_dem").row(0) == (1, 60)
    assert said(result, "warning") == ""


def test_a_row_with_too_many_cells_is_left_out_even_if_its_last_is_blank(save):
    rows = ["CA,60,40,"] * 5 + ["Washington, 20,50,30,"]
    result = bbcast.forecast(save("state,own_dem,own_rep,own_other\n" + "\n".join(rows) + "\n"), draws=0)
    assert result["states"]["state"].to_list() == ["CA"]
    assert "more cells than the header. First: " in said(result, "warning")
    assert "line 7" in said(result, "warning")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("own_dem,own_rep,weight\n60,40,1\n60,4", "line 3: the last row is short .* cut off"),
        ('own_dem,own_rep,note\n60,40,a\n60,40,"cut\noff', "line 3: a quote opens"),
        ('own_dem,own_rep,note\n60,40,"cut off', "line 2: a quote opens"),
        ('own_dem,own_rep,note\n60,40,"lost\n50,50,b\n50,50,"c,d"\n', "line 2: a quote opens"),
        ("own_dem,own_rep\n60,5,39,5\n60,5,39,5\n", "line 2: the row has more cells"),
        ("own_dem,own_rep,Own Dem\n60,40,1\n", r"columns 1 \(own_dem\) and 3 \(Own Dem\) mean the same"),
        ("own_dem,own_rep,own_democrat\n60,40,1\n", "mean the same"),
        ("", "empty"),
        ("own_dem,own_rep\n", "no rows"),
        ("a,b\n1,2\n", "no column is a question"),
        (bytes(range(256)) * 9, "UTF-8"),
        (gzip.compress(b"own_dem,own_rep\n" + b"60,40\n" * 99, mtime=0)[:-9], "cut off"),
        (b"PK\x03\x04 not a workbook", "damaged"),
        (b"PAR1 not parquet", "damaged"),
        (b"$FL2 not spss", "damaged"),
        ("own_dem,own_rep" + ",x" * 20_000 + "\n60,40\n", "over 20,000 columns"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_broken_files_are_refused_with_the_cause(content, message, save):
    with pytest.raises(bbcast.BbcastError, match=message):
        bbcast.forecast(save(content))


@pytest.mark.parametrize(("label", "encoding"), [("A−B", "utf-8"), ("½ ÉÉ", "utf-8"), ("Côte d’Azur", "cp1252")])
def test_odd_labels_in_a_short_file_keep_their_letters(label, encoding, save):
    states = bbcast.forecast(save(f"state,own_dem,own_rep\n{label},60,40\n".encode(encoding)))["states"]
    assert states["state"].to_list() == [label]


def test_a_name_that_looks_like_a_glob_is_a_name(save):
    save("own_dem,own_rep\n10,90\n", "wave1.csv")
    states = bbcast.forecast(save("own_dem,own_rep\n60,40\n", "wave[1].csv"))["states"]
    assert states.select("wave", "margin").row(0) == ("wave[1]", 20)


def test_a_label_guarded_against_spreadsheets_comes_back_unguarded(save):
    states = bbcast.forecast(save("state,own_dem,own_rep\n'=1+1,60,40\n"))["states"]
    assert states["state"].to_list() == ["=1+1"]


def test_single_precision_fractions_are_the_numbers_that_were_meant():
    wave = pl.DataFrame({"own_dem": [0.1], "own_rep": [0.9]}, schema_overrides={"own_dem": pl.Float32})
    result = bbcast.forecast(wave, draws=0)
    assert (result["states"]["margin"][0], result.messages) == (-80, [])


def test_a_first_respondent_who_refuses_everything_is_not_taken_for_a_header(save):
    with pytest.raises(bbcast.BbcastError, match="line 2, column own_dem"):
        bbcast.forecast(save("state,own_dem,own_rep\nWY,Refused,Refused\n" + "CA,60,40\n" * 9), strict=True)


@pytest.mark.parametrize(
    "comments", [['"Change', "ok", "ok", 'six foot 2"'], ['"Fake news" mostly', r'"the \"economy\""', "", "x"]]
)
def test_quotes_in_a_file_that_does_not_escape_them_swallow_no_rows(comments, save):
    rows = "".join(f"{dem}\t{100 - dem}\t{why}\n" for dem, why in zip((100, 0, 0, 0), comments, strict=True))
    states = bbcast.forecast(save("own_dem\town_rep\twhy\n" + rows), strict=True)["states"]
    assert states.select("n", "margin").row(0) == (4, -50)


def test_surveymonkeys_two_header_rows_are_read_by_column_number(save):
    wave = save("Respondent,You?,,Contacts?,\n,Harris,Trump,Harris,Trump\n1,60,40,70,30\n2,80,20,50,50\n")
    book = 'id = "Respondent"\nown_dem = "You?"\nown_rep = "column 3"\nsocial_dem = "column 4"\nsocial_rep = "column 5"'
    states = bbcast.forecast(wave, map=save(book, "book.toml"), strict=True)["states"]
    assert states["share_dem"].to_list()[:2] == pytest.approx([70, 60])


def test_a_long_run_of_digits_is_just_an_invalid_cell(save):
    result = bbcast.forecast(save("own_dem,own_rep\n" + "1" * 300_000 + "x,y\n" + "60,40\n" * 9), draws=0)
    assert result["states"]["n"][0] == 9


def test_valid_quoting_wins_among_commas_with_a_warning_where_it_could_hide_rows(save):
    result = bbcast.forecast(save('own_dem,own_rep,why\n60,40,"one\n0,100,two"\n'))
    assert (result["states"]["n"][0], "look like rows" in said(result, "warning")) == (1, True)


def test_average_as_an_answer_is_no_total(save):
    wave = save("interest,own_dem,own_rep\nAverage,60,40\n" + "High,60,40\n" * 9 + "Average,60,40\n")
    assert bbcast.forecast(wave)["states"]["n"][0] == 11
