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
@pytest.mark.parametrize(("parties", "n"), [(2, 100), (3, 1000), (8, 400), (2, 12_000)])
def test_a_restless_panel_is_told_from_strangers(parties, n, seed):
    rng = np.random.default_rng(seed)
    first, fresh = rng.integers(0, parties, (2, n))
    returning = np.where(rng.random(n) < 0.35, fresh, first)
    assert overlap(choices(first, parties), choices(returning, parties)) == n
    assert overlap(choices(first, parties), choices(fresh, parties)) == 0


def test_a_panel_is_still_one_when_both_nominees_are_replaced():
    votes = np.arange(300) % 2
    assert overlap(choices(votes, 4), choices(votes + 2, 4)) == 300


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
