"""The people of a made-up panel, and what stays the same about them from wave to wave."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from bbcast.arrays import Bools, Floats, Ints
from bbcast.simulation.country import OPTIONS, Country
from bbcast.survey.levels import DID_NOT_VOTE

PAST_VOTES = (*OPTIONS, DID_NOT_VOTE)

_LARGEST_STATE = 0.075  # of the panel
_WEIGHT_RANGE, _WEIGHT_SD = (0.05, 6.6), 1.2
# How readily each level joins: the older and the more educated do.
_JOINING = {"age": np.array([0.5, 0.9, 1.3, 1.35]), "education": np.array([0.55, 1.15, 1.9])}
_LOYALTY = 0.95  # the correlation of a person's lean with their lean at the last election


class Panel(NamedTuple):
    """An entry per person. Leans are about standard normal, and positive towards dem."""

    id: Ints
    state: Ints
    weight: Floats
    age: Ints
    education: Ints
    past_vote: Ints
    contacts: Ints
    lean: Floats
    circle_lean: Floats  # apart from what their own lean explains
    news_lean: Floats  # what they alone have heard about the race
    dissent: Floats  # uniform; the lowest vote for a third party
    breadth: Floats  # 0 to 1: how far their circle mirrors their state
    keenness: Floats  # standard normal: to answer and to vote

    def take(self, rows: Ints) -> "Panel":
        return Panel._make(trait[rows] for trait in self)


def cutoff(margin: Floats) -> Floats:
    """What to add to standard normal leans so that the positive ones lead by this margin."""
    return np.asarray(ndtri(np.clip((1 + margin) / 2, 0.02, 0.98)))


def recruit(country: Country, ids: Ints, rng: np.random.Generator) -> Panel:
    n = len(ids)
    # By quota, so that a small state is not left empty by chance.
    quotas = np.cumsum(np.minimum(country.adults, _LARGEST_STATE))
    state = np.searchsorted(quotas / quotas[-1], (rng.permutation(n) + rng.random()) / n)
    age = _draw_levels(country, "age", state, rng)
    education = _draw_levels(country, "education", state, rng)
    lean = rng.standard_normal(n) + 0.15 * (education - 1) - 0.1 * (age - 1.7)
    dissent, breadth = rng.random((2, n))
    circle_lean, keenness = rng.standard_normal((2, n))
    weight = _weights(_JOINING["age"][age] * _JOINING["education"][education], rng)
    abstained = rng.random(n) < np.where(age == 0, 0.45, 0.15)  # the youngest most often
    return Panel(
        id=ids,
        state=state,
        weight=weight,
        age=age,
        education=education,
        past_vote=_past_votes(country, state, lean, dissent, abstained, rng),
        contacts=np.ceil(rng.lognormal(2.2 + breadth, 0.8)).astype(np.int32),
        lean=lean,
        circle_lean=circle_lean,
        news_lean=rng.laplace(0, 0.5**0.5, n),
        dissent=dissent,
        breadth=breadth,
        keenness=keenness,
    )


def _draw_levels(country: Country, variable: str, state: Ints, rng: np.random.Generator) -> Ints:
    """Each person's level, by its share of their state and how readily it joins."""
    odds = country.demographics[variable] * _JOINING[variable][:, None]
    bounds = (odds.cumsum(0) / odds.sum(0))[:-1]
    return np.asarray((rng.random(len(state)) > bounds[:, state]).sum(0))


def _weights(joining: Floats, rng: np.random.Generator) -> Floats:
    """They undo only part of the skew in age and education, which leaves some for raking."""
    weights = rng.lognormal(0, _WEIGHT_SD, len(joining)) / np.sqrt(joining)
    for _ in range(6):  # trimming moves the mean, and rescaling moves the ends
        weights = np.clip(weights / weights.mean(), *_WEIGHT_RANGE)
    return weights.round(2)


def _past_votes(
    country: Country, state: Ints, lean: Floats, dissent: Floats, abstained: Bools, rng: np.random.Generator
) -> Ints:
    """Recall shows only half of the national bias, so anchoring on it can't take all of that away."""
    past_lean = _LOYALTY * lean + rng.normal(0, (1 - _LOYALTY**2) ** 0.5, len(lean))
    for_dem = past_lean + cutoff(country.past_margin + country.tilt + country.bias / 2)[state] > 0
    for_other = dissent < country.past_other[state]
    dem, rep, other, none = range(len(PAST_VOTES))
    return np.select([abstained, for_other, for_dem], [none, other, dem], rep)
