"""What a user's baseline covers, which of its rows are totals, and which year it is of."""

import polars as pl
import pytest

import bbcast
from tests.helpers import OPTIONS, random_wave, row, said
from tests.stats.waves import votes

WAVE = pl.DataFrame({"state": ["N", "S", "E"], "own_a": [70, 30, 50], "own_b": [30, 70, 50]})
VOTES = [("N", 7010, 2990), ("S", 1300, 2700), ("E", 1500, 1500)]
SHARES = [("N", 70, 30), ("S", 30, 70), ("E", 50, 50)]


def table(rows, columns=("a", "b")):
    return pl.DataFrame(rows, ["state", *columns], orient="row")


def us_result(year, shares=False):
    return table([(state, *(each / each.sum() if shares else each)) for state, each in votes(year).items()], OPTIONS)


def anchored_margin(wave, **settings):
    return bbcast.national(wave, method="anchored", draws=0, **settings)["national"]["margin"].item()


@pytest.mark.parametrize(("rows", "covered"), [(VOTES, 23), (SHARES, 33)])
def test_one_region_of_the_baseline_is_not_the_nation(rows, covered):
    south, settings = WAVE.filter(state="S"), {"baseline": table(rows), "draws": 0}
    assert set(bbcast.forecast(south, **settings)["states"]["state"]) == {"S"}
    with pytest.raises(bbcast.BbcastError, match=f"covers {covered}% of the population"):
        bbcast.national(south, **settings)


def test_the_baselines_votes_say_how_much_a_poll_covers():
    result = bbcast.national(WAVE.head(2), baseline=table(VOTES), draws=0)
    assert row(result["national"], method="own")["population_covered"] == pytest.approx(14 / 17)


@pytest.mark.parametrize(
    "totals",
    [
        [("Canada", 9840, 7211)],
        [("Mainland", 8310, 5690)],
        [("Mainland", 8310, 5690), ("Canada", 9840, 7211)],
        [("Coast", 8510, 4490), ("Total", 9810, 7190)],
        [("Country", 9810, 7190), ("Canada", 9810, 7190)],
    ],
)
def test_totals_that_are_slightly_off_and_subtotals_are_no_regions(totals):
    baseline = table(VOTES + totals)
    assert anchored_margin(WAVE, baseline=baseline) == pytest.approx(anchored_margin(WAVE, baseline=table(VOTES)))
    assert set(bbcast.forecast(WAVE, baseline=baseline, draws=0)["states"]["state"]) == {"N", "S", "E"}


def test_a_rounded_population_total_is_no_region():
    population = table([("N", 5.1), ("S", 2.2), ("E", 1.4), ("Sverige", 8.8)], ["adults"])
    assert bbcast.national(WAVE, population=population, draws=0)["national"]["population_covered"].item() == 1


@pytest.mark.parametrize("rows", [[*VOTES, ("Canada", 10300, 7600)], [*SHARES, ("Canada", 58, 42)]])
def test_a_row_that_may_be_the_nation_is_refused_by_name(rows):
    with pytest.raises(bbcast.BbcastError, match=r"'Canada' is not in the poll.*name it Total"):
        bbcast.forecast(WAVE, baseline=table(rows))


def test_a_total_shows_that_a_region_as_large_as_the_rest_is_one():
    baseline = table([*VOTES, ("W", 9810, 7190), ("Total", 19620, 14380)])
    with pytest.raises(bbcast.BbcastError, match="covers 50%"):
        bbcast.national(WAVE, baseline=baseline)


@pytest.mark.parametrize(
    ("wave", "rows", "message"),
    [(WAVE, [("Total", 500, 400)], "no result for any region"), (WAVE.drop("state"), SHARES, "no national figure")],
)
def test_a_baseline_that_can_anchor_nothing_is_refused(wave, rows, message):
    with pytest.raises(bbcast.BbcastError, match=message):
        bbcast.national(wave, baseline=table(rows))


def test_us_states_shares_anchor_a_poll_without_states_and_a_note_says_to_what():
    result = bbcast.national(random_wave().drop("state"), baseline=us_result(2016, shares=True), draws=0)
    assert row(result["national"], method="baseline")["margin"] == pytest.approx(2.1, abs=1.5)
    assert row(result["national"], recommended=True)["method"] == "anchored"
    assert "read as a national poll" in said(result, "note")


def test_a_baseline_of_one_state_keeps_the_presets_expected_swing():
    wave, settings = random_wave(states=["CA"]), {"election": "us-president-1988", "draws": 0}
    swing = bbcast.forecast(wave, baseline=us_result(1984).filter(state="CA"), **settings)["swing"]
    assert row(swing, source="expected")["swing"] == pytest.approx(0.75 * 18.2, abs=0.1)


def test_a_us_baseline_without_an_election_says_how_to_get_the_presidential_defaults():
    assert "us-president-2028" in said(bbcast.forecast(random_wave(), baseline=us_result(2016), draws=0), "note")


def dated(*days):
    return random_wave(n=200).with_columns(date=pl.Series([days[i % len(days)] for i in range(200)]))


@pytest.mark.parametrize("wave", [dated("1988-10-20"), random_wave(n=200)], ids=["by its dates", "by its baseline"])
def test_a_preset_with_another_baseline_lends_its_defaults_to_another_year_and_no_results(wave):
    result = bbcast.national(wave, election="us-president-2020", baseline=us_result(1984), draws=10)
    found = row(result["national"], recommended=True)
    assert found["margin"] == pytest.approx(anchored_margin(wave, election="us-president-1988"))
    assert found["actual_margin"] is None
    assert "polls" not in result["national"]["method"]
    assert result["college"].is_empty()
    assert "another year" in said(result, "note")


def test_a_baseline_of_no_known_year_keeps_the_presets_results_by_dates_or_with_a_warning():
    settings = {
        "election": "us-president-2020",
        "baseline": us_result(2016).with_columns(pl.col("dem") * 2),
        "draws": 0,
    }
    with_dates, without = bbcast.national(dated("2020-10-20"), **settings), bbcast.national(random_wave(), **settings)
    assert with_dates["national"]["actual_margin"][0] == pytest.approx(4.45, abs=0.01)
    assert "no dates" not in said(with_dates)
    assert "no dates" in said(without, "warning")


@pytest.mark.parametrize(
    ("waves", "year", "own_baseline"),
    [
        ({"a": dated(*["2020-10-20"] * 19, "2016-10-01")}, 2016, False),
        ({"a": dated(*["2016-10-20"] * 19, "2020-10-01")}, 2020, False),
        ({"a": dated("2016-10-20"), "b": dated("2020-10-20")}, 2020, False),
        ({"a": dated("2016-10-20"), "b": dated("2020-10-20")}, 2020, True),
        ({"a": dated("2016-10-20"), "b": dated("2020-10-20")}, 2028, True),
    ],
)
def test_every_wave_is_checked_by_its_median_date(waves, year, own_baseline):
    with pytest.raises(bbcast.BbcastError, match="interviews of wave a"):
        bbcast.forecast(waves, election=f"us-president-{year}", baseline=us_result(2016) if own_baseline else None)
