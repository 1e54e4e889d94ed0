"""Answers carried between waves give what a join on id and state gives."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bbcast
from tests.commands.hidden import SETTINGS, hidden_wave
from tests.helpers import said

RARE = "^(embarrassed_.*|harassed_.*|obstruct_.*|circle_.*|age|education)$"
COMMANDS = pytest.mark.parametrize("command", [bbcast.hidden_voters, bbcast.representativeness])
ASKED = hidden_wave()


def returning(moved=0.1):
    """The panel with new answers but the same votes, in another order. Some have moved, are new, or have no id."""
    place = pl.int_range(pl.len())
    return (
        hidden_wave(1)
        .drop(RARE)
        .with_columns(
            *ASKED.select("^own_.*$"),
            state=pl.when(place < moved * pl.len()).then(ASKED["state"].shift(-1)).otherwise(ASKED["state"]),
            id=pl.when(place < 600).then("id").when(place < 680).then(pl.col("id") + 1000),
        )
        .reverse()
    )


def joined(wave, lender):
    return wave.join(lender.select("id", "state", RARE), on=["id", "state"], how="left", maintain_order="left")


def assert_same_wave(found, expected, label):
    for name, table in expected.items():
        assert table.height
        assert_frame_equal(found[name].filter(wave=label), table)


@COMMANDS
def test_a_wave_takes_the_answers_of_the_last_that_asked(command):
    older, later = (hidden_wave(seed).with_columns(state=ASKED["state"]) for seed in (2, 3))
    found = command({"1": older, "2": ASKED, "3": returning(), "4": later}, **SETTINGS)
    assert_same_wave(found, command({"3": joined(returning(), ASKED)}, **SETTINGS), "3")


@COMMANDS
def test_a_wave_before_any_that_asked_takes_the_first_ones_answers(command):
    found = command({"1": returning(), "2": ASKED}, **SETTINGS)
    assert_same_wave(found, command({"1": joined(returning(), ASKED)}, **SETTINGS), "1")


@COMMANDS
def test_ids_that_are_not_the_same_people_are_refused(command):
    with pytest.raises(bbcast.BbcastError, match="not the same people"):
        command({"1": ASKED, "2": returning(moved=0.21)}, **SETTINGS)


@COMMANDS
def test_strangers_numbered_alike_are_refused_though_their_regions_agree(command):
    strangers = hidden_wave(1).drop(RARE).with_columns(state=ASKED["state"])
    with pytest.raises(bbcast.BbcastError, match="no more alike than strangers"):
        command({"1": ASKED, "2": strangers}, **SETTINGS)


@COMMANDS
def test_a_wave_without_ids_borrows_nothing_and_says_so(command):
    found = command({"1": ASKED, "2": returning().drop("id")}, **SETTINGS)
    assert {wave for table in found.values() for wave in table["wave"]} == {"1"}
    assert "No rows for wave 2" in said(found, "note")
