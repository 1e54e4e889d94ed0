"""Which wave is the latest."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbcast
from bbcast.survey.order import order_of_labels
from tests.helpers import said

ONE = pl.DataFrame({"own_dem": [60], "own_rep": [40]})


def order(inputs, **options):
    return bbcast.check(inputs, **options)["questions"]["wave"].to_list()


SERIES = [
    ["w2", "W9", "w10"],
    ["2028-09-30", "2028-10-02", "2029-01-01"],
    ["poll_30.09.2028", "poll_02.10.2028", "poll_01.01.2029"],
    ["9/30/2028", "10/2/2028", "1/15/2029"],
    ["Sep 2028", "October 2028", "Jan 2029"],
    ["15 Sep 2028", "2 Oct 2028", "1 Jan 2029"],
    ["Q3 2028", "Q4 2028", "Q1 2029"],
    ["2028-11", "2028-12", "2029-01"],
]


@given(st.sampled_from(SERIES), st.permutations(range(3)))
def test_labels_that_are_dates_or_numbers_settle_it_in_any_order(labels, shuffle):
    assert order({labels[i]: ONE for i in shuffle}) == labels
    assert order(pl.concat(ONE.with_columns(wave=pl.lit(labels[i])) for i in shuffle)) == labels


@given(st.permutations(range(3)), st.sampled_from([["September", "October", "April"], ["w3", "w1", "w2"]]))
def test_dates_outrank_labels_and_the_order_given(shuffle, labels):
    days = ["2028-09-15", "2028-10-15", "2029-04-15"]
    assert order({labels[i]: ONE.with_columns(date=pl.lit(days[i])) for i in shuffle}) == labels


def test_otherwise_waves_go_as_given(save):
    files = [save("own_dem,own_rep\n60,40\n", f"{name}.csv") for name in ("september", "october")]
    assert order(files) == ["september", "october"]
    assert order({"pre": ONE, "post": ONE}) == ["pre", "post"]
    assert order(save("wave,own_dem,own_rep\npre,60,40\npre,60,40\npost,60,40\n")) == ["pre", "post"]


def test_a_folder_or_shuffled_rows_settle_nothing(save, tmp_path):
    for name in ("september", "october"):
        save("own_dem,own_rep\n60,40\n", f"in/{name}.csv")
    shuffled = save("wave,own_dem,own_rep\npost,60,40\npre,60,40\npost,60,40\n")
    for inputs in (tmp_path / "in", shuffled):
        assert "Nothing shows the order" in said(bbcast.check(inputs), "warning")


@pytest.mark.parametrize("stray", ["w2x", "w22", "ww2"])
def test_a_mistyped_wave_is_left_out_and_named(save, stray):
    path = save("wave,own_dem,own_rep\n" + "w1,60,40\n" * 20 + "w2,50,50\n" * 20 + f"{stray},0,100\n")
    assert order(path) == ["w1", "w2"]
    assert f"line 42, column wave ('{stray}')" in said(bbcast.check(path), "warning")
    assert order(path, where=f"wave={stray}") == [stray]


def test_a_small_wave_is_still_a_wave(save):
    assert order(save("wave,own_dem,own_rep\n" + "w1,60,40\n" * 900 + "w2,50,50\n" * 8)) == ["w1", "w2"]


def test_a_codebook_gives_the_format_of_dates(save):
    path = save("wave,when,own_dem,own_rep\na,03/04/2028,60,40\nb,04/03/2028,60,40\n")
    assert order(path, map={"date": {"from": "when", "format": "%d/%m/%Y"}}) == ["b", "a"]
    assert order(path, map={"date": {"from": "when", "format": "%m/%d/%Y"}}) == ["a", "b"]


@pytest.mark.parametrize(
    "labels", [["Sep 28", "Oct 12"], ["Sep 25-28", "Oct 2-5"], ["poll_28092028", "poll_05102028"], ["121527", "011028"]]
)
def test_labels_that_only_look_like_a_series_go_as_given(labels):
    assert order(dict.fromkeys(labels, ONE)) == labels


def test_one_wild_date_does_not_turn_the_waves_round(save):
    rows = "1,2028-09-01,60,40\n" * 10 + "2,2028-10-01,60,40\n" * 499 + "2,1970-01-01,60,40\n"
    assert order(save("wave,date,own_dem,own_rep\n" + rows)) == ["1", "2"]


@pytest.mark.parametrize(("sizes", "options"), [((100, 100, 3), {"min_n": 2}), ((8, 8, 1), {}), ((100, 100, 6), {})])
def test_an_odd_label_is_a_stray_at_other_sizes_too(save, sizes, options):
    rows = "".join(f"{label},60,40\n" * size for label, size in zip(("w1", "w2", "w2x"), sizes, strict=True))
    assert order(save("wave,own_dem,own_rep\n" + rows), **options) == ["w1", "w2"]


def test_a_filter_neither_hides_a_wave_nor_makes_it_a_stray(save):
    path = save("wave,rv,own_dem,own_rep\n" + "1,Yes,60,40\n" * 50 + "2,1,60,40\n" * 49 + "2,No,60,40\n")
    assert order(path, where="rv=Yes,No") == ["1", "2"]
    assert "keeps nobody in wave 2" in said(bbcast.check(path, where="rv=Yes"), "warning")
    with pytest.raises(bbcast.BbcastError, match="keeps nobody in wave 2"):
        bbcast.forecast(path, where="rv=Yes", min_n=5)


def test_a_filter_does_not_move_the_windows(save):
    rows = "".join(f"2028-09-{day:02},{day > 1},60,40\n" for day in range(1, 29))
    assert order(save("date,rv,own_dem,own_rep\n" + rows), every="14d", where="rv=1") == ["2028-09-01", "2028-09-15"]


def test_dates_that_a_spreadsheet_half_converted_give_no_order():
    assert order_of_labels(["2020-05-10", "2020-12-10", "19/10/2020", "26/10/2020"]) is None
