import polars as pl
import pytest

import bbcast
from bbcast.elections.regions import us_state
from tests.helpers import said


def wave(*states):
    return pl.DataFrame({"state": states, "own_dem": 60, "own_rep": 40})


def regions(frame, **options):
    return bbcast.forecast(frame, draws=0, method="own", **options)["states"].select("state", "n").rows()


@pytest.mark.parametrize(
    ("label", "state"),
    [
        *[(label, "CA") for label in ("CA", " california", "5 California (CA)", "06. CALIFORNIA")],
        *[(label, "DC") for label in ("Washington, D.C.", "D.C.", "District of Columbia", "washington dc")],
        ("Washington", "WA"),
        ("West\u00a0Virginia", "WV"),
        *[(label, None) for label in ("Calif", "Californa", "California (TX)", "PR", "6", "")],
    ],
)
def test_us_states_match_exactly(label, state):
    assert us_state(label) == state


def test_rows_outside_the_states_are_left_out_with_a_warning():
    result = bbcast.forecast(wave(*["Texas"] * 7, "CA", "PR", None), draws=0)
    assert result["states"].select("state", "n").rows() == [("CA", 1), ("TX", 7)]
    assert "not a US state" in said(result, "warning")
    assert "region is blank" in said(result, "warning")


def test_other_regions_print_in_their_commonest_spelling():
    assert regions(wave("skåne", "Skåne", "Skåne ", "WA", "10", "9.0")) == [
        ("9", 1),
        ("10", 1),
        ("Skåne", 3),
        ("WA", 1),
    ]


def test_a_population_file_means_the_labels_are_its_own():
    population = pl.DataFrame({"state": ["Georgia", "Armenia"], "adults": [3e6, 2e6]})
    assert regions(wave("Georgia"), population=population) == [("Georgia", 1)]


def test_bare_state_numbers_are_refused_until_a_codebook_names_them(save):
    with pytest.raises(bbcast.BbcastError, match=r"line 2, column state: '6' is a bare number.*fips"):
        regions(wave(6, 48), election="us-president-2020")
    book = save('state = { from = "state", codes = "fips" }', "book.toml")
    assert regions(wave("06", "48.0"), map=book) == [("CA", 1), ("TX", 1)]


def test_a_row_with_no_valid_answer_makes_no_region_and_carries_no_weight(save):
    text = "state,weight,own_dem,own_rep\nEveryone,1000,4000,4000\n" + "A,1,100,0\n" * 3 + "B,1,0,100\n"
    assert regions(save(text)) == [("A", 3), ("B", 1)]
    assert bbcast.national(save(text))["national"]["share_dem"][0] == 75


def test_over_a_fifth_outside_the_states_is_an_error():
    with pytest.raises(bbcast.BbcastError, match=r"'Ontario'.*1 of the 3 states"):
        regions(wave("CA", "TX", "Ontario"))


def test_over_5000_regions_are_refused():
    with pytest.raises(bbcast.BbcastError, match="over 5,000 regions"):
        regions(wave(*(f"r{i}" for i in range(5001))))


def test_one_file_without_states_among_others_is_refused():
    with pytest.raises(bbcast.BbcastError, match="no state column"):
        regions([wave("CA"), wave("CA").drop("state")])
