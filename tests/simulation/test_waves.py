from datetime import date

import polars as pl
import pytest

import bbcast
from bbcast.elections.presets import election_day
from bbcast.errors import UsageError
from bbcast.io.write import to_csv
from bbcast.settings.election import ELECTIONS
from bbcast.simulation import waves
from tests.helpers import said


def simulated(**options):
    return bbcast.simulate(**options)["wave"]


@pytest.fixture(scope="module")
def panel():
    return simulated(respondents=600, waves=6)


@pytest.mark.parametrize("election", ELECTIONS)
def test_every_election_gives_a_forecast_in_every_state(election):
    states = bbcast.forecast(simulated(election=election, respondents=4500), election=election, draws=0)["states"]
    assert states.filter(method="bootstrap")["margin"].count() == 51


@pytest.mark.parametrize("respondents", [1, 2, 3, 50])
def test_the_smallest_panels(respondents):
    table = simulated(respondents=respondents, waves=2)
    assert table["wave"].to_list() == ["wave1"] * respondents + ["wave2"] * respondents
    assert bbcast.forecast(table, draws=0)["states"].filter(method="own")["n"].sum() == 2 * respondents


def test_the_seed_settles_the_bytes():
    first, again, other = (list(to_csv(simulated(respondents=50, waves=2, seed=seed))) for seed in (1, 1, 2))
    assert first == again != other


def test_most_people_return_and_stay_who_they_are(panel):
    first, second = (set(panel.filter(wave=wave)["id"]) for wave in ("wave1", "wave2"))
    assert len(first) == len(second) == 600
    assert 0.8 < len(first & second) / 600 < 0.95
    assert panel.select("id", "state", "age", "education", "past_vote").n_unique() == panel["id"].n_unique()


def test_blocks_join_into_whole_waves_of_distinct_people(monkeypatch):
    monkeypatch.setattr(waves, "_BLOCK", 40)
    table = simulated(respondents=101, waves=2)
    assert table["wave"].to_list() == ["wave1"] * 101 + ["wave2"] * 101
    assert table.select("wave", "id").n_unique() == 202
    assert table.equals(simulated(respondents=101, waves=2))


@pytest.mark.parametrize(("count", "asking"), [(1, "wave1"), (3, "wave2"), (6, "wave4")])
def test_one_wave_has_the_hidden_voter_and_circle_questions(count, asking):
    extra = simulated(respondents=20, waves=count).select("wave", "^(embarrassed|harassed|obstruct|circle)_.*$")
    assert extra.width == 1 + 6 + 7
    assert extra.drop_nulls()["wave"].to_list() == [asking] * 20
    assert extra.null_count().row(0)[1:] == (20 * (count - 1),) * 13


def test_no_box_leaves_0_to_100(panel):
    boxes = panel.select(pl.col(pl.Int16)).unpivot()["value"]
    assert (boxes.min(), boxes.max()) == (0, 100)


def test_election_days():
    days = {"us-president-1988": 8, "us-president-2016": 8, "us-president-2020": 3, "us-president-2028": 7}
    for election, day in (days | {"us-house-2018": 6}).items():
        assert election_day(election) == date(int(election[-4:]), 11, day)


def test_fortnights_give_the_same_waves(panel):
    by_label, by_date = (bbcast.fit(panel, **how)["parameters"] for how in ({}, {"every": "14d"}))
    assert by_label.drop("wave").equals(by_date.drop("wave"))
    assert (by_date["wave"][0], panel["date"].max()) == ("2020-08-11", date(2020, 11, 2))


def test_it_says_that_it_is_made_up():
    result = bbcast.simulate(respondents=5)
    assert result["wave"]["made_up"].all()
    assert "made up" in said(result, "note")
    assert "Made-up" in result.about["title"]


def test_too_many_rows_are_refused():
    with pytest.raises(UsageError, match=r"10,000,002 rows.*10,000,000 or less"):
        bbcast.simulate(respondents=5_000_001, waves=2)


def test_a_table_too_large_to_read_back_is_noted(monkeypatch):
    assert "1 GB" not in said(bbcast.simulate(respondents=10))
    monkeypatch.setattr(waves, "MAX_BYTES", 1000)
    assert "more than bbcast reads" in said(bbcast.simulate(respondents=10), "note")
