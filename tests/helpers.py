"""Made-up waves for tests."""

from pathlib import Path

import numpy as np
import polars as pl

from bbcast.elections.presets import bundled

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"
STATES = [row["state"] for row in bundled("states")]
OPTIONS = ("dem", "rep", "other")
QUESTIONS = ("own", "social", "winner")


def boxes(question, shares, options=OPTIONS):
    """Columns in percent, from fractions by (respondent, option)."""
    return {f"{question}_{option}": 100 * shares[:, k] for k, option in enumerate(options)}


def random_wave(seed=0, n=600, states=STATES, options=OPTIONS, weights=True, turnout=True):
    """A clean wave whose winner answers lean on own and social. Every state has someone if n allows."""
    rng = np.random.default_rng(seed)
    own, circle, news = (rng.dirichlet(np.full(len(options), spread), n) for spread in (0.4, 2, 9))
    social = 0.3 * own + 0.7 * circle
    columns = {"id": np.arange(n) + 1, "state": np.resize(states, n)}
    if weights:
        columns["weight"] = rng.lognormal(0, 0.7, n)
    if turnout:
        columns |= {"own_turnout": rng.integers(20, 101, n), "social_turnout": rng.integers(40, 101, n)}
    for question, shares in zip(QUESTIONS, (own, social, 0.1 * own + 0.2 * social + 0.7 * news), strict=True):
        columns |= boxes(question, shares, options)
    return pl.DataFrame(columns)


def row(table, **where):
    """The one row that matches, as a dict."""
    (found,) = table.filter(**where).to_dicts()
    return found


def said(result, level=None):
    return "\n".join(text for each, text in result.messages if level in (None, each))
