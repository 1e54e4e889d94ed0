"""The anchored forecast against its formulas, simulated truths and real polls."""

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.elections.presets import bundled
from benchmarks import backtest
from tests.helpers import OPTIONS, QUESTIONS, STATES, random_wave, row, said
from tests.methods.plain_anchored import ELSEWHERE, US, anchored
from tests.stats import plain
from tests.stats.waves import awkward_wave, dirichlet, shares_of, votes, wave_of

REGIONS = [f"region {letter}" for letter in "abcdefghijkl"]
ELECTION = "us-president-2020"
ASKED = [QUESTIONS, ("own", "winner"), ("social", "winner"), ("own", "social"), ("own",), ("winner",)]


def us_traits():
    shares = {}
    for each in bundled("demographics"):
        shares.setdefault(each["state"], {})[each["variable"], each["level"]] = float(each["share"])
    return {state: np.array([shares[state][key] - us for key, us in shares["US"].items()]) for state in STATES}


def table_of(counts, options):
    return pl.DataFrame({"state": list(counts)} | dict(zip(options, np.array(list(counts.values())).T, strict=True)))


def assert_same(result, expected, options=OPTIONS):
    found = shares_of(result["states"], "anchored", options)
    assert found.keys() == expected.shares.keys()
    for state, shares in expected.shares.items():
        assert found[state] == pytest.approx(shares, abs=1e-6), state
    swing = result["swing"]
    assert dict(swing.filter(pl.col("source").is_in(["level", "recall"]))["source", "weight"].rows()) == pytest.approx(
        expected.weights, abs=1e-6
    )
    assert swing.filter(pl.col("source") != "anchored")["weight"].sum() == pytest.approx(1)
    assert row(swing, source="anchored")["swing"] == pytest.approx(100 * np.subtract(*expected.swing[:2]), abs=1e-4)


@pytest.mark.parametrize("questions", ASKED, ids="+".join)
@pytest.mark.parametrize("polled", [STATES[:-2], STATES[:10], ["PA"]], ids=["nation", "ten states", "one state"])
def test_us_forecasts_equal_the_plain_version(questions, polled):
    wave = awkward_wave(1, STATES[:10] if len(polled) == 1 else polled, questions=questions)
    if len(polled) == 1:
        wave = wave.with_columns(state=pl.lit(polled[0]))
    recalled = np.random.default_rng(1).choice([*OPTIONS, "none"], wave.height, p=[0.4, 0.4, 0.04, 0.16])
    wave = wave.with_columns(past_vote=recalled)
    expected = anchored(plain.people(wave, OPTIONS), OPTIONS, votes(2016), US, us_traits())
    assert_same(bbcast.forecast(wave, election=ELECTION, draws=0), expected)
    if expected.nation is not None:
        nation = bbcast.national(wave, election=ELECTION, draws=0)["national"]
        assert shares_of(nation, "anchored")[None] == pytest.approx(expected.nation, abs=1e-6)


@pytest.mark.parametrize("third", [0.05, 0.16, 0.19])
def test_a_small_a_rising_and_a_surging_third_option_equal_the_plain_version(third):
    wave = wave_of(
        dirichlet(np.random.default_rng(2), np.tile([0.5, 0.5 - third, third], (1020, 1)), 3), state=STATES * 20
    )
    expected = anchored(plain.people(wave, OPTIONS), OPTIONS, votes(2012), US, us_traits())
    assert_same(bbcast.forecast(wave, election="us-president-2016", draws=0), expected)


@pytest.mark.parametrize("count", [2, 4, 8])
def test_another_countrys_forecasts_equal_the_plain_version(count):
    """One region has no respondent, and one option is new."""
    options, rng = ("dem", "rep", "green", "lib", "pirate", "reform", "soc", "zeal")[:count], np.random.default_rng(5)
    wave = awkward_wave(5, REGIONS[1:], options)
    before = {region: rng.integers(3000, 9000, count) * (np.array(options) != "green") for region in REGIONS}
    baseline = table_of(before, options).drop("green", strict=False)
    expected = anchored(plain.people(wave, options), options, before, ELSEWHERE, state_error=0.02)
    assert_same(bbcast.forecast(wave, baseline=baseline, state_error=2, draws=0), expected, options)


def test_the_draws_have_the_plain_versions_covariance():
    """On the margin of a two-way race, an error is scaled by 2√(p(1 − p))."""
    options, before = OPTIONS[:2], {state: counts[:2] for state, counts in votes(2016).items()}
    wave = random_wave(3, 900, STATES[:-2], options)
    expected = anchored(plain.people(wave, options), options, before, US, us_traits())
    table = bbcast.forecast(wave, election=ELECTION, method="anchored", draws=6000, table="draws")["draws"]
    states = ["MI", "WI", "TX", STATES[-1]]
    drawn = np.array([table.filter(state=state)["share_dem"] / 100 for state in states])
    scale = np.array([np.sqrt(np.prod(expected.shares[state])) for state in states])
    chosen = [list(expected.shares).index(state) for state in states]
    assert np.cov(drawn / scale[:, None]) == pytest.approx(expected.covariance[np.ix_(chosen, chosen)], rel=0.1)


def test_a_poll_without_regions_is_anchored_to_the_nation_by_hand():
    """400 people split 60–40, so one answer's variance is about 0.96. 2016 was dem +2.22 of the two parties' votes."""
    wave = wave_of([[1, 0]] * 240 + [[0, 1]] * 160)
    dem, rep, _ = sum(votes(2016).values())
    last = 100 * (dem - rep) / (dem + rep)
    trust = 6**2 / (6**2 + 7**2 + 0.96 * 100**2 / 400)
    found = row(bbcast.national(wave, election=ELECTION, draws=0)["national"], recommended=True)
    assert found["method"] == "anchored"
    assert found["margin"] == pytest.approx(last + trust * (20 - last) + (1 - trust) * -0.75 * last, abs=0.01)


def disturbed(rng, shares, error, shape):
    """The shares with an error that has this standard deviation on the margin of a 50–50 race."""
    pushes = np.sqrt(shares) * rng.normal(0, error, shape)
    moved = np.maximum(shares + pushes - shares * pushes.sum(1, keepdims=True), 0)
    return moved / moved.sum(1, keepdims=True)


def simulated_election(rng, count):
    """A baseline, a result and a poll that errs as the defaults say. Of eight parties, one is regional and one new."""
    options = [f"party{i}" for i in range(count)]
    before = dirichlet(rng, np.tile(rng.dirichlet(np.full(count, 20)), (len(REGIONS), 1)), 60)
    if count > 2:
        before[3:, -2] = before[:, -1] = 0
    before /= before.sum(1, keepdims=True)
    truth = before + np.eye(count)[-1] * 0.1 * (count > 2)
    truth /= truth.sum(1, keepdims=True)
    truth = disturbed(rng, disturbed(rng, truth, 0.06, count), 0.06, truth.shape)
    seen = disturbed(rng, disturbed(rng, truth, 0.07, count), 0.045, truth.shape)
    sizes = rng.integers(20, 300, len(REGIONS))
    own = np.vstack([rng.multinomial(1, shares, size) for shares, size in zip(seen, sizes, strict=True)])
    wave = pl.DataFrame(
        {"state": np.repeat(REGIONS, sizes)} | {f"own_{o}": 100 * own[:, k] for k, o in enumerate(options)}
    )
    baseline = table_of(dict(zip(REGIONS, np.round(before * 1000 * sizes[:, None]), strict=True)), options)
    return wave, baseline, truth


@pytest.mark.parametrize("count", [2, 8])
def test_80_percent_intervals_hold_simulated_truths(count):
    rng, held, errors = np.random.default_rng(count), [], {"anchored": [], "own": []}
    for seed in range(60):
        wave, baseline, truth = simulated_election(rng, count)
        table = bbcast.forecast(wave, baseline=baseline, draws=200, seed=seed, table="shares")["shares"]
        for method, found in errors.items():
            found.append(np.abs(table.filter(method=method)["share"].to_numpy() - 100 * truth.ravel()).mean())
        low, high = table.filter(method="anchored")["low", "high"].to_numpy().T.reshape(2, *truth.shape) / 100
        assert (high[truth == 0] < 0.05).all()
        held.append(np.where(truth > 0, (low <= truth) & (truth <= high), np.nan))
    assert 0.73 < np.nanmean(held) < 0.88
    assert np.nanmean(held, axis=(0, 1)) == pytest.approx(0.8, abs=0.12)
    assert np.mean(errors["anchored"]) < np.mean(errors["own"])


def test_a_regional_party_stays_where_it_stands():
    baseline = pl.DataFrame({"state": ["east", "west"], "a": [400, 500], "b": [200, 500], "bloc": [400, 0]})
    wave = pl.DataFrame(
        {"state": ["east", "west"] * 200, "own_a": 50, "own_b": [40, 50] * 200, "own_bloc": [10, 0] * 200}
    )
    table = bbcast.forecast(wave, baseline=baseline, method="anchored", draws=50)["shares"].filter(option="bloc")
    assert row(table, state="west")["high"] == 0
    assert 10 < row(table, state="east")["share"] < 30


def steady_voters(recalled):
    """Ten people a state, none of whom changed their vote."""
    wave = wave_of([[1, 0], [0, 1]] * 255, state=np.repeat(STATES, 10))
    return wave.with_columns(past_vote=pl.Series(recalled * (510 // len(recalled))))


@pytest.mark.parametrize(
    "recalled", [["dem", None], ["dem", "rep"] * 4 + [None, "rep"], ["dem", "rep"] * 4 + ["D", "rep"]]
)
def test_gaps_in_past_votes_are_no_swing(recalled):
    whole, partial = (
        bbcast.national(steady_voters(each), election=ELECTION, method="anchored", draws=0)["national"]["margin"].item()
        for each in (["dem", "rep"], recalled)
    )
    assert partial == pytest.approx(whole, abs=2)


def test_past_votes_that_cannot_be_right_are_left_out_with_a_warning():
    result = bbcast.national(steady_voters(["dem", "dem"]), election=ELECTION, draws=0)
    assert result["swing"]["source"].to_list() == ["expected", "level", "anchored"]
    assert "Left out past_vote" in said(result, "warning")


def test_2028_starts_from_2024_and_has_a_college_but_nothing_to_score():
    wave, settings = random_wave(), {"election": "us-president-2028", "draws": 100}
    tables, total = bbcast.national(wave, **settings), sum(votes(2024).values())
    assert shares_of(tables["national"], "baseline", OPTIONS)[None] == pytest.approx(total / total.sum())
    assert tables["national"]["method"].to_list() == ["own", "social", "winner", "bootstrap", "anchored", "baseline"]
    assert row(tables["national"], recommended=True)["method"] == "anchored"
    assert tables["national"]["actual_margin"].is_null().all()
    assert tables["college"].filter(method="anchored")["votes"].sum() == pytest.approx(538)
    assert tables["accuracy"].is_empty()
    with pytest.raises(bbcast.BbcastError, match=r"needs .*results"):
        bbcast.national(wave, table="accuracy", **settings)


def test_the_backtest_meets_its_targets(shared):
    us, canadian = backtest.polls_in(shared / "backtest")
    assert (len(us), len(canadian)) == (11, 2)
    assert backtest.us_misses(pl.concat(backtest.scores(path, 200) for path in us)) == []
    assert 0.7 < np.mean([backtest.other_coverage(path, 200) for path in us]) < 0.92
    assert backtest.canadian_misses(pl.concat(backtest.scores(path, 200) for path in canadian)) == []
