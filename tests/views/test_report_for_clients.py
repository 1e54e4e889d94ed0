"""What a client reads in a report: its topline, its method statement, and words and colours that fit the poll."""

import re
from itertools import combinations

import polars as pl
import pytest

import bbcast
from bbcast.errors import BbcastError
from bbcast.survey.poll import Poll
from bbcast.views.report.palette import option_colours
from tests.browser.reports import one_choice, swedish, yes_or_no
from tests.helpers import STATES, random_wave, row, said
from tests.views.page import Page, report


def texas():
    """40 for Biden, 30 for Trump, 20 undecided and 10 blank. Women weigh 3 and men 1."""
    votes = ["Biden"] * 40 + ["Trump"] * 30 + ["Not sure"] * 20 + [None] * 10
    sexes = ["Woman"] * 20 + ["Man"] * 80
    weights = [3] * 20 + [1] * 80
    return pl.DataFrame({"vote": votes, "gender": sexes, "weight": weights, "state": "TX", "date": "2020-10-05"})


CODEBOOK = {
    "own": {"from": "vote", "values": {"Biden": "dem", "Trump": "rep", "Not sure": "undecided"}},
    "poll": {"title": "Texas <b>now</b>", "sponsor": "A & B", "mode": "Web", "names": {"dem": "Biden"}},
}


@pytest.fixture(scope="module")
def state_poll(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "rp_tx.csv"
    texas().write_csv(file)
    return report(file, map=CODEBOOK)


def test_the_topline_has_the_undecided_and_counts_the_blanks(state_poll):
    # The weights add up to 80 for Biden, 30 for Trump and 20 undecided. Kish's size is 130² / 250.
    assert ["Total", "61.5", "23.1", "15.4", "+38.5", "90", "68", "±11.9"] in state_poll.rows
    assert ["Man", "28.6", "42.9", "28.6", "-14.3", "70", "70", "±11.7"] in state_poll.rows
    assert "Woman*" in state_poll.text_of("td")
    assert "10 blanks left out" in state_poll.text


def test_every_row_is_accounted_for(state_poll):
    assert "leaves out 30 of the 100 interviews" in state_poll.text
    account = re.search(r"100 read and 70 used\. (.*?)\.", state_poll.text)[1]
    assert {"10", "20"} <= set(re.findall(r"\d+", account))


def test_the_method_statement_gives_what_is_known_and_admits_the_rest(state_poll):
    terms = state_poll.terms
    assert (terms["Sponsor"], terms["Mode"], terms["Dates"]) == ("A & B", "Web", "5 October 2020.")
    assert terms["Population"] == terms["Conducted by"] == "Not stated."
    assert "design effect of 1.33 they count as 68. The 95% margin of error is 11.9 points" in terms["Sample size"]


def test_the_codebook_names_the_page_and_a_lone_file_names_no_wave(state_poll):
    assert state_poll.text_of("title") == ["Texas <b>now</b>"]
    assert "Biden leads Rep" in state_poll.text_of("h1")[0]
    assert state_poll.text.count("rp_tx") == 1  # in the footer


def test_the_topline_is_that_of_the_command_and_changes_no_forecast():
    wave = one_choice({"dem": 45, "rep": 40, "undecided": 15}).with_columns(state=pl.Series(["TX", "OH", "GA"] * 400))
    wave[0, "state"] = None
    result = bbcast.report(wave, draws=0)
    assert result["topline-topline"].equals(bbcast.topline(wave, by="age,sex")["topline"])
    assert result["forecast-states"].equals(bbcast.forecast(wave, draws=0)["states"])


def test_named_columns_replace_the_demographics():
    wave = texas().with_columns(area=pl.Series(["Town", "Country"] * 50), tax=pl.Series(["Raise", "Cut"] * 50))
    page = report(wave, map=CODEBOOK, by="area", question="tax")
    assert set(page.result["topline-topline"]["variable"]) == {"all", "area"}
    assert "tax" in page.text_of("h3")


@pytest.mark.parametrize("column", ["missing", "comment"])
def test_a_column_that_cannot_be_read_costs_only_itself(column):
    wave = one_choice({"dem": 1, "rep": 1}).with_columns(comment=pl.format("private {}", pl.int_range(pl.len())))
    page = report(wave, by=f"{column},sex", question=column)
    assert column in said(page.result, "warning")
    assert "Female" in page.text_of("td")
    assert "private" not in page.html
    with pytest.raises(BbcastError, match=column):
        report(wave, by=column, strict=True)


def test_a_codebook_that_misreads_a_demographic_costs_only_that():
    codebook = CODEBOOK | {"sex": {"from": "gender", "values": {"F": "female"}}, "race": "not there"}
    page = report(texas(), map=codebook)
    assert page.result["forecast-states"]["n"].to_list() == [70]
    assert "Total" in page.text_of("td")


def test_a_group_of_a_few_people_is_not_shown():
    wave = texas()
    wave[0, "gender"] = "my own words"
    page = report(wave, map=CODEBOOK)
    assert "own words" not in page.html
    assert "Not shown: 1 group of under 10 respondents." in page.text


def test_advice_and_quoted_cells_stay_in_the_terminal():
    waves = [one_choice({"dem": 1, "rep": 1}, seed) for seed in (0, 1)]
    page = report(waves, where="sex=Female,Other", every="3d", start="2026-08-02")
    assert "'Male'" in said(page.result)
    assert "give end=" in said(page.result)
    assert "rows left out: the last window" in page.text
    assert "Male" not in page.text


def test_a_swedish_page_has_seats_and_nothing_american(tmp_path):
    page = Page(swedish(tmp_path / "page.html"))
    seats = row(page.result["national-seats"], option="sd")
    assert ["Sverigedemokraterna", *(str(seats[name]) for name in ("seats", "low", "high"))] in [
        cells[:4] for cells in page.rows
    ]
    assert "govern" in page.text_of("h1")[0]
    assert "KD" in page.text_of("text")
    assert not re.search(r"\bUS\b|presiden|college|\bstates?\b|\bkd\b", page.text)


def test_a_yes_or_no_page_has_no_election(tmp_path):
    page = Page(yes_or_no(tmp_path / "page.html"))
    assert not re.search(r"\bUS\b|presiden|\bvote|election|held today", page.text)


def test_the_page_says_when_the_vote_and_the_college_differ():
    """Dem takes 95% in the three largest states, and 45% elsewhere."""
    dem = [95 if state in ("CA", "TX", "NY") else 45 for state in STATES]
    wave = pl.DataFrame({"state": STATES * 20, "own_dem": dem * 20}).with_columns(own_rep=100 - pl.col("own_dem"))
    page = report(wave, election="us-president-2028", method="own")
    assert "Dem is ahead in the national vote, and Rep is likelier to win" in page.text
    assert "Rep leads in 47 states and DC, Dem in 3" in page.text


def with_hidden_voters(wave):
    return wave.with_columns(embarrassed_dem=10, embarrassed_rep=30)


def test_hidden_voters_are_dated_by_the_wave_that_asked():
    page = report({"May": with_hidden_voters(random_wave(1)), "June": random_wave(1)}, draws=0)
    assert "as respondents in May judge them" in page.text


def test_separate_polls_share_no_section_and_no_answers():
    polls = {"Ohio": with_hidden_voters(random_wave(1, states=["OH"])), "Texas": random_wave(2, 500, states=["TX"])}
    page = report(polls)
    headings = page.text_of("h2")
    assert {"What people said: Ohio", "What people said: Texas", "The questions: Texas"} <= set(headings)
    assert [heading for heading in headings if "Hidden" in heading] == ["Hidden voters: Ohio"]
    assert "Texas: 500 respondents" in page.terms["Sample size"]
    assert "Ohio. Rows: 600 read" in page.text
    assert not re.search("trend|last move|latest", page.text)


@pytest.mark.parametrize("count", [3, 8, 30])
def test_no_party_has_the_colour_of_another_or_of_a_bloc(count):
    parties = [f"p{number}" for number in range(count)]
    colours = option_colours(parties, ["p0+p1", "p2"], Poll())
    assert all(colours[one] != colours[other] for one, other in combinations(colours, 2))


def test_a_bloc_takes_its_first_partys_colour_unless_an_opponent_has_it_too():
    given = {"s": "#ee0000", "m": "#0000ee", "v": "#0000ee"}
    poll = Poll(colours={frozenset([party]): colour for party, colour in given.items()})
    colours = option_colours(["s", "v", "m", "kd"], ["s+v", "m+kd"], poll)
    assert colours["s+v"] == "#ee0000"
    assert colours["m+kd"] not in given.values()


def test_dc_is_never_counted_as_a_state():
    page = report(with_hidden_voters(random_wave()), election="us-president-2020", draws=0)
    assert "Over 50 states and DC" in page.text
    assert "51 states" not in page.text


def test_a_college_of_many_parties_needs_no_margin():
    votes = pl.DataFrame({"state": ["north", "south", "east"], "votes": [5, 6, 7]})
    page = report(random_wave(states=votes["state"].to_list(), options="pqrs"), electoral_votes=votes)
    assert "The tipping point" in page.text_of("h3")


def test_a_state_poll_after_a_national_one_leads_with_its_state():
    page = report({"May": random_wave(), "June": random_wave(1, states=["TX"])})
    assert page.text_of("h1")[0].startswith("If held today in Texas")
    assert [cells[0] for cells in page.rows].count("May") == 3  # in the trend, the questions' weights and the waves


def test_a_question_that_the_latest_wave_lacks_gets_a_warning():
    waves = [one_choice({"dem": 1, "rep": 1}), one_choice({"dem": 1, "rep": 1}, seed=1).drop("sex")]
    assert "without sex, which only earlier waves have" in said(report(waves, question="sex").result, "warning")


def test_neither_side_has_the_most_in_a_tie():
    page = report(pl.DataFrame({"own_yes": [100, 0] * 50, "own_no": [0, 100] * 50}), draws=0)
    assert "has the most" not in page.text
    assert page.text.count("are level, at 50.0%.") == 2


def test_rows_of_weight_0_are_left_out_and_said_to_be():
    wave = random_wave(n=600).with_columns(pl.col("weight") * (pl.col("id") > 100))
    text = report(wave, election="us-president-2020", draws=0).text
    assert "600 read and 500 used. Left out: a weight of 0 or none, so in no weighted figure (100)." in text
    assert "600 respondents" not in text


def test_a_region_without_a_baseline_is_named_as_forecast_another_way():
    wave = random_wave(states=["north", "south", "east"]).drop("^(social|winner)_.*$")
    baseline = pl.DataFrame({"state": ["north", "south"], "dem": 500, "rep": 450, "other": 50})
    with pytest.warns(bbcast.DataWarning, match="having no baseline: east"):
        page = report(wave, baseline=baseline, draws=0)
    assert "By the anchored forecast. Another method is the best at hand in east (own-intention)." in page.text
