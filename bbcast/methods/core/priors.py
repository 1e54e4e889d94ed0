"""What is known of swings before any poll. docs/anchored.md has the reasons for the defaults."""

import math
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.methods.core.sample import Sample

LEAST_SPREAD = 0.04


class Priors(NamedTuple):
    """As fractions of a margin."""

    recall_error: float
    swing_error: float
    swing_spread: float | None  # None to measure it from the poll
    pull: float  # how much of the last national margin is expected to fade


_US_PRESIDENT = Priors(recall_error=0.05, swing_error=0.06, swing_spread=LEAST_SPREAD, pull=0.75)
_ELSEWHERE = Priors(recall_error=0.10, swing_error=math.inf, swing_spread=None, pull=0)


def priors_of(sample: Sample) -> Priors:
    """The defaults for this kind of election, unless the settings give others."""
    settings = sample.settings
    priors = _US_PRESIDENT if sample.election.presidential else _ELSEWHERE
    if settings.recall_error is not None:
        priors = priors._replace(recall_error=settings.recall_error / 100)
    if settings.swing_error is not None:
        priors = priors._replace(swing_error=settings.swing_error / 100)
    if settings.swing_spread is not None:
        priors = priors._replace(swing_spread=settings.swing_spread / 100)
    # A poll without regions is of the nation, which cannot swing apart from itself.
    return priors._replace(swing_spread=0) if sample.election.regions.whole else priors


def expected_swing(sample: Sample, pull: float) -> Floats:
    """By option: part of the last national margin goes back toward a tie."""
    signs = np.array([{"dem": 1.0, "rep": -1.0}.get(option, 0) for option in sample.election.options])
    return np.asarray(-pull * sample.election.last_margin / 2 * signs)


def main_options(sample: Sample, last: Floats) -> Bools:
    """The two options whose margin the priors are about: dem and rep, or else the largest in the `last` result."""
    is_main = np.isin(sample.election.options, ["dem", "rep"])
    if is_main.sum() == 2:
        return is_main
    return np.isin(np.arange(len(last)), np.argsort(last)[-2:])
