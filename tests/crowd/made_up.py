"""Crowds drawn from the model. `python -m tests.crowd.made_up` writes sample_data/crowd again."""

from typing import NamedTuple

import numpy as np
import polars as pl

from tests.helpers import SAMPLES

PRECISION, TRIALS, SHAPE = 0.25, 400, 1.5
FAMILY_OPTIONS = {"normal": {"precision": PRECISION}, "binomial": {"trials": TRIALS}, "gamma": {"shape": SHAPE}}


class Drawn(NamedTuple):
    """The crowd, and by question what lies behind it."""

    crowd: pl.DataFrame
    truth: np.ndarray
    shared: np.ndarray
    private: np.ndarray
    next_observation: np.ndarray


def draw(family, rng, questions, judges, prior=2, shared=6, private=3):
    """Judges who follow Bayes' rule. The three sizes are numbers of observations."""
    if family == "normal":
        prior_mean, truth = 50, rng.normal(50, (prior * PRECISION) ** -0.5, questions)
    elif family == "binomial":
        prior_mean, truth = 0.5, rng.beta(prior / 2, prior / 2, questions)
    else:
        prior_mean, truth = 10, prior * SHAPE * 10 / rng.gamma(prior * SHAPE + 1, size=questions)

    def observed_mean(size, samples):
        shape = (samples, questions)
        if family == "normal":
            return rng.normal(truth, (size * PRECISION) ** -0.5, shape)
        if family == "binomial":
            return rng.binomial(size, truth, shape) / size
        return rng.gamma(size * SHAPE, truth / (size * SHAPE), shape)

    common = (prior * prior_mean + shared * observed_mean(shared, 1)[0]) / (prior + shared)
    own = observed_mean(private, judges)

    def estimate_from(sample_mean):
        return ((prior + shared) * common + private * sample_mean) / (prior + shared + private)

    estimate = estimate_from(own)
    guess = estimate_from(estimate)  # a judge expects the others' samples to average their own estimate
    question = np.arange(1, questions + 1).repeat(judges)
    crowd = pl.DataFrame({"question": question, "estimate": estimate.T.ravel(), "guess": guess.T.ravel()})
    following = rng.binomial(TRIALS, truth) if family == "binomial" else observed_mean(1, 1)[0]
    return Drawn(crowd, truth, common, own.mean(axis=0), following)


def write_sample():
    rng = np.random.default_rng(0)
    drawn = draw("binomial", rng, questions=12, judges=30, prior=2, shared=8, private=10)

    def answered(optimal):
        return (0.5 + 0.95 * (optimal - 0.5) + rng.normal(0, 0.03, len(optimal))).clip(0, 1).round(2)

    estimate, guess = drawn.crowd["estimate"].to_numpy(), drawn.crowd["guess"].to_numpy()
    jars = {
        "question": [f"jar {number}" for number in drawn.crowd["question"]],
        "estimate": answered(estimate),
        "guess": answered(guess),
        "optimal_estimate": estimate.round(4),
        "optimal_guess": guess.round(4),
    }
    truth = {"question": list(dict.fromkeys(jars["question"])), "truth": drawn.truth.round(3)}
    pl.DataFrame(jars).write_csv(SAMPLES / "crowd/jars.csv")
    pl.DataFrame(truth).write_csv(SAMPLES / "crowd/jars_truth.csv")


if __name__ == "__main__":
    write_sample()
