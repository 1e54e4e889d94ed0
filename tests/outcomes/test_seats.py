from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbcast
from bbcast.errors import BbcastError, DataWarning
from bbcast.stats.apportion import apportion
from tests.helpers import random_wave, row

SWEDEN_2022 = {
    "S": (1_964_474, 107),
    "SD": (1_330_325, 73),
    "M": (1_237_428, 68),
    "V": (437_050, 24),
    "C": (434_945, 24),
    "KD": (345_712, 19),
    "MP": (329_242, 18),
    "L": (298_542, 16),
    "other": (100_252, 0),
}
SWEDISH_VOTES = {party: votes for party, (votes, _) in SWEDEN_2022.items()}
RULES = ["sainte-lague", "dhondt"]
PARTIES = ("a", "b", "c", "d", "other")


def one_seat_at_a_time(votes, seats, rule):
    won = [0] * len(votes)
    for _ in range(seats):
        divisors = [2 * count + 1 if rule == "sainte-lague" else count + 1 for count in won]
        winner = max(range(len(votes)), key=lambda i: (Fraction(votes[i]) / divisors[i], votes[i], -i))
        won[winner] += 1
    return won


def poll_of(votes, people=40):
    """Everyone gives the same shares, so the point forecast is exactly these votes."""
    total = sum(votes.values())
    return pl.DataFrame({f"own_{party}": [100 * count / total] * people for party, count in votes.items()})


def seats_of(votes, **options):
    return dict(bbcast.national(poll_of(votes), draws=0, **options)["seats"]["option", "seats"].rows())


def test_swedens_riksdag_of_2022():
    expected = [(party.lower(), seats) for party, (_, seats) in SWEDEN_2022.items()]
    assert list(seats_of(SWEDISH_VOTES, seats=349, threshold=4).items()) == expected


@given(
    st.lists(st.integers(0, 12) | st.integers(0, 10**6), min_size=1, max_size=10).filter(any),
    st.integers(0, 120),
    st.sampled_from(RULES),
)
def test_each_rule_equals_giving_out_one_seat_at_a_time(votes, seats, rule):
    assert apportion(np.array(votes, float)[:, None], seats, rule)[:, 0].tolist() == one_seat_at_a_time(
        votes, seats, rule
    )


@pytest.mark.parametrize("rule", RULES)
def test_many_elections_at_once_with_ties_everywhere(rule):
    rng = np.random.default_rng(0)
    votes, seats = rng.integers(1, 7, (4, 25, 12)), np.arange(12)
    won = apportion(votes / 7, seats.astype(float), rule)
    for draw, region in np.ndindex(25, 12):
        assert won[:, draw, region].tolist() == one_seat_at_a_time(votes[:, draw, region].tolist(), region, rule)


def test_a_tie_goes_to_the_larger_party_and_then_to_the_first():
    assert seats_of({"a": 1, "b": 2}, seats=2, rule="dhondt") == {"b": 2, "a": 0}
    assert seats_of({"a": 1, "b": 1}, seats=3) == {"a": 2, "b": 1}


def test_a_party_exactly_at_the_threshold_is_in_and_other_counts_as_votes_but_wins_nothing():
    votes = {"a": 46, "b": 30, "c": 4, "other": 20}
    assert seats_of(votes, seats=80, threshold=4) == {"a": 46, "b": 30, "c": 4, "other": 0}
    assert seats_of(votes, seats=76, threshold=4.01) == {"a": 46, "b": 30, "c": 0, "other": 0}


@pytest.mark.parametrize("rule", RULES)
def test_seats_by_region_equal_a_hand_count_of_the_draws(rule):
    wave = random_wave(n=90, states=["East", "North", "West"], options=PARTIES, weights=False)
    by_region = {"East": 7, "North": 1, "West": 12}
    same = {"draws": 60, "method": "own", "population": pl.DataFrame({"state": list(by_region), "adults": [1, 1, 1]})}
    seats = pl.DataFrame({"state": list(by_region), "seats": list(by_region.values())})
    table = bbcast.national(wave, seats=seats, rule=rule, threshold=18, coalition="a+b", **same)["seats"]

    counts = []
    for _, draw in bbcast.forecast(wave, table="draws", **same).main.group_by("draw"):
        shares = draw.select(f"share_{party}" for party in PARTIES[:4]).to_numpy()
        votes = shares * (shares.mean(0) >= 18)
        regions = zip(votes, draw["state"], strict=True)
        counts.append(np.sum([one_seat_at_a_time(each, by_region[name], rule) for each, name in regions], axis=0))
    counts = np.array(counts)
    assert (counts.sum(1) == 20).all()
    assert table.head(5)["seats"].sum() == 20
    largest = counts == counts.max(1, keepdims=True)
    for position, party in enumerate(PARTIES[:4]):
        found, won = row(table, option=party), counts[:, position]
        assert [found["low"], found["high"]] == np.sort(won)[[6, -7]].tolist()
        assert found["p_any"] == pytest.approx((won > 0).mean())
        assert found["p_largest"] == pytest.approx((largest[:, position] / largest.sum(1)).mean())
    assert 0 < row(table, option="a+b")["p_majority"] == pytest.approx((counts[:, :2].sum(1) > 10).mean())


def test_the_headline_is_about_who_can_govern():
    def headline(**options):
        return bbcast.national(poll_of(SWEDISH_VOTES), seats=349, threshold=4, draws=0, **options).headline

    assert headline() == (
        "If held today, no party can govern alone: a majority takes 175 seats, and at least 2 parties. "
        "The largest is S, with 107 of 349 seats."
    )
    both = ["s+v+mp+c", "m+kd+l+sd"]
    assert headline(coalition=both) == "If held today, M+KD+L+SD can govern, with 176 of 349 seats."
    assert headline(margin=",".join(both)).endswith("As blocs, S+V+MP+C has 173 seats and M+KD+L+SD 176.")
    assert "The nearest is S+V+MP+C, with 173 of 349 seats." in headline(coalition=both[0])


def test_the_headline_hides_no_majority_and_no_nearer_party():
    def headline(*coalitions):
        return bbcast.national(poll_of(SWEDISH_VOTES), seats=349, draws=0, coalition=list(coalitions)).headline

    assert headline("m+kd+l+sd", "s+m+c", "v+mp") == (
        "If held today, S+M+C can govern, with 199 of 349 seats. There is also a majority for M+KD+L+SD, with 176."
    )
    assert "The nearest is S, with 107 of 349 seats." in headline("v+mp")


def test_a_majority_within_reach_is_not_ruled_out():
    result = bbcast.national(poll_of({"a": 490, "b": 300, "c": 210}, people=4000), seats=301)
    likely = row(result["seats"], option="a")["p_majority"]
    assert 0.3 < likely < 0.5
    assert "no party is forecast to govern alone" in result.headline
    assert result.headline.endswith(f"Its chance of a majority is {likely:.0%}.")


def test_a_what_if_without_regions_is_about_coming_first():
    result = bbcast.national(poll_of({"a": 350, "b": 340, "c": 310}, people=1000), seats=101, given="all=b")
    assert result.headline.startswith("If held today, and given that b comes first, ")
    assert row(result["seats"], option="b")["p_largest"] > 0.8


def test_a_narrow_majority_is_a_toss_up():
    result = bbcast.national(poll_of({"a": 502, "b": 300, "c": 198}, people=4000), seats=301)
    assert result.headline.startswith("If held today, it is a toss-up whether a can govern: it has 151 of 301 seats")


def test_many_parties_are_not_put_through_the_college_unawares():
    wave = random_wave(n=60, states=["East", "West"], options=PARTIES)
    with pytest.warns(DataWarning, match="all of a region's votes to its leader.*seats="):
        bbcast.national(wave, electoral_votes=pl.DataFrame({"state": ["East", "West"], "votes": [5, 8]}), draws=20)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seats": 0}, "whole number from 1"),
        ({"seats": "3.5"}, "whole number from 1"),
        ({"seats": 3.5}, "whole number from 1"),
        ({"threshold": 4}, "needs seats="),
        ({"seats": 9, "rule": "hare"}, "sainte-lague, dhondt"),
        ({"seats": 9, "threshold": 60}, "no party reaches"),
        ({"seats": 9, "coalition": "a+x"}, "'x', which is no option"),
        ({"seats": 9, "coalition": "a+a"}, "two or more different"),
        ({"seats": pl.DataFrame({"state": ["East", "West"], "seats": [2.5, 3]})}, "2.5 is no number of seats"),
        ({"seats": pl.DataFrame({"state": ["Mars"], "seats": [3]})}, "none of its regions"),
        ({"table": "seats"}, "needs seats="),
    ],
)
def test_bad_values_get_one_clear_line(options, message):
    with pytest.raises(BbcastError, match=message) as caught:
        bbcast.national(random_wave(n=60, states=["East", "West"], options=PARTIES), draws=0, **options)
    assert "\n" not in str(caught.value)


def test_the_headline_names_a_coalition_that_is_short_but_likely_to_have_a_majority():
    # Each of three parties just clears the threshold. If any falls under it, a+b has a majority.
    votes = {"a": 290, "b": 200, "c": 387, "d": 41, "e": 41, "f": 41}
    result = bbcast.national(poll_of(votes), seats=101, threshold=4, coalition=["a+c", "a+b"], shared_error=1)
    short = row(result["seats"], option="a+b")
    assert short["seats"] < 51
    assert f"has {short['seats']}, but its chance of a majority is {short['p_majority']:.0%}." in result.headline
