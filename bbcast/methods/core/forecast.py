"""A wave's point forecasts by every method, in one shape, so that tables and outcomes are written once."""

from collections.abc import Collection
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
    n: Floats | None = None
    effective_n: Floats | None = None
    weighted: bool | None = None  # whether survey weights apply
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


def state_forecasts(model: Model) -> list[Forecast]:
    """Each method's states. A yardstick has only those that are polled or forecast."""
    sample, forecasts = model.sample, []
    of_interest = sample.people > 0
    for method, estimate in model.point.items():
        if not METHODS[method].yardstick:
            of_interest |= ~np.isnan(estimate.states[0, 0])
    for method, estimator in model.estimators.items():
        point, weighted = model.point[method].states[:, 0], estimator.weighted_states
        if METHODS[method].yardstick:
            forecasts.append(Forecast(method, np.where(of_interest, point, np.nan)))
            continue
        n, effective_n = estimator.respondents(weighted), estimator.effective(weighted)
        has_weights = weighted and sample.poll.weight is not None
        forecasts.append(Forecast(method, point, n, effective_n, has_weights))
    return _with_recommended(forecasts)


def national_forecasts(model: Model) -> list[Forecast]:
    """The nation, by each method that covers enough of it."""
    forecasts, population = [], model.sample.population
    has_weights = model.sample.poll.weight is not None
    for method, estimator in model.estimators.items():
        estimate = model.point[method]
        point, fraction = estimate.nation[:, 0], covered(estimate.weighted, model.sample.region_sizes)
        if METHODS[method].yardstick:
            forecasts.append(Forecast(method, point))
        elif is_enough(fraction):
            counted = ~np.isnan(estimate.weighted[0, 0]) & (population > 0)
            n = estimator.respondents(weighted=True)[counted].sum(keepdims=True)
            effective_n = estimator.effective(weighted=True, pooled=counted)
            forecasts.append(Forecast(method, point, n, effective_n, has_weights, fraction))
    return _with_recommended(forecasts)


def _with_recommended(forecasts: list[Forecast]) -> list[Forecast]:
    """Those that forecast anything, with the best one in each state marked."""
    by_method = {}
    for forecast in forecasts:
        if forecast.known.any():
            by_method[forecast.method] = forecast._replace(recommended=np.zeros_like(forecast.known))
    taken: Bools = np.zeros(1, bool)
    for method in BEST_FIRST:
        if best := by_method.get(method):
            by_method[method] = best._replace(recommended=best.known & ~taken)
            taken = taken | best.known
    return list(by_method.values())


class WaveForecasts(NamedTuple):
    model: Model
    states: list[Forecast]
    nation: list[Forecast]

    @staticmethod
    def of(model: Model) -> "WaveForecasts":
        return WaveForecasts(model, state_forecasts(model), national_forecasts(model))

    @property
    def label(self) -> str:
        return self.model.sample.wave.label

    def kept(self, national: bool) -> list[Forecast]:
        """The nation's or the states' forecasts that --method keeps."""
        methods = self.model.sample.settings.methods
        return [each for each in (self.nation if national else self.states) if each.kept(methods).any()]
