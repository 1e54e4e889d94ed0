"""Trackers, against made-up electorates whose true margin is known."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.errors import BbcastError
from bbcast.outcomes.smoothing import Smoother
from bbcast.views.lookup import terminal_parts
from tests.helpers import row

START = date(2028, 7, 1)


def tracker(margins, rng, n=1000, panel=False):
    """Weekly waves. A panel's people keep most of their leaning from wave to wave."""
    lasting, waves = rng.random(n), []
    for number, margin in enumerate(margins):
        leaning = np.where(rng.random(n) < (0.8 if panel else 0), lasting, rng.random(n))
        dem = 100 * (leaning < 0.5 + margin / 200)
        ids = np.arange(n) + (0 if panel else n * number)
        day = START + timedelta(7 * number)
        waves.append(
            pl.DataFrame({"wave": f"w{number + 1}", "id": ids, "date": day, "own_dem": dem, "own_rep": 100 - dem})
        )
    return pl.concat(waves)


def smoothing_scores(step, panel, trackers, waves=8, climb=0):
    """The root mean square errors of the wave alone and of the smoothed margin, and its interval's coverage.

    The true margin takes random steps of this size, and also climbs steadily by so many points in all.
    """
    rng, tables = np.random.default_rng(1), []
    for seed in range(trackers):
        truth = np.cumsum(rng.normal(0, step, waves)) + np.linspace(0, climb, waves)
        poll = tracker(truth, rng, panel=panel)
        trend = bbcast.national(poll, table="trend", shared_error=0, draws=200, seed=seed).main
        tables.append(trend.with_columns(truth=truth).slice(2))
    return (
        pl.concat(tables)
        .select(
            ((pl.col("margin", "smoothed") - pl.col("truth")) ** 2).mean().sqrt(),
            coverage=pl.col("truth").is_between("low", "high").mean(),
        )
        .row(0)
    )


@pytest.mark.parametrize(("step", "panel", "climb"), [(0.8, False, 0), (2, False, 0), (0.8, True, 0), (0, False, 16)])
def test_smoothing_beats_the_latest_wave_and_its_intervals_hold(step, panel, climb):
    alone, smoothed, coverage = smoothing_scores(step, panel, trackers=30, climb=climb)
    assert smoothed < 0.97 * alone
    assert 0.68 < coverage < 0.92


def test_the_filter_holds_its_level_on_a_steady_climb():
    rng, noise = np.random.default_rng(0), np.full(2000, 10.0)  # each place is a tracker of 1,000 people
    truth = np.linspace(0, 16, 8)
    first, *later = truth[:, None] + rng.normal(0, np.sqrt(noise), (8, 2000))
    smoother, inside = Smoother.starting_at(first), []
    for true, margin in zip(truth[1:], later, strict=True):
        smoother = smoother.updated(margin, noise, noise, drift=0.3**2 * 7)
        level, variance = smoother.estimate()
        inside.append(np.abs(level - true) < 1.2816 * np.sqrt(variance))
    assert np.mean(inside) == pytest.approx(0.8, abs=0.03)


def test_since_is_not_ignored_where_no_move_can_be_tested():
    poll = tracker([0, 0], np.random.default_rng(0), n=50).with_columns(own_green=0).rename({"own_dem": "own_red"})
    with pytest.raises(BbcastError, match="since= needs margin="):
        bbcast.national(poll, since="w1")


def test_a_new_wave_changes_no_earlier_smoothed_figure():
    poll = tracker([0, 3, -2, 9, 4], np.random.default_rng(0), n=300, panel=True)
    whole = bbcast.national(poll, draws=300)["trend"]
    for waves in (2, 4):
        assert bbcast.national(poll.head(300 * waves), table="trend", draws=300).main.equals(whole.head(waves))


def test_small_steps_that_add_up_are_seen():
    def wave(number):
        dem = np.where(np.arange(1000) < 460 + 11 * number, 100, 0)
        return pl.DataFrame({"wave": f"w{number + 1}", "own_dem": dem, "own_rep": 100 - dem})

    poll = pl.concat([wave(number) for number in range(8)])
    result = bbcast.national(poll)
    assert (result["change"]["p"] > 0.05).all()
    text = " ".join(part for part in terminal_parts(result) if isinstance(part, str))
    assert "The whole move since w1, 15.4 points towards dem, is real" in text

    since = bbcast.national(poll, since="W3")
    assert since["change"]["wave", "previous"].rows() == [(f"w{number}", "w3") for number in range(4, 9)]
    last = row(since["change"], wave="w8")
    assert last["change"] == pytest.approx(11)
    assert last["se"] == pytest.approx(100 * np.sqrt(2 / 1000), rel=0.08)
    assert since["trend"].equals(result["trend"])


def test_election_day_adds_the_drift_to_the_shared_error():
    poll = tracker([4], np.random.default_rng(0))
    later = bbcast.national(poll, election_day=START + timedelta(100), shared_error=3, drift=0.4)
    today = bbcast.national(poll, shared_error=5)  # 3² + 0.4² × 100 = 5²
    ends = ["margin", "margin_low", "margin_high"]
    assert later.main[ends].row(0) == pytest.approx(today.main[ends].row(0))
    assert later.headline.startswith("On 9 October 2028, dem leads")


def test_a_distant_day_makes_the_poll_count_less_but_is_no_move():
    first = tracker([12], np.random.default_rng(0))
    poll = pl.concat([first, first.with_columns(wave=pl.lit("w2"), date=pl.col("date") + timedelta(60))])
    today = bbcast.national(poll, election="us-president-2028", method="anchored")
    later = bbcast.national(poll, election="us-president-2028", method="anchored", election_day="2028-11-07")
    error, prior = (row(today["swing"], wave="w1", source=name)["error"] for name in ("level", "expected"))
    trust = 1 / (1 + (error**2 + 0.3**2 * 129) / prior**2)
    assert row(later["swing"], wave="w1", source="level")["weight"] == pytest.approx(trust)
    assert later["change"]["change"].to_list() == [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "w9"}, "'w9', which is no wave. Choose from w1, w2"),
        ({"since": "w2"}, "no wave follows it"),
        ({"election_day": "7/11/2028"}, "Give a day as YYYY-MM-DD"),
        ({"election_day": "2028-07-07"}, "before the last interview on 2028-07-08"),
        ({"drift": -1}, "from 0 to 10"),
    ],
)
def test_bad_values_get_one_clear_line(options, message):
    with pytest.raises(BbcastError, match=message):
        bbcast.national(tracker([0, 0], np.random.default_rng(0), n=50), **options)


def test_election_day_needs_dates():
    with pytest.raises(BbcastError, match="needs the dates of the interviews, and wave w1 has none"):
        bbcast.national(tracker([0], np.random.default_rng(0), n=50).drop("date"), election_day="2028-11-07")


def test_an_election_day_names_what_is_wrong_with_the_dates():
    wave = pl.DataFrame({"date": ["03/04/2028", "04/04/2028"], "own_dem": [100, 0], "own_rep": [0, 100]})
    with pytest.raises(BbcastError, match="could be day first or month first"):
        bbcast.national(wave, election_day="2028-11-07")
