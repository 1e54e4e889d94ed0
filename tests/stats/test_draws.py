"""Each part of the uncertainty against what it is meant to be."""

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.settings import Settings
from benchmarks import calibration
from tests.helpers import OPTIONS, QUESTIONS, random_wave, row
from tests.stats.waves import answers, poll_margins, votes, wave_of

SAMPLING_ONLY = {"shared_error": 0, "state_error": 0}


def test_80_percent_intervals_hold_74_to_85_percent_of_true_margins():
    assert calibration.misses(calibration.coverage(waves=70, draws=300)) == {}


def plain_multipliers(wave, draws):
    """By method, margins with a real multiplier for everyone. The slopes must be well inside the triangle."""
    shares = np.array([wave.select(f"{q}_{option}" for option in OPTIONS) for q in QUESTIONS]) / 100
    n, turnouts = wave.height, [wave["own_turnout"].to_numpy(), wave["social_turnout"].to_numpy(), 1]
    m = np.random.default_rng(1).standard_exponential((draws, n))
    m *= n / m.sum(1, keepdims=True)
    sizes = [wave["weight"].to_numpy() * turnout for turnout in turnouts]
    margins = np.array([m @ (w * (z[:, 0] - z[:, 1])) / (m @ w) for w, z in zip(sizes, shares, strict=True)])

    means = m @ shares / n
    cross = (m @ np.einsum("aik,bik->iab", shares, shares).reshape(n, 9)).reshape(-1, 3, 3)
    cross -= n * np.einsum("adk,bdk->dab", means, means)
    b, c = np.linalg.solve(cross[:, :2, :2], cross[:, :2, 2:])[..., 0].T
    variance = (cross[:, 2, 2] - b * cross[:, 0, 2] - c * cross[:, 1, 2]) / (n - 1)
    a = means[2] - b[:, None] * means[0] - c[:, None] * means[1]
    q = np.minimum(1, (1 - c) * variance / (a * (a.sum(1, keepdims=True) - a)).sum(1))
    k = q + (1 - q) / n
    weights = np.array([b * (1 - k), c * (1 - k), k])
    return dict(zip(QUESTIONS, margins, strict=True)) | {"bootstrap": (weights * margins).sum(0) / weights.sum(0)}


@pytest.mark.parametrize(("n", "unevenness"), [(250, 0), (1000, 0), (1000, 0.7), (1500, 1.3)])
@pytest.mark.parametrize("apart", [False, True], ids=["questions agree", "questions differ"])
def test_large_states_widths_are_within_5_percent_of_plain_multipliers(n, unevenness, apart):
    """Where the questions differ, much of the mix's width comes from refitting."""
    rng = np.random.default_rng(n)
    wave = pl.DataFrame(answers(rng, np.tile([0.5, 0.42, 0.08], (n, 1))) | {"weight": rng.lognormal(0, unevenness, n)})
    if apart:
        wave = wave.with_columns(pl.col("^winner_.*$") * 0.6).with_columns(pl.col("winner_rep") + 40)
    table = bbcast.forecast(wave, draws=20_000, table="states", **SAMPLING_ONLY)["states"]
    for method, margins in plain_multipliers(wave, 6000).items():
        found, (low, high) = row(table, method=method), 100 * np.quantile(margins, [0.1, 0.9])
        assert found["margin_high"] - found["margin_low"] == pytest.approx(high - low, rel=0.05), method


def test_a_very_large_states_interval_is_the_textbook_one():
    """So many people are summed in several slices."""
    wave = random_wave(n=30_000, states=["one"])
    margin, weight = (wave["own_dem"] - wave["own_rep"]).to_numpy(), (wave["weight"] * wave["own_turnout"]).to_numpy()
    mean = np.average(margin, weights=weight)
    se = np.linalg.norm(weight * (margin - mean)) / weight.sum()
    found = row(bbcast.national(wave, draws=10_000, level=95, **SAMPLING_ONLY)["national"], method="own")
    assert found["margin"] == pytest.approx(mean)
    assert [found["margin_low"], found["margin_high"]] == pytest.approx(
        mean + 1.96 * se * np.array([-1, 1]), abs=se / 10
    )


def test_no_draw_is_lost_where_one_person_holds_nearly_all_the_weight():
    """Real multipliers are positive, so the weights of a draw never sum to less than 0."""
    wave = wave_of([[0.8, 0.2]] + [[0.2, 0.8]] * 299, weight=[1000, 4] + [0] * 298)
    shares = bbcast.forecast(wave, draws=20_000, table="draws", **SAMPLING_ONLY)["draws"]["share_dem"]
    assert shares.null_count() == 0
    assert shares.median() == pytest.approx(80 - 60 * 4 / 1004, abs=1)


def margin_draws(wave, **settings):
    """(state, draw)"""
    draws = bbcast.forecast(wave, draws=5000, table="draws", **settings)["draws"]
    return (draws["share_dem"] - draws["share_rep"]).to_numpy().reshape(-1, 5000)


def test_the_errors_are_the_spread_of_a_50_50_margin_and_only_one_is_shared():
    margins = margin_draws(wave_of([[0.5, 0.5]] * 2000, state=list("ab") * 1000), shared_error=2, state_error=4)
    assert np.cov(margins) == pytest.approx(np.array([[20, 4], [4, 20]]), abs=0.9)


def test_a_poll_without_states_has_the_shared_error_alone_and_a_safe_race_less_of_it():
    assert margin_draws(wave_of([[0.5, 0.5]] * 1000)).std() == pytest.approx(7, rel=0.03)
    assert margin_draws(wave_of([[0.9, 0.1]] * 1000)).std() == pytest.approx(7 * 2 * np.sqrt(0.9 * 0.1), rel=0.03)


def test_every_method_gets_the_same_errors():
    own, social, fixed = margin_draws(wave_of([[0.6, 0.4]] * 2, [[0.6, 0.4]] * 2, state=["a", "a"]))
    assert np.abs([own - social, own - fixed]).max() < 1e-4 < own.std()


def test_state_errors_average_out_in_the_nation_and_the_shared_one_does_not():
    wave = wave_of([[0.5, 0.5]] * 9000, state=list("abcdefghi") * 1000)
    population = pl.DataFrame({"state": list("abcdefghi"), "adults": 1000})
    found = row(bbcast.national(wave, population=population, draws=10_000)["national"], method="own")
    assert found["margin_high"] == pytest.approx(1.2816 * np.hypot(7, 4.5 / 3), rel=0.04)


def test_with_no_population_known_the_regions_sizes_are_sampled_too():
    """Two regions vote opposite ways to a person, so the margin is a coin's: its standard error is 100/√n."""
    wave = wave_of([[1, 0], [0, 1]] * 200, state=["north", "south"] * 200)
    halves = pl.DataFrame({"state": ["north", "south"], "adults": 1000})
    unknown, known = (bbcast.national(wave, population=p, draws=10_000, **SAMPLING_ONLY) for p in (None, halves))
    assert unknown["national"]["margin_high"].item() == pytest.approx(1.2816 * 5, rel=0.04)
    assert known["national"]["margin_high"].item() == pytest.approx(0, abs=1)
    change = bbcast.national({"1": wave, "2": wave}, draws=5000, table="change")["change"]
    assert change["se"].item() == pytest.approx(5 * np.sqrt(2), rel=0.04)


def margin(shares):
    return 100 * (shares[0] - shares[1]) / shares.sum()


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def test_the_default_state_error_is_that_of_the_last_three_poll_averages():
    by_state = []
    for year in (2016, 2020, 2024):
        polls, actual = poll_margins(year), votes(year)
        errors = np.array([polls[state] - margin(actual[state]) for state in polls if state != "US"])
        by_state += list(errors - errors.mean())
    assert (rms(by_state), len(by_state)) == pytest.approx((4.47, 129), abs=0.005)
    assert Settings().state_error == round(rms(by_state), 1)
