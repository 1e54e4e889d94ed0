"""Numbers, dates and labels, against values worked out by hand."""

import polars as pl
import pytest

from bbcast import BbcastError
from bbcast.io.labels import to_ids
from bbcast.io.lookup import open_lookup, read_columns
from bbcast.io.problems import Log
from bbcast.io.text import key, natural


def amounts(path):
    table = open_lookup(path, "--population", ["state", "adults"], Log())
    return read_columns(table, {"state": 0}, {"adults": 1}).numbers["adults"].tolist()


@pytest.mark.parametrize(
    ("separator", "cells", "numbers"),
    [
        (",", ['"1,234,567"', '"533,066"', "950"], [1234567, 533066, 950]),
        (",", ['"533,066"', "950"], [533066, 950]),
        (",", ['"0,827"', '"1,234"'], [0.827, 1.234]),
        (",", ["1.234", '"1,234.5"'], [1.234, 1234.5]),
        (",", ["12.345", "15"], [12.345, 15]),
        (",", ["12.5", "14.125", '"0,5"'], [12.5, 14.125, 0.5]),
        (",", ["1.234.567", "533.066"], [1234567, 533066]),
        (";", ["1.234.567", "533.066", "1.234,5"], [1234567, 533066, 1234.5]),
        (";", ["45,123", "0,5"], [45.123, 0.5]),
        (";", ["45.123", "0.5"], [45.123, 0.5]),
        (";", ["1 234 567", "533\u00a0066", "1'234"], [1234567, 533066, 1234]),
        ("\t", ["45.123", "\u22123", "１２", "1e1"], [45.123, -3, 12, 10]),
    ],
)
def test_thousands_and_decimals_as_the_file_shows_them(separator, cells, numbers, save):
    assert amounts(save(f"state{separator}adults\n" + "".join(f"a{separator}{cell}\n" for cell in cells))) == numbers


@pytest.mark.parametrize(("cell", "separator"), [("533.066", ";"), ("533,066", ";"), ("12.400", ","), ("12.400", "\t")])
def test_an_amount_that_reads_two_ways_is_refused(cell, separator, save):
    with pytest.raises(BbcastError, match=r"line 3, column adults: .* could be thousands or a decimal"):
        amounts(save(f"state;adults\na;950\nb;{cell}\n".replace(";", separator)))


@pytest.mark.parametrize(
    ("first", "second"), [("6.0", "6"), ("06", "6"), (" ＣＡ", "ca"), ("Ab\u00a0", "aB"), ("e\u0301", "é")]
)
def test_labels_and_ids_match_alike(first, second):
    assert key(first) == key(second)
    ids = to_ids(pl.Series([first, second, "other"]))
    assert ids[0] == ids[1] != ids[2]


def test_long_ids_and_ids_that_look_like_exponents_stay_apart():
    cells = [
        "9007199254740993",
        "9007199254740992",
        "1e5",
        "100000",
        "123456789012345678901234",
        "123456789012345678901235",
    ]
    assert len(set(to_ids(pl.Series(cells)))) == len({key(cell) for cell in cells}) == 6


def test_labels_sort_by_their_numbers():
    assert sorted(["wave10", "Wave2", "wave1", "10", "9"], key=natural) == ["9", "10", "wave1", "Wave2", "wave10"]


def test_a_point_beside_a_lone_decimal_comma_is_refused_among_commas(save):
    with pytest.raises(BbcastError, match="could be thousands or a decimal"):
        amounts(save('state,adults\na,1.234\nb,"0,5"\n'))
