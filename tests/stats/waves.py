"""Waves and election tables whose true answers are known."""

import numpy as np
import polars as pl

from bbcast.elections.presets import bundled
from tests.helpers import OPTIONS, QUESTIONS, boxes, random_wave


def dirichlet(rng, means, size):
    """A row of shares around each row of means; the larger the size, the closer."""
    drawn = rng.gamma(size * means) + 1e-300
    return drawn / drawn.sum(1, keepdims=True)


def true_shares(rng, states):
    return rng.dirichlet([11, 11, 1.5], states) * 0.97 + 0.01


def answers(rng, truth):
    """Three questions that all average to the truth, by (respondent, option). Most own answers are all or nothing."""
    own = dirichlet(rng, truth, 0.3)
    social = 0.35 * own + 0.65 * dirichlet(rng, truth, 4)
    winner = 0.04 * own + 0.2 * social + 0.76 * dirichlet(rng, truth, 15)
    turnouts = {f"{question}_turnout": rng.integers(30, 101, len(truth)) for question in ("own", "social")}
    return boxes("own", own) | boxes("social", social) | boxes("winner", winner) | turnouts


def wave_of(own=None, social=None, winner=None, **columns):
    """From fractions by (respondent, option)."""
    for question, shares in zip(QUESTIONS, (own, social, winner), strict=True):
        if shares is not None:
            columns |= boxes(question, np.array(shares, float), OPTIONS[: len(shares[0])])
    return pl.DataFrame(columns)


def awkward_wave(seed, states, options=OPTIONS, questions=QUESTIONS):
    """States of every size and with slopes of their own, two of them collinear, and blanks of every kind."""
    rng = np.random.default_rng(seed)
    sizes = rng.permutation(np.resize([25, 1, 12, 40, 2, 9, 30, 10, 16, 5], len(states)))
    region = np.repeat(np.arange(len(states)), sizes)
    n, large = len(region), np.argsort(-sizes)
    own, social, news = (rng.dirichlet(np.full(len(options), spread), n) for spread in (0.5, 2, 12))
    social[region == large[1]] = 0.5 * own[region == large[1]] + 0.5 / len(options)
    own[region == large[2]] = own[0]
    b, c = (rng.choice([-0.1, 0.05, 0.3, 0.7], len(states))[region, None] for _ in range(2))
    winner = np.maximum(b * own + c * social + (1 - b - c) * news, 0.001)
    winner /= winner.sum(1, keepdims=True)

    def blanked(columns, chance):
        blank = rng.random(n) < chance
        return {name: pl.Series(np.where(blank, np.nan, cells), nan_to_null=True) for name, cells in columns.items()}

    wave = {"state": np.array(states)[region], "past_vote": rng.choice([*options, "none", ""], n)}
    wave |= blanked({"weight": rng.lognormal(0, 0.8, n) * (rng.random(n) > 0.05)}, 0.02)
    for question, shares in zip(QUESTIONS, (own, social, winner), strict=True):
        if question in questions:
            turnout = {f"{question}_turnout": rng.choice([0, 30, 75, 100], n)} if question != "winner" else {}
            wave |= blanked(boxes(question, shares, options) | turnout, 0.08)
            if turnout:
                wave |= blanked({name: wave[name].to_numpy() for name in turnout}, 0.05)
    return pl.DataFrame(wave)


def small_wave(seed=0, **how):
    return random_wave(seed, **{"n": 90, "states": ["north", "south", "west"]} | how)


def adults(year):
    return {row["state"]: int(row["adults"]) for row in bundled("population") if row["year"] == str(year)}


def votes(year):
    rows = [row for row in bundled("results") if row["election"] == f"us-president-{year}"]
    return {row["state"]: np.array([float(row[option]) for option in OPTIONS]) for row in rows}


def result(year):
    return {state: counts / counts.sum() for state, counts in votes(year).items()}


def poll_margins(year):
    """In points."""
    return {row["state"]: float(row["dem"]) - float(row["rep"]) for row in bundled("polls") if row["year"] == str(year)}


def shares_of(table, method, options=OPTIONS):
    """By state, as fractions."""
    rows = table.filter(method=method).to_dicts()
    return {row.get("state"): np.array([row[f"share_{option}"] for option in options]) / 100 for row in rows}
