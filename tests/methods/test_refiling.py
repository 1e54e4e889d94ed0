"""A party that the poll, its past vote and the baseline list differently has no false swing."""

import numpy as np
import polars as pl
import pytest

import bbcast
from tests.helpers import said

pytestmark = pytest.mark.filterwarnings("ignore::bbcast.DataWarning")

LAST = {"a": 400, "b": 350, "c": 200, "other": 50}
SETTINGS = {"method": "anchored", "margin": "a,b", "draws": 0}


def poll(now=None, recalled=None):
    """Everyone votes and recalls as in LAST, but for the parties that `now` and `recalled` turn into others."""
    last = pl.Series(np.repeat(list(LAST), list(LAST.values())))
    votes = last.replace(now or {})
    boxes = {f"own_{party}": 100 * (votes == party).cast(int) for party in votes.unique()}
    return pl.DataFrame(boxes).with_columns(past_vote=last.replace(recalled or {}))


def forecast(wave, **result):
    return bbcast.national(wave, baseline=pl.DataFrame({"state": "Total", **(result or LAST)}), **SETTINGS)


def shares(result, *parties):
    return [result.main[f"share_{party}"].item() for party in parties]


def test_a_party_that_past_vote_files_under_other():
    result = forecast(poll(recalled={"c": "other"}))
    assert shares(result, *LAST) == pytest.approx([40, 35, 20, 5])
    assert "recall" in result["swing"]["source"]
    assert "Hardly anyone recalls voting for c" in said(result, "note")


def test_one_write_in_does_not_put_a_party_on_the_list():
    wave = poll(recalled={"c": "other"})
    wave[800, "past_vote"] = "c"
    assert shares(forecast(wave), *LAST) == pytest.approx([40, 35, 20, 5])


@pytest.mark.parametrize("result", [{"other": 250}, {"other": 50, "the c party": 200}])
def test_a_party_that_the_baseline_files_under_other_or_spells_differently(result):
    found = forecast(poll(), a=400, b=350, **result)
    assert shares(found, *LAST) == pytest.approx([40, 35, 20, 5])
    assert "recall" in found["swing"]["source"]
    assert "People recall voting for c, which the baseline lacks" in said(found, "warning")


def test_a_dissolved_partys_voters_count_in_a_poll_without_other():
    result = forecast(poll(now={"c": "b", "other": "b"}, recalled={"c": "other"}))
    assert shares(result, "a", "b") == pytest.approx([40, 60])
    assert "recall" in result["swing"]["source"]


def test_past_vote_is_left_out_where_a_partys_voters_are_nowhere():
    result = forecast(poll(recalled={"c": "none"}))
    assert shares(result, *LAST) == pytest.approx([40, 35, 20, 5])
    assert "Left out past_vote in wave1: hardly anyone recalls voting for c" in said(result, "warning")


@pytest.mark.parametrize("recalled", [{"b": "other"}, dict.fromkeys("abc", "other")])
def test_a_main_party_under_other_is_a_miscoding(recalled):
    result = forecast(poll(recalled=recalled))
    assert "recall" not in result["swing"]["source"]
    assert "Left out past_vote" in said(result, "warning")


@pytest.mark.parametrize("recalled", [{"b": "other"}, {"a": "other", "b": "other"}])
def test_a_miscoding_is_found_in_a_poll_without_other_too(recalled):
    wave = poll(recalled=recalled).head(750).drop("own_c", "own_other")
    result = forecast(wave, a=400, b=350)
    assert "recall" not in result["swing"]["source"]
    assert "Left out past_vote" in said(result, "warning")


def test_a_third_party_is_no_surprise_to_a_bundled_baseline():
    wave = poll().rename({"own_a": "own_dem", "own_b": "own_rep"})
    wave = wave.with_columns(pl.col("past_vote").replace({"a": "dem", "b": "rep"}))
    assert "baseline lacks" not in said(bbcast.national(wave, election="us-president-2020", draws=0))
