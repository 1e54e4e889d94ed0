import tomllib
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bbcast
from tests.helpers import row, said

EXPORT = """caseid,inputstate,Q12_1,Q12_2,plan,likely,vote,friends,own_home
1,6,55,40,Already voted,,Harris,Mostly Harris,1
2,06,50,40,Will vote,5,Trump,Evenly split,0
3,6,-9,-9,Will vote,10,Stein,Mostly Trump,1
4,6,45,40,Refused,-9,Not sure,Refused,1
"""
BOOK = """
missing = ["-9", "Refused"]
ignore = ["own_home"]
options = ["dem", "rep", "green", "other"]

id = "caseid"
state = { from = "inputstate", codes = "fips" }
winner_dem = "Q12_1"
winner_rep = "Q12_2"
winner_other = { rest = true }
own_turnout = [{ from = "plan", values = { "Already voted" = 100 } }, { from = "likely", scale = 10 }]
own = { from = "vote", values = { Harris = "dem", Trump = "rep", Stein = "green" }, missing = ["Not sure"] }

[social]
from = "friends"
values."Mostly Harris" = { dem = 80, rep = 20 }
values."Evenly split" = { dem = 50, rep = 50 }
values."Mostly Trump" = { dem = 20, rep = 80 }
"""


@pytest.fixture
def forecast(save):
    return lambda export=EXPORT, book=BOOK, **options: bbcast.forecast(
        save(export), map=save(book, "book.toml"), draws=0, **options
    )


def test_every_feature_against_a_hand_calculation(forecast):
    states = forecast(strict=True)["states"]
    shares = states.select("n", "share_dem", "share_rep", "share_green", "share_other").rows()
    assert states["state"][0] == "CA"
    assert shares[:3] == [pytest.approx(each) for each in [(3, 40, 20, 40, 0), (3, 50, 50, 0, 0), (3, 50, 40, 0, 10)]]


def test_a_cell_that_values_does_not_list_is_invalid(forecast):
    result = forecast(EXPORT + "5,6,55,40,,9,Harris,,\n6,6,55,40,,9,Harris,,\n7,6,55,40,,9,Oliver,,\n")
    assert row(result["states"], method="own")["n"] == 5
    assert said(result, "warning").endswith("line 8, column vote ('Oliver').")


def test_a_lone_box_and_the_rest(forecast):
    result = forecast("yes\n0\n5\n\n10\n", 'own_yes = "yes"\nown_no = { rest = true }', margin="yes,no")
    assert result["states"].select("n", "margin").row(0) == (3, pytest.approx(-90))


def test_a_source_column_does_not_also_keep_its_own_meaning(forecast):
    states = forecast("own_kamala,own_rep\n60,40\n", 'own_dem = "own_kamala"')["states"]
    assert (states["margin"][0], "share_kamala" in states.columns) == (20, False)


def test_a_codebook_saved_on_windows(save):
    book = save('own_dem = "Frågan"\r\n'.encode("utf-16"), "book.toml")
    assert bbcast.forecast(save("Frågan,own_rep\n60,40\n"), map=book)["states"]["margin"][0] == 20


@pytest.mark.parametrize(
    ("book", "message"),
    [
        ('wieght = "w"', "key wieght: this is none of bbcast's columns"),
        ('weight = "w"', "key weight: there is no column 'w'"),
        ("weight = 3", "key weight: 3 is no column name"),
        ("weight = w", "not valid TOML.*line 1"),
        ('own = "vote"', "key own: a whole question needs values"),
        ('own = { form = "vote" }', "key own: 'form' has no meaning"),
        (
            'own = { from = "vote", values = { Harris = { dem = 0.6, rep = 0.4 } } }',
            "key own.values.Harris: .*add up to 1",
        ),
        ('own_turnout = { from = "plan", values = { Yes = 120 } }', "key own_turnout.values.Yes"),
        ('own_turnout = { from = "likely", scale = 0 }', "key own_turnout: scale"),
        ('state = { from = "inputstate", codes = "iso" }', "key state: the only codes"),
        ('own_turnout = { from = "plan", values = { "N/A" = 0 } }', "key own_turnout: 'N/A' is read as a blank"),
        ("weight = { rest = true }", "key weight: rest is for one box"),
        ("own_dem = { rest = true }\nown_rep = { rest = true }", "key own_dem: only one box"),
        ("own_other = { rest = true }", "key own_other: .*no other box"),
        ('keep = "plan"', "key keep: 'plan' is no condition"),
        ('date = { from = "plan", format = "%Q" }', "key date: the date format"),
        ('own_dem = "Q12_1"\nown_democrat = "Q12_2"', "key own_democrat: own_dem is given twice"),
    ],
)
def test_an_error_names_its_key(forecast, book, message):
    with pytest.raises(bbcast.BbcastError, match=message):
        forecast(EXPORT.replace("own_home", "home"), book)


def test_a_blank_can_be_given_a_value(forecast):
    states = forecast(
        "own_dem,own_rep,lv\n100,0,Certain\n0,100,N/A\n",
        'own_turnout = { from = "lv", values = { Certain = 100, "" = 25 } }',
    )["states"]
    assert states["share_dem"][0] == pytest.approx(80)


def test_a_dict_is_read_as_the_same_toml(forecast, save):
    as_dict = bbcast.forecast(save(EXPORT), map=tomllib.loads(BOOK), draws=0)
    assert as_dict["states"].equals(forecast()["states"])


WORDS = st.sampled_from(
    [
        "id",
        "state",
        "date",
        "weight",
        "own",
        "own_dem",
        "own_turnout",
        "winner_other",
        "past_vote",
        "keep",
        "missing",
        "ignore",
        "options",
        "from",
        "values",
        "scale",
        "codes",
        "format",
        "rest",
        "fips",
        "vote",
        "plan",
        "likely",
        "caseid",
        "Q12_1",
        "Harris",
        "dem",
        "rep",
        "undecided",
        "%Y",
        "plan=Refused",
        "",
        "column 3",
        "column 0",
    ]
)
VALUES = st.recursive(
    WORDS | st.integers(-9, 200) | st.floats() | st.booleans() | st.dates() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
ENTRIES = st.builds(lambda source, more: {"from": source} | more, WORDS, st.dictionaries(WORDS, VALUES, max_size=2))


@settings(max_examples=150)
@given(st.dictionaries(WORDS, VALUES | ENTRIES, max_size=2))
def test_any_change_to_a_codebook_gives_shares_or_a_clean_error(tmp_path, changes):
    (path := tmp_path / "wave.csv").write_text(EXPORT)
    with suppress(bbcast.BbcastError):
        shares = bbcast.forecast(path, map=tomllib.loads(BOOK) | changes, draws=0)["shares"]
        totals = shares.group_by("wave", "state", "method").agg(pl.sum("share"))["share"]
        assert totals.to_list() == pytest.approx([100] * len(totals))


@given(st.integers(0, len(BOOK)), st.integers(0, 9), st.binary(max_size=3))
def test_a_damaged_codebook_gives_a_forecast_or_a_clean_error(tmp_path, place, lost, found):
    (path := tmp_path / "wave.csv").write_text(EXPORT)
    (book := tmp_path / "book.toml").write_bytes(BOOK.encode()[:place] + found + BOOK.encode()[place + lost :])
    with suppress(bbcast.BbcastError):
        assert bbcast.forecast(path, map=book, draws=0)["states"]["n"].min() > 0
