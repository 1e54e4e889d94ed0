"""A wave's forecasts by every method, in one shape, so that tables and outcomes are written once."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.methods import BEST_FIRST, METHODS, RECOMMENDED
from bbcast.methods.core.model import Model
from bbcast.stats.nation import covered, is_enough


class Forecast(NamedTuple):
    """One method's shares as fractions, NaN where there are none. The nation is one state."""

    method: str
    point: Floats  # (option, state)
    draws: Floats | None = None  # (option, draw, state)
    n: Floats | None = None
    covered: float | None = None  # the nation's only: the fraction of the population that has a forecast
    recommended: Bools = np.zeros(1, bool)  # by state

    @property
    def known(self) -> Bools:
        """The states that it forecasts."""
        return np.asarray(~np.isnan(self.point[0]))

    def kept(self, methods: Collection[str]) -> Bools:
        """The states to show, given the names after --method."""
        if not methods or self.method in methods:
            return self.known
        return self.recommended & (RECOMMENDED in methods)


class Draws(NamedTuple):
    """Shares by method, each (option, draw, state)."""

    states: Mapping[str, Floats] = {}
    nation: Mapping[str, Floats] = {}


def draws_of(model: Model, for_states: bool) -> Draws:
    """All of a model's draws. The states' take much memory, so they are kept only `for_states`."""
    states: dict[str, list[Floats]] = {}
    nation: dict[str, list[Floats]] = {}
    for batch in model.draws(for_states):
        for method, estimate in batch.items():
            nation.setdefault(method, []).append(estimate.nation)
            if for_states:
                states.setdefault(method, []).append(estimate.states)
    return Draws(_joined(states), _joined(nation))


def _joined(batches: dict[str, list[Floats]]) -> dict[str, Floats]:
    return {method: np.concatenate(batches.pop(method), axis=1) for method in list(batches)}


def state_forecasts(model: Model, draws: Mapping[str, Floats]) -> list[Forecast]:
    """Each method's states. Yardsticks cover only the polled ones."""
    forecasts = []
    for method, estimator in model.estimators.items():
        point = model.point[method].states[:, 0]
        if METHODS[method].yardstick:
            forecasts.append(Forecast(method, np.where(model.sample.people > 0, point, np.nan)))
        else:
            forecasts.append(
                Forecast(method, point, draws.get(method), estimator.respondents(estimator.weighted_states))
            )
    return _with_recommended(forecasts)


def national_forecasts(model: Model, draws: Mapping[str, Floats]) -> list[Forecast]:
    """The nation, by each method that covers enough of it."""
    forecasts, population = [], model.sample.population
    for method, estimator in model.estimators.items():
        estimate = model.point[method]
        point, fraction = estimate.nation[:, 0], covered(estimate.weighted, population)
        if METHODS[method].yardstick:
            forecasts.append(Forecast(method, point))
        elif is_enough(fraction):
            counted = ~np.isnan(estimate.weighted[0, 0]) & (population > 0)
            n = estimator.respondents(weighted=True)[counted].sum(keepdims=True)
            forecasts.append(Forecast(method, point, draws.get(method), n, fraction))
    return _with_recommended(forecasts)


def _with_recommended(forecasts: list[Forecast]) -> list[Forecast]:
    """Those that forecast anything, with the best one marked."""
    by_method = {each.method: each for each in forecasts if each.known.any()}
    best = next((method for method in BEST_FIRST if method in by_method), None)
    return [each._replace(recommended=each.known & (each.method == best)) for each in by_method.values()]


class WaveForecasts(NamedTuple):
    model: Model
    states: list[Forecast]
    nation: list[Forecast]

    @staticmethod
    def of(model: Model, draws: Draws) -> "WaveForecasts":
        return WaveForecasts(model, state_forecasts(model, draws.states), national_forecasts(model, draws.nation))

    @property
    def label(self) -> str:
        return self.model.sample.wave.label

    def kept(self, national: bool) -> list[Forecast]:
        """The nation's or the states' forecasts that --method keeps."""
        methods = self.model.sample.settings.methods
        return [each for each in (self.nation if national else self.states) if each.kept(methods).any()]
