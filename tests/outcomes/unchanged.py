"""Waves between which nothing real changed."""

import numpy as np
import polars as pl

from tests.helpers import OPTIONS, QUESTIONS, STATES
from tests.stats.waves import adults, answers, result

ELECTION = "us-president-2020"
_ADULTS = np.array([adults(2020)[state] for state in STATES])
_TRUTH = np.array([result(2020)[state] for state in STATES])


def poll(rng, n):
    """A national poll with at least one person in every state."""
    region = np.concatenate([np.arange(len(STATES)), rng.choice(len(STATES), n - 51, p=_ADULTS / _ADULTS.sum())])
    wave = {"id": rng.permutation(n), "state": [STATES[i] for i in region], "weight": rng.lognormal(0, 0.5, n)}
    return pl.DataFrame(wave | answers(rng, _TRUTH[region]))


def strangers(waves, n, seed=0):
    rng = np.random.default_rng(seed)
    return {str(wave): poll(rng, n).drop("id") for wave in range(waves)}


def panel(waves, n, seed=0):
    """Each wave misses a tenth of the panel, and a fifth of the panel answers anew."""
    rng = np.random.default_rng(seed)
    everyone, made = poll(rng, n), {}
    truth = _TRUTH[[STATES.index(state) for state in everyone["state"]]]
    for wave in range(waves):
        anew = rng.random(n) < 0.2
        fresh = {name: np.where(anew, cells, everyone[name]) for name, cells in answers(rng, truth).items()}
        everyone = everyone.with_columns(**fresh)
        made[str(wave)] = everyone.filter(rng.random(n) < 0.9)
    return made


def moved(wave, fraction, where=True):
    """Every answer gives this fraction of its dem share to rep."""
    dem, rep, _ = OPTIONS
    for question in QUESTIONS:
        lost = pl.col(f"{question}_{dem}") * fraction * where
        wave = wave.with_columns(pl.col(f"{question}_{dem}") - lost, pl.col(f"{question}_{rep}") + lost)
    return wave
