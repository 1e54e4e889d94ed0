"""What must hold of any forecast, and the states that have least to go on."""

from functools import partial

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import bbcast
from tests.helpers import OPTIONS, QUESTIONS, row
from tests.stats.waves import shares_of, small_wave, wave_of

# Coarse answers, so that ties, constant columns and collinear states come up often.
ANSWERS = st.sampled_from([(100, 0, 0), (0, 100, 0), (50, 50, 0), (70, 20, 10), (5, 80, 15), (None,) * 3])
WINNERS = st.sampled_from([(55, 45, 0), (40, 50, 10), (90, 5, 5), (None,) * 3])
TURNOUTS = st.sampled_from([0, 50, 100, None])
PEOPLE = st.tuples(st.sampled_from("aaab"), st.sampled_from([0, 0.5, 1, 4]), ANSWERS, ANSWERS, WINNERS, TURNOUTS)
COLUMNS = ["state", "weight", *(f"{question}_{option}" for question in QUESTIONS for option in OPTIONS), "own_turnout"]


@st.composite
def waves(draw):
    people = [("a", 1, (60, 40, 0), (45, 45, 10), (50, 45, 5), 80), *draw(st.lists(PEOPLE, max_size=40))]
    rows = [(state, float(weight), *x, *s, *y, turnout) for state, weight, x, s, y, turnout in people]
    return pl.DataFrame(rows, schema=COLUMNS, orient="row")


@given(waves())
def test_shares_and_their_draws_sum_to_100(wave):
    for table in ("states", "draws"):
        shares = bbcast.forecast(wave, draws=20, table=table)[table].select("^share_(dem|rep|other)$").to_numpy()
        assert shares.min() >= 0
        assert np.abs(shares.sum(1) - 100).max() < 1e-9


@settings(max_examples=settings().max_examples // 2)
@given(waves(), st.integers(0, 99), st.permutations(COLUMNS))
def test_row_and_column_order_change_nothing(wave, seed, columns):
    shuffled = wave[np.random.default_rng(seed).permutation(wave.height)].select(columns)
    for command, table in ((partial(bbcast.forecast, draws=0), "states"), (bbcast.fit, "parameters")):
        assert_frame_equal(*(command(each, table=table)[table] for each in (wave, shuffled)), abs_tol=1e-7)


def test_a_single_question_is_the_mean_by_weight_and_turnout():
    wave = wave_of([[1, 0], [0, 1], [0.5, 0.5]], weight=[2, 1, 4], own_turnout=[100, 50, 25])
    assert row(bbcast.national(wave)["national"], method="own")["share_dem"] == pytest.approx(100 * 2.5 / 3.5)


def test_own_and_social_without_winner_mix_13_to_59():
    table = bbcast.national(wave_of([[1, 0]], [[0, 1]]))["national"]
    assert row(table, recommended=True)["share_dem"] == pytest.approx(100 * 13 / 72)


def test_a_state_of_one_person_gets_their_winner_answer_and_a_wide_interval():
    """With n = 1, k = 1 whatever the fit."""
    alone = wave_of([[1, 0, 0]], [[0.7, 0.3, 0]], [[0.4, 0.5, 0.1]], state="isle")
    wave = pl.concat([small_wave(weights=False), alone], how="diagonal")
    table = bbcast.forecast(wave, shared_error=0, state_error=0)["states"]
    assert shares_of(table, "bootstrap")["isle"] == pytest.approx([0.4, 0.5, 0.1])
    isle = row(table, state="isle", method="winner")
    one_person = (wave["winner_dem"] - wave["winner_rep"]).std()
    assert isle["margin_high"] - isle["margin_low"] == pytest.approx(2 * 1.2816 * one_person, rel=0.12)


@pytest.mark.parametrize(
    ("columns", "value", "left"),
    [
        (["social_dem", "social_rep", "social_other"], None, ["own", "winner"]),
        (["own_turnout"], 0, ["social", "winner"]),
        (["own_turnout", "social_turnout"], 0, ["winner"]),
        (["weight"], 0, []),
    ],
)
def test_a_state_that_lacks_a_questions_forecast_has_no_mix(columns, value, left):
    wave = small_wave().with_columns(
        pl.when(pl.col("state") == "west").then(value).otherwise(name).alias(name) for name in columns
    )
    table = bbcast.forecast(wave, draws=50)["states"]
    assert table.filter(state="west")["method"].to_list() == left
    assert table.filter(state="north")["method"].to_list() == [*QUESTIONS, "bootstrap"]
    assert table["margin_low"].null_count() == 0


def test_a_wave_whose_turnouts_are_all_0_is_refused():
    with pytest.raises(bbcast.BbcastError, match="every turnout"):
        bbcast.national(wave_of([[1, 0], [0, 1]], own_turnout=0))


def test_a_national_forecast_needs_80_percent_of_the_population():
    wave = wave_of([[1, 0], [0, 1]], state=["a", "b"])
    enough, short = (pl.DataFrame({"state": ["a", "b", "c"], "adults": [60, 20, rest]}) for rest in (20, 21))
    found = row(bbcast.national(wave, population=enough)["national"], method="own")
    assert (found["share_dem"], found["population_covered"]) == pytest.approx((75, 0.8))
    with pytest.raises(bbcast.BbcastError, match=r"79%.*bbcast.forecast"):
        bbcast.national(wave, population=short)
