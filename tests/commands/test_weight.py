"""Raking against R's survey::rake, closed forms and a plain loop."""

import re

import numpy as np
import polars as pl
import pytest
from scipy.optimize import linprog

import bbcast
from tests.helpers import random_wave, said

SHARES = {"sex": {"f": 0.52, "m": 0.48}, "school": {"low": 0.4, "middle": 0.45, "high": 0.15}}


def targets(shares=SHARES):
    rows = [(variable, str(level), share) for variable, levels in shares.items() for level, share in levels.items()]
    return pl.DataFrame(rows, schema=["variable", "level", "share"], orient="row")


def sample(seed=0, n=400):
    rng = np.random.default_rng(seed)
    sex, school = rng.choice(["f", "m"], n, p=[0.65, 0.35]), rng.choice(list(SHARES["school"]), n, p=[0.15, 0.35, 0.5])
    return random_wave(seed, n).with_columns(sex=sex, school=school)


def raked(wave, shares=SHARES, **options):
    return bbcast.weight(wave, targets=targets(shares), **options)["wave"]["weight"].to_numpy()


def plain_rake(wave, weights):
    weights = weights.copy()
    for _ in range(30):
        for variable, levels in SHARES.items():
            labels = wave[variable].fill_null("").to_numpy()
            total = weights[labels != ""].sum()
            for level, share in levels.items():
                weights[labels == level] *= share * total / weights[labels == level].sum()
    return weights / weights.mean()


def assert_on_target(wave, weights):
    assert np.mean(weights) == pytest.approx(1, abs=1e-8)
    for variable, levels in SHARES.items():
        for level, share in levels.items():
            assert np.average((wave[variable] == level).to_numpy(), weights=weights) == pytest.approx(share, abs=1e-8)


def test_anes_2016_equals_rs_survey_rake(shared):
    """From rake(svydesign(~1, weights = ~V160101), …, control = list(maxit = 1000, epsilon = 1e-13)), over its mean."""
    poll = pl.read_csv(shared / "polls" / "anes2016.csv").rename({"V160101": "weight"})
    poll = poll.filter(pl.col("V161342").is_in([1, 2]), pl.col("V161310x") > 0)
    shares = {
        "V161342": [0.49, 0.51],
        "V161310x": [0.62, 0.13, 0.06, 0.01, 0.16, 0.02],
        "V161024x": [0.2, 0.05, 0.7, 0.05],
    }
    weights = raked(poll, {variable: dict(enumerate(each, 1)) for variable, each in shares.items()})
    summary = [len(weights), weights.min(), np.median(weights), weights.max(), np.mean(weights**2)]
    assert summary == pytest.approx([4194, 0.05741157752, 0.71316697527, 10.13495675078, 1.81525363257], rel=1e-8)
    some = [0.6554982245, 0.8565071118, 0.6578677610, 0.5125169480, 1.1306902169]
    assert weights[[0, 1, 2, 999, 3999]] == pytest.approx(some, rel=1e-8)


@pytest.mark.parametrize("scale", [1, 100, 250_000], ids=["fractions", "percent", "counts"])
def test_one_variable_is_post_stratification_with_kishs_design_effect(scale):
    wave = pl.DataFrame({"sex": list("fffm")})
    result = bbcast.weight(wave, targets=targets({"sex": {"f": 0.5 * scale, "m": 0.5 * scale}}))
    assert result["wave"]["weight"].to_list() == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2])
    assert "design effect is 1.33: 4 people count as 3" in said(result)


def test_a_blank_is_left_as_it_is_by_that_variables_step():
    place = pl.int_range(pl.len())
    wave = sample().with_columns(pl.when(place % 7 > 0).then("sex"), pl.when(place % 5 > 0).then("school"))
    assert raked(wave) == pytest.approx(plain_rake(wave, wave["weight"].to_numpy()), rel=1e-7)


def test_a_blank_weight_stays_blank_and_a_0_stays_0():
    wave = pl.DataFrame({"sex": list("ffmmm"), "weight": [1, None, 0, 1, 3]})
    found = raked(wave, {"sex": {"f": 0.5, "m": 0.5}})
    assert found == pytest.approx([2, np.nan, 0, 0.5, 1.5], nan_ok=True)


def test_trim_equals_capping_and_raking_again():
    wave = sample()
    expected = plain_rake(wave, wave["weight"].to_numpy())
    assert expected.max() > 8
    for _ in range(25):
        expected = plain_rake(wave, np.minimum(expected, 5))
    weights = raked(wave, trim=5)
    assert weights == pytest.approx(expected, rel=1e-6)
    assert weights.max() <= 5
    assert_on_target(wave, weights)


def test_trim_is_refused_only_where_linear_programming_finds_no_weights():
    wave = sample()
    members = [(wave[variable] == level).to_numpy() for variable, levels in SHARES.items() for level in levels]
    totals, n = wave.height * targets()["share"].to_numpy(), wave.height
    under_cap = {"A_ub": np.c_[np.eye(n), -np.ones(n)], "b_ub": np.zeros(n)}
    lowest_cap = linprog([0] * n + [1], A_eq=np.c_[members, np.zeros(5)], b_eq=totals, **under_cap).fun
    assert_on_target(wave, raked(wave, trim=1.01 * lowest_cap))
    with pytest.raises(bbcast.BbcastError, match=r"school 'low' cannot reach.*trim") as refusal:
        raked(wave, trim=0.99 * lowest_cap)
    assert lowest_cap < suggested_trim(refusal) < 1.01 * lowest_cap + 0.1


def suggested_trim(refusal):
    return float(re.search(r"trim=([\d.]+)", str(refusal.value))[1])


@pytest.mark.parametrize("seed", range(4))
def test_the_suggested_trim_works_for_every_wave_even_with_blanks(seed):
    waves = pl.concat([sample(seed + 10 * each, 120).with_columns(wave=each) for each in range(3)])
    waves = waves.with_columns(pl.when(pl.int_range(pl.len()) % 9 > 0).then("school"))
    with pytest.raises(bbcast.BbcastError) as refusal:
        raked(waves, trim=1.1)
    trim = suggested_trim(refusal)
    assert raked(waves, trim=trim).max() <= trim


def test_the_balance_is_in_percent_of_those_with_a_level():
    wave = pl.DataFrame({"sex": ["f", "m", "m", None], "weight": [2, 3, 3, 9], "wave": "may"})
    balance = bbcast.weight(wave, targets=targets({"sex": SHARES["sex"]}), table="balance").main
    assert balance.columns == ["wave", "variable", "level", "before", "after", "target"]
    assert balance.row(0) == pytest.approx(("may", "sex", "f", 25, 52, 52))


def test_each_wave_of_a_file_is_raked_alone():
    waves = [sample(seed, n).with_columns(wave=seed) for seed, n in ((1, 300), (2, 150))]
    mixed = pl.concat(waves).sort("id", maintain_order=True)
    weights = raked(mixed)
    for label, wave in enumerate(waves, 1):
        assert weights[mixed["wave"].to_numpy() == label] == pytest.approx(plain_rake(wave, wave["weight"].to_numpy()))


def test_a_target_level_with_no_respondent_is_named_with_its_wave():
    wave = pl.DataFrame({"sex": list("fmff"), "wave": ["may", "may", "june", "june"]})
    with pytest.raises(bbcast.BbcastError, match="sex 'm' has no respondent in wave june"):
        raked(wave, {"sex": SHARES["sex"]})


def test_targets_that_contradict_each_other_name_a_level():
    wave = pl.DataFrame({"sex": list("ffm"), "twin": list("ffm")})
    with pytest.raises(bbcast.BbcastError, match="sex 'f' cannot reach its target"):
        raked(wave, {"sex": {"f": 0.7, "m": 0.3}, "twin": {"f": 0.4, "m": 0.6}})


@pytest.mark.parametrize(
    ("shares", "named"),
    [
        ({"income": {"low": 1.0}}, "income"),
        ({"sex": {"f": 1.0}}, "'m' has no target"),
        ({"sex": {"f": 0.5, "m": 0.3}}, "0.8"),
    ],
)
def test_targets_that_do_not_fit_the_file_are_named(shares, named):
    with pytest.raises(bbcast.BbcastError, match=named):
        raked(sample(), shares)


def test_the_output_pipes_into_a_forecast(cli, save):
    wave = sample().drop("state")
    weighted = cli("weight", save(wave.write_csv()), "--targets", save(targets().write_csv(), "targets.csv"))
    assert pl.read_csv(weighted.stdout.encode()).drop("weight").equals(wave.drop("weight"))
    assert "design effect" in weighted.stderr
    forecast = cli("national", "-", "--method", "own", "--draws", 0, input=weighted.stdout)
    weights = plain_rake(wave, wave["weight"].to_numpy()) * wave["own_turnout"].to_numpy()
    expected = np.average(wave["own_dem"].to_numpy(), weights=weights)
    assert pl.read_csv(forecast.stdout.encode())["share_dem"].item() == pytest.approx(expected, rel=1e-5)


def test_a_starting_weight_is_never_dropped_in_silence():
    wave = pl.DataFrame({"sex": ["f", "f", "m"], "base_wt": [3.0, 1.0, 2.0]})
    targets = pl.DataFrame({"variable": "sex", "level": ["f", "m"], "share": 0.5})
    with pytest.raises(bbcast.BbcastError, match="looks like a survey weight"):
        bbcast.weight(wave, targets=targets)
    book = {"weight": "base_wt"}
    mapped = bbcast.weight(wave, targets=targets, map=book)["wave"]
    assert mapped["weight"].to_list() == pytest.approx([1.125, 0.375, 1.5])
    for each in (book, None):
        afresh = bbcast.weight(wave, targets=targets, map=each, weighting="none")["wave"]
        assert afresh["weight"].to_list() == pytest.approx([0.75, 0.75, 1.5])
