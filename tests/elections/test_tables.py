"""The presets, and the tables that replace their parts."""

import polars as pl
import pytest

import bbcast
from bbcast.elections.presets import PRESETS
from bbcast.settings.election import ELECTIONS
from tests.helpers import STATES, random_wave, row, said

WAVE = pl.DataFrame({"state": ["North", "South"], "own_dem": [60, 30], "own_rep": [40, 70]})
POPULATION = "state,adults\nNorth,300\nsouth,100\n"


@pytest.fixture
def national(save):
    def run(wave=WAVE, **tables):
        files = {name: save(text, f"{name}.csv") for name, text in tables.items()}
        return bbcast.national(wave, draws=0, **files)

    return run


@pytest.mark.parametrize(
    ("election", "published_margin", "methods"),
    [
        ("us-president-2016", 48.18 - 46.08, {"anchored", "polls", "baseline"}),
        ("us-president-2020", 51.31 - 46.86, {"anchored", "polls", "baseline"}),
        ("us-president-2024", 48.33 - 49.80, {"anchored", "polls", "baseline"}),
        ("us-president-2028", None, {"anchored", "baseline"}),
        ("us-house-2018", 53.40 - 44.83, set()),
    ],
)
def test_each_preset_brings_its_tables(election, published_margin, methods):
    assert tuple(PRESETS) == ELECTIONS
    result = bbcast.national(random_wave(), election=election, draws=10)
    assert set(result["national"]["method"]) == {"own", "social", "winner", "bootstrap", *methods}
    assert result["national"]["actual_margin"][0] == pytest.approx(published_margin, abs=0.011)
    assert result["college"].filter(method="own")["votes"].sum() == pytest.approx(538 if "president" in election else 0)


def test_regions_count_by_population(national):
    assert national(population=POPULATION)["national"]["share_dem"][0] == pytest.approx(52.5)


@pytest.mark.parametrize(
    ("results", "margin"),
    [
        ("state,dem,rep\nNorth,700,300\nSouth,1000,2000\n", -15),
        ("state,dem,rep\nNorth,70,30\nSouth,30,70\n", 20),
        ("state,Democrat,Republican,other\nNorth,.35,.15,.5\nSouth,.3,.7,\n", 20),
        ("state,dem,rep\nNorth,70,30\nSouth,30,70\nall,51,49\n", 2),
        (
            'Results\nstate,dem,rep,Total votes\nNorth,700,300,"1,000"\nSouth,1000,2000,3000\nTotal,1700,2300,4000\n',
            -15,
        ),
        ("state,dem,rep\nSouth,1000,2000\n", None),
    ],
)
def test_the_national_result_is_the_popular_vote_or_the_population_mean(national, results, margin):
    assert national(population=POPULATION, results=results)["national"]["actual_margin"][0] == pytest.approx(margin)


def test_results_in_shares_without_a_population_give_no_national_result_and_say_why(national):
    result = national(results="state,dem,rep\nNorth,70,30\nSouth,30,70\n")
    assert result["national"]["actual_margin"][0] is None
    assert "no national figure" in said(result, "note")


def test_a_party_that_was_not_polled_counts_as_other(national):
    wave = pl.DataFrame({"own_dem": [50], "own_rep": [40], "own_other": [10]})
    result = national(
        wave, results="state,year,dem,rep,green votes,other,winner,seats\nall,2020,500,400,70,30,Smith,29\n"
    )
    assert result["national"]["share_error"][0] == pytest.approx(0)
    assert "green" in said(result, "note")


def test_polls_by_wave_keep_their_published_margin(national):
    result = national({"May": WAVE, "June": WAVE}, polls="wave,state,dem,rep\nmay,US,48,44\n,all,45,46\n")
    assert [row(result["national"], wave=wave, method="polls")["margin"] for wave in ("May", "June")] == pytest.approx(
        [4, -1]
    )


def test_a_bloc_may_hold_what_a_poll_average_leaves():
    table = bbcast.national(random_wave(), election="us-president-2020", margin="dem+other,rep", draws=0)["national"]
    assert row(table, method="polls")["margin"] == pytest.approx(100 - 2 * 43.41)


def test_any_part_of_a_preset_can_be_replaced():
    results = pl.DataFrame({"state": STATES, "harris": 600, "trump": 400})
    table = bbcast.national(random_wave(), election="us-president-2024", results=results, draws=0)["national"]
    assert row(table, method="baseline")["actual_margin"] == pytest.approx(20)


def test_a_poll_without_regions_is_scored_against_the_nation():
    table = bbcast.national(random_wave().drop("state"), election="us-president-2020", draws=0)["national"]
    assert row(table, recommended=True)["actual_margin"] == pytest.approx(4.45, abs=0.01)


def test_a_region_without_a_population_is_named(national):
    assert "no population: South" in said(national(population="state,adults\nNorth,300\n"), "warning")


def test_too_little_of_the_population_points_to_forecast(national):
    with pytest.raises(bbcast.BbcastError, match=r"covers 40% .* bbcast.forecast"):
        national(population=POPULATION + "East,600\n")


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        ("population", "state,people\nNorth,1\n", "line 1: there is no column adults"),
        ("population", "state,adults\nNorth,many\n", "line 2, column adults: 'many' is not a number"),
        ("population", "state,adults\nNorth,1\nSouth,-1\n", "line 3, column adults: -1 is out of range"),
        ("population", "state,adults\nNorth,1\nnorth,2\n", "line 3, column state: 'north' is on line 2 too"),
        ("population", "state,adults\nN,1\nS,2\n", "none of its regions is in the poll"),
        ("results", "state,dem,other\nNorth,1,2\n", "no column rep, which the margin needs"),
        ("results", "state,dem,rep\nNorth,5,2\nSouth,NA,2\n", "line 3, column dem: the cell is blank"),
        ("results", "state,a,b\nNorth,1,2\n", "no column names an option"),
        ("results", "state,dem,rep\nNorth,1,2,3\n" + "South,1,2\n" * 9, "line 2: the row has more cells"),
        ("polls", "state,dem,rep\nNorth,700,300\n", "line 2: the shares add up to over 120"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(national, table, text, message):
    with pytest.raises(bbcast.BbcastError, match=message):
        national(**{table: text})


def test_the_margin_of_two_options_or_of_blocs():
    wave = pl.DataFrame({"own_s": [30], "own_v": [15], "own_m": [35], "own_other": [20]})
    assert bbcast.national(wave)["national"]["margin"][0] is None
    assert bbcast.national(wave, margin="S+V, m")["national"]["margin"][0] == pytest.approx(10)
    assert bbcast.national(wave.drop("own_v"))["national"]["margin"][0] == pytest.approx(500 / 85)
    with pytest.raises(bbcast.BbcastError, match="'kd', which is no option"):
        bbcast.national(wave, margin="s,kd")


def test_official_tables_may_name_their_own_columns_and_hold_the_countrys_row(national):
    result = national(
        population="Land,adults\nDeutschland,400\nNorth,300\nSouth,100\nEmpty,0\n",
        results="Land,Dem votes,Rep votes\nNorth,700,300\nSouth,1000,2000\n",
    )
    assert result["national"].select("population_covered", "share_dem", "actual_margin").row(0) == pytest.approx(
        (1, 52.5, -15)
    )


@pytest.mark.parametrize("table", ["results", "baseline", "polls"])
def test_a_misspelt_region_is_reported(national, table):
    result = national(population=POPULATION, **{table: "state,dem,rep\nNorth,60,40\nSuoth,40,60\n"})
    assert "South has no row" in said(result, "warning")
    assert "line 3, column state ('Suoth')" in said(result, "warning")


def test_polls_for_other_waves_are_noted(national):
    assert "no rows for wave1" in said(national(polls="wave,state,dem,rep\n1,all,48,44\n"), "note")


def test_state_names_the_region_of_a_file_without_one():
    wave, election = random_wave(states=["PA"]), {"election": "us-president-2024", "draws": 20}
    assert bbcast.forecast(wave.drop("state"), state="Pennsylvania", **election)["states"].equals(
        bbcast.forecast(wave, **election)["states"]
    )
    assert "read as a national poll" in said(bbcast.forecast(wave.drop("state"), **election), "note")


@pytest.mark.parametrize("name", ["Somme", "Sum", "Mean"])
def test_a_region_named_like_a_total_is_a_region(national, name):
    wave = pl.DataFrame({"state": ["Aisne", "Oise", name], "own_a": [60, 60, 10], "own_b": [40, 40, 90]})
    result = national(wave, population=f"state,adults\nAisne,400\nOise,600\n{name},450\n")
    assert result["national"]["margin"][0] == pytest.approx((20 * 1000 - 80 * 450) / 1450)


@pytest.mark.parametrize("name", ["Total", "Sverige", "Summa", ""])
def test_a_row_that_holds_the_sum_is_the_nation_whatever_its_name(national, name):
    votes = f"state,dem,rep\nNorth,700,300\nSouth,1000,2000\n{name},1700,2300\n"
    table = national(population=f"{POPULATION}{name},400\n", results=votes, baseline=votes)["national"]
    assert row(table, method="own")["share_dem"] == pytest.approx(52.5)
    assert table["population_covered"].drop_nulls().to_list() == [1, 1]
    assert table["actual_margin"][0] == row(table, method="baseline")["margin"] == pytest.approx(-15)


def test_a_poll_averages_total_row_is_the_nation(national):
    table = national(polls="state,dem,rep\nNorth,50,45\nSouth,40,55\nTotal,48,47\n")["national"]
    assert row(table, method="polls")["margin"] == pytest.approx(1)


def test_the_undecided_of_a_side_table_are_no_party(national):
    wave = pl.DataFrame({"own_dem": [50], "own_rep": [40], "own_other": [10]})
    result = national(wave, results="state,dem,rep,other,Don't know\nall,500,400,100,300\n")
    assert result["national"]["share_error"][0] == pytest.approx(0)


@pytest.mark.parametrize(("year", "margin", "college"), [(1988, -7.73, 0), (2000, 0.52, 0), (2012, 3.86, 538)])
def test_early_presets_forecast_and_simulate(year, margin, college):
    election = f"us-president-{year}"
    result = bbcast.national(bbcast.simulate(election=election, respondents=800)["wave"], election=election, draws=10)
    assert row(result["national"], recommended=True)["actual_margin"] == pytest.approx(margin, abs=0.02)
    assert result["college"].filter(method="anchored")["votes"].sum() == pytest.approx(college)


@pytest.mark.parametrize(("day", "message"), [("2020-10-20", "come after"), ("2012-10-20", "come before")])
def test_interviews_about_another_election_are_refused(day, message):
    wave = random_wave(states=["OH"]).with_columns(date=pl.lit(day))
    with pytest.raises(bbcast.BbcastError, match=message):
        bbcast.forecast(wave, election="us-president-2016")
    assert bbcast.forecast(wave, election=f"us-president-{day[:4]}", draws=0)["states"].height


def baseline_shares(**result):
    wave = pl.DataFrame({"own_a": [100, 0, 0], "own_b": [0, 100, 0], "own_other": [0, 0, 100]})
    found = bbcast.national(wave, baseline=pl.DataFrame({"state": "Total", **result}), method="baseline", draws=0)
    return found.main["share_a", "share_b", "share_other"].row(0)


@pytest.mark.parametrize("whole", [100, 1])
def test_what_a_row_of_shares_lacks_is_other(whole):
    assert baseline_shares(a=0.48 * whole, b=0.41 * whole) == pytest.approx((48, 41, 11))
    assert baseline_shares(a=0.45 * whole, b=0.45 * whole, other=0) == pytest.approx((50, 50, 0))


def test_shares_that_may_be_of_the_electorate_are_scaled_up_with_a_warning():
    with pytest.warns(bbcast.DataWarning, match="add up to about 60%"):
        assert baseline_shares(a=36, b=24) == pytest.approx((60, 40, 0))


@pytest.mark.parametrize("column", ["Rejected ballots", "Spoilt", "Majority", "Informal votes"])
def test_spoilt_ballots_and_majorities_are_no_party(column):
    assert baseline_shares(a=500, b=400, other=100, **{column: 90}) == pytest.approx((50, 40, 10))


def test_blank_ballots_and_small_counts_leave_nothing_to_other():
    assert baseline_shares(a=45, b=45, blank=10) == pytest.approx((50, 50, 0))
    assert baseline_shares(a=66, b=44) == pytest.approx((60, 40, 0))
