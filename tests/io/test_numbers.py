"""A number written in any locale's way is read as itself or refused, never as another."""

import csv
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bbcast
from bbcast.io.lookup import read_lookup
from bbcast.io.problems import Log

MARKS = [
    ("", "."),
    ("", ","),
    (",", "."),
    (".", ","),
    (" ", ","),
    ("\u202f", ","),
    ("\u00a0", ","),
    ("'", "."),
    ("’", "."),
]


def written(number, decimals, marks):
    return f"{number:,.{decimals}f}".translate(str.maketrans({",": marks[0], ".": marks[1]}))


def table(cells, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([["state", "adults"], *enumerate(cells)])
    return out.getvalue()


def amounts(path):
    return read_lookup(path, "--population", ["state"], ["adults"], Log()).numbers["adults"].tolist()


ROUND = st.builds(lambda digits, zeros: digits * 10**zeros, st.integers(1, 999), st.integers(0, 5))


@settings(max_examples=300)
@given(st.lists(ROUND, min_size=1, max_size=5), st.integers(0, 2), st.sampled_from(MARKS), st.sampled_from(",;\t"))
def test_amounts_are_themselves_or_refused(tmp_path, numbers, decimals, marks, separator):
    numbers = [950, *numbers]  # all alone, 900.000 between commas is 900 by the manual
    (path := tmp_path / "a.csv").write_text(table([written(each, decimals, marks) for each in numbers], separator))
    try:
        read = amounts(path)
    except bbcast.BbcastError as error:
        read = error.cause
    if read != numbers:
        assert "thousands or a decimal" in read
        assert (decimals, max(numbers) < 10**6, marks[0] in ".,") == (0, True, True)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [(["1.100.000", "900.000"], [1_100_000, 900_000]), (["12,34,567", "900,000"], [1_234_567, 900_000])],
)
def test_round_thousands(save, cells, numbers):
    assert amounts(save(table(cells, ";"))) == numbers


def test_a_crowds_thousands_between_tabs_are_refused(save):
    with pytest.raises(bbcast.BbcastError, match=r"line 2, column estimate: '1.200' could be thousands"):
        bbcast.pivot(save("estimate\tguess\n1.200\t1.100\n950\t900\n"))


def test_a_file_over_4_mb_with_odd_cells_far_down_gives_the_hand_calculation(save):
    rows = 150_000
    wave = pl.DataFrame({"id": range(rows)}).with_columns(
        state=pl.when(pl.col("id") % 3 == 0).then(pl.lit("Ohio")).otherwise(pl.lit("Texas")),
        weight=1 + pl.col("id") % 2,
        own_dem=pl.col("id") % 101,
        own_rep=100 - pl.col("id") % 101,
        note=pl.lit("nothing to add"),
    )
    last = '900000,Ohio,"0,5",33.5 %,66.5,"two\nlines"\n900001,Ohio,1,NA,NA,\n900002,Ohio,1,oops,1,\n'
    path = save(wave.write_csv() + last)
    assert path.stat().st_size > 4 * 2**20
    result = bbcast.forecast(path, draws=0, weighting="all")
    for code, name, extra in (("OH", "Ohio", 0.5), ("TX", "Texas", 0)):
        own = wave.filter(state=name)
        expected = ((own["weight"] * own["own_dem"]).sum() + 33.5 * extra) / (own["weight"].sum() + extra)
        assert result["states"].filter(state=code)["share_dem"][0] == pytest.approx(expected, abs=1e-9)
    assert f"line {rows + 5}, column own_dem ('oops')" in result.messages[0].text


def test_a_decimal_in_another_column_does_not_settle_a_weight_beside_hundreds(save):
    with pytest.raises(bbcast.BbcastError, match=r"'1.200' could be thousands"):
        bbcast.forecast(save("weight,own_dem,own_rep\n1.200,60.5,39.5\n950,30,70\n"))


def test_a_code_for_missing_is_no_sign_of_thousands(save):
    path = save("weight,own_dem,own_rep\n" + "1.250,100,0\n3.750,0,100\n" * 3 + "999,100,0\n")
    assert bbcast.forecast(path, map={"missing": [999]}, draws=0)["states"]["margin"][0] == -50
