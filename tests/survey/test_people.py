"""Whether two waves that share ids are a panel, or fresh samples that were numbered alike."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast
from tests.helpers import random_wave, said


def choices(votes, parties):
    """A wave without regions, numbered from 0, in which each person names one party."""
    return pl.DataFrame({"id": np.arange(len(votes)), **{f"own_p{k}": 100 * (votes == k) for k in range(parties)}})


def overlap(first, second):
    return bbcast.national([first, second], margin="p0,p1", method="own", draws=0)["change"]["overlap"].item()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("parties", "n"), [(2, 100), (3, 1000), (8, 400), (15, 100), (2, 60_000)])
def test_a_restless_panel_is_told_from_strangers(parties, n, seed):
    rng = np.random.default_rng(seed)
    first, fresh = rng.integers(0, parties, (2, n))
    returning = np.where(rng.random(n) < 0.35, fresh, first)
    assert overlap(choices(first, parties), choices(returning, parties)) == n
    assert overlap(choices(first, parties), choices(fresh, parties)) == 0


def test_a_panel_is_still_one_when_both_nominees_are_replaced():
    votes = np.arange(300) % 2
    assert overlap(choices(votes, 4), choices(votes + 2, 4)) == 300


def test_a_few_dissenters_are_too_little_to_doubt_a_panel():
    first, second = np.arange(100) < 3, np.arange(100) >= 97
    assert overlap(choices(first, 2), choices(second, 2)) == 100


def test_sharing_a_regions_parties_makes_no_panel():
    rng, region = np.random.default_rng(0), np.repeat([0, 1], 300)
    waves = [choices(2 * region + rng.integers(0, 2, 600), 4).with_columns(state=region) for _ in range(2)]
    change = bbcast.forecast(waves, margin="p0,p2", method="own", draws=0)["change"]
    assert change["overlap"].to_list() == [0, 0]


def test_ids_that_start_again_each_day_are_refused_but_a_daily_panel_is_not():
    rng = np.random.default_rng(0)

    def week(days):
        dated = [choices(votes, 2).with_columns(date=pl.lit(f"2024-09-0{day}")) for day, votes in enumerate(days, 2)]
        return bbcast.national(pl.concat(dated), every="7d", margin="p0,p1", draws=0).main

    assert week([rng.integers(0, 2, 100)] * 7)["n"].to_list() == [100]
    with pytest.raises(bbcast.BbcastError, match=r"600 of the 700 rows .* no more alike than strangers"):
        week(rng.integers(0, 2, (7, 100)))


def test_each_window_is_judged_alone_and_within_regions():
    rng, region = np.random.default_rng(0), np.repeat(["north", "south"], 100)
    panel, *fresh = np.where(region == "north", 0, 2) + rng.integers(0, 2, (3, 200))
    days = {"02": panel, "08": panel, "09": fresh[0], "15": fresh[1]}
    dated = [choices(votes, 4).with_columns(date=pl.lit(f"2024-09-{day}"), state=region) for day, votes in days.items()]
    with pytest.raises(bbcast.BbcastError, match="rows of wave 2024-09-09 repeat an id"):
        bbcast.topline(pl.concat(dated), every="7d")


@pytest.mark.parametrize("regions", ["none", "one", "sorted", "shuffled"])
def test_fresh_samples_numbered_alike_give_what_distinct_ids_give(regions):
    first, second = random_wave(1), random_wave(2)
    first = first.with_columns(past_vote=pl.when(pl.col("own_dem") > pl.col("own_rep")).then(pl.lit("dem")))
    first = first.with_columns(pl.col("past_vote").fill_null("rep"))
    if regions == "none":
        first, second = first.drop("state"), second.drop("state")
    elif regions == "one":
        first, second = (wave.with_columns(state=pl.lit("PA")) for wave in (first, second))
    elif regions == "shuffled":
        second = second.with_columns(pl.col("state").shuffle(0))
    command = bbcast.forecast if regions == "one" else bbcast.national

    alike = command([first, second], election="us-president-2024", draws=40)
    distinct = command([first, second.with_columns(pl.col("id") + 1000)], election="us-president-2024", draws=40)
    assert "change" in distinct
    for name, table in distinct.items():
        assert_frame_equal(alike[name], table)
    assert "separate samples" in said(alike, "note")
