"""What panellists would answer to the three questions if they typed without rounding or slips."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from bbcast.arrays import Floats
from bbcast.simulation.country import Country
from bbcast.simulation.panel import Panel, cutoff

# Tuned until the commands give a real poll's figures, which tests/simulation/test_realism.py holds them to.
_OWN_SLOPE, _SOCIAL_SLOPE = 0.076, 0.145
_CIRCLE_LEAN, _WINNER_LEAN = 0.6, 1.44  # a state's lean as each question sees it, before answers are cut at 0 and 100
_CIRCLE_TILT = 0.75  # how much of the tilt of a state's panellists their contacts share
_CIRCLE_SD = (1.45, 0.75)  # in probits, from the narrowest circle to the broadest
_LIKE_MINDED = 0.7  # the correlation of a circle's lean with its owner's
_NEWS_SD = 0.143
_WAVERING = 0.15  # the part of a lean that is new in each wave
_TORN = 0.06  # within this of indifference, people split their own vote


class Beliefs(NamedTuple):
    """Fractions by (option, person)."""

    own: Floats
    social: Floats
    winner: Floats


def form_beliefs(country: Country, people: Panel, mood: float, rng: np.random.Generator) -> Beliefs:
    """`mood` moves the national margin in this wave only."""
    state, n = people.state, len(people.state)
    nation, state_lean = country.nation + country.bias + mood, country.margin - country.nation
    own_margin, social_margin = nation + state_lean, nation + _CIRCLE_LEAN * state_lean

    lean = _wavered(people.lean, _WAVERING, rng)
    own = np.clip(0.5 + (lean + cutoff(own_margin + country.tilt)[state]) / (2 * _TORN), 0, 1)

    sd = np.interp(people.breadth, (0, 1), _CIRCLE_SD)
    circle = _LIKE_MINDED * lean + (1 - _LIKE_MINDED**2) ** 0.5 * _wavered(people.circle_lean, 0.5, rng)
    # The root keeps the state's mean the same for every standard deviation.
    social = ndtr(cutoff(social_margin + _CIRCLE_TILT * country.tilt)[state] * np.sqrt(1 + sd**2) + sd * circle)

    # The paper's regression, with the intercept that gives the state its mean.
    common = (1 + nation + _WINNER_LEAN * state_lean) / 2
    common -= (_OWN_SLOPE * (1 + own_margin) + _SOCIAL_SLOPE * (1 + social_margin)) / 2
    news = _NEWS_SD * _wavered(people.news_lean, 0.6, rng)
    winner = np.clip(common[state] + _OWN_SLOPE * own + _SOCIAL_SLOPE * social + news, 0, 1)

    other = country.other[state]
    social_other, winner_other = np.minimum(rng.exponential(1.5, (2, n)) * other, 0.5)  # small shares loom large
    return Beliefs(
        _shares(own, (people.dissent < other).astype(float)),
        _shares(social, social_other),
        _shares(winner, winner_other),
    )


def _wavered(lasting: Floats, new: float, rng: np.random.Generator) -> Floats:
    return np.asarray(np.sqrt(1 - new**2) * lasting + rng.normal(0, new, len(lasting)))


def _shares(dem_of_two: Floats, other: Floats) -> Floats:
    return np.stack([dem_of_two * (1 - other), (1 - dem_of_two) * (1 - other), other])
