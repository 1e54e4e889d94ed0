import numpy as np
import polars as pl
import pytest
from scipy import stats

import bbcast
from tests.crowd.made_up import FAMILY_OPTIONS, PRECISION, SHAPE, TRIALS, draw
from tests.helpers import row, said

SHARED, PRIVATE, JUDGES = 8, 3, 5  # the shared size counts the prior's 2
SIZE = SHARED + JUDGES * PRIVATE

families = pytest.mark.parametrize("family", FAMILY_OPTIONS)


def posterior(family, questions, **options):
    drawn = draw(family, np.random.default_rng(7), questions, JUDGES)
    options |= {"family": family, "shared_size": SHARED, "private_size": PRIVATE, **FAMILY_OPTIONS[family]}
    return drawn, bbcast.pivot(drawn.crowd, table="posterior", **options)["posterior"]


@families
def test_the_shared_and_private_means_are_recovered(family):
    drawn, table = posterior(family, 200)
    np.testing.assert_allclose(table["shared"], drawn.shared, atol=1e-9)
    np.testing.assert_allclose(table["private"], drawn.private, atol=1e-9)


@families
@pytest.mark.parametrize("level", [50, 80, 95])
def test_intervals_cover_at_their_level(family, level):
    questions, share = 5000, level / 100
    drawn, table = posterior(family, questions, level=level)
    slack = 3.5 * np.sqrt(share * (1 - share) / questions)
    assert table["low"].null_count() == 0
    assert table.select(pl.lit(drawn.truth).is_between("low", "high").mean()).item() == pytest.approx(share, abs=slack)

    def covered(ends):
        inside = pl.lit(drawn.next_observation).is_between("predictive_low", "predictive_high", closed=ends)
        return table.select(inside.mean()).item()

    # The two differ only for counts, which can fall on an end.
    assert covered("none") - slack < share < covered("both") + slack
    assert covered("both") - covered("none") < 0.03


@pytest.mark.parametrize(("noise", "documented"), [(0, 0.81), (0.03, 0.66), (0.1, 0.35)])
def test_noisy_answers_cost_the_coverage_that_the_docs_give(noise, documented):
    rng = np.random.default_rng(0)
    drawn = draw("binomial", rng, questions=5000, judges=30, shared=8, private=10)
    noisy = [(drawn.crowd[name] + rng.normal(0, noise, 150_000)).clip(0, 1) for name in ("estimate", "guess")]
    options = {"family": "binomial", "shared_size": 10, "private_size": 10, "table": "posterior"}
    table = bbcast.pivot(drawn.crowd.with_columns(noisy), **options)["posterior"]
    covered = table.select(pl.lit(drawn.truth).is_between("low", "high").mean()).item()
    assert covered == pytest.approx(documented, abs=0.02)


@families
def test_means_and_quantiles_equal_scipy_stats(family):
    drawn, table = posterior(family, 12, level=90)
    total = SHARED * drawn.shared + JUDGES * PRIVATE * drawn.private
    if family == "normal":
        of_mean = stats.norm(total / SIZE, (SIZE * PRECISION) ** -0.5)
        of_next = stats.norm(total / SIZE, (PRECISION * SIZE / (SIZE + 1)) ** -0.5)
    elif family == "binomial":
        of_mean, of_next = stats.beta(total, SIZE - total), stats.betabinom(TRIALS, total, SIZE - total)
    else:
        of_mean = stats.invgamma(SIZE * SHAPE + 1, scale=total * SHAPE)
        of_next = stats.betaprime(SHAPE, SIZE * SHAPE + 1, scale=total)
    for prefix, expected in (("", of_mean), ("predictive_", of_next)):
        np.testing.assert_allclose(table[f"{prefix}mean"], expected.mean(), rtol=1e-9)
        np.testing.assert_allclose(table[f"{prefix}low"], expected.ppf(0.05), rtol=1e-9)
        np.testing.assert_allclose(table[f"{prefix}high"], expected.ppf(0.95), rtol=1e-9)


@pytest.mark.parametrize(("family", "guess"), [("binomial", 0.9), ("binomial", -0.9), ("gamma", 0.9)])
def test_evidence_that_the_family_cannot_have_gives_an_empty_row(family, guess):
    crowd = pl.DataFrame({"question": [*"aaabbb"], "estimate": [0.1] * 6, "guess": [guess] * 3 + [0.1] * 3})
    result = bbcast.pivot(crowd, family=family, shared_size=1, private_size=1, **FAMILY_OPTIONS[family])
    assert set(row(result["posterior"], question="a").values()) == {"a", None}
    assert row(result["posterior"], question="b")["mean"] == pytest.approx(0.1)
    assert "1 question left without a posterior" in said(result, "warning")


def test_bounds_clip_a_normal_interval_but_not_a_count_of_successes():
    crowd = pl.DataFrame({"estimate": [0.9], "guess": [0.9]})
    options = {"bounds": "0,1", "shared_size": 5, "private_size": 5, "table": "posterior"}
    normal = row(bbcast.pivot(crowd, family="normal", precision=1, **options)["posterior"], question="all")
    assert (normal["high"], normal["predictive_low"], normal["predictive_high"]) == (1, 0, 1)
    binomial = bbcast.pivot(crowd, family="binomial", trials=50, **options)["posterior"]
    assert binomial["predictive_mean"].item() == pytest.approx(45)
    assert bbcast.pivot(crowd, family="binomial", **options)["posterior"]["predictive_high"].item() == 1
