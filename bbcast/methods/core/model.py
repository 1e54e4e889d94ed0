"""Every method that a wave allows, run on the same draws."""

from collections.abc import Iterator
from importlib import import_module

import numpy as np

from bbcast.arrays import Random
from bbcast.methods import METHODS
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Estimate, Estimator
from bbcast.methods.core.sample import Sample
from bbcast.methods.core.swing import Swing
from bbcast.stats.sampling import draw_sums


def random_numbers(seed: int) -> Random:
    """A new generator. Each wave starts one, so that adding or renaming a wave moves no other's intervals."""
    return np.random.Generator(np.random.SFC64(seed))


class Model:
    """A sample's estimators and their point forecasts, by method."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.estimators: dict[str, Estimator] = {}
        for name in METHODS:
            if estimator := import_module(f"bbcast.methods.{name}").estimator(sample):
                self.estimators[name] = estimator
        batch = Batch(sample, sample.sums)
        self.point = {name: estimator.estimate(batch) for name, estimator in self.estimators.items()}

    @property
    def uses_past_vote(self) -> bool:
        return any(estimator.uses_past_vote for estimator in self.estimators.values())

    @property
    def swing(self) -> Swing | None:
        """The account of the method that has one."""
        return next((estimator.swing for estimator in self.estimators.values() if estimator.swing), None)

    def estimates(self, batch: Batch) -> dict[str, Estimate]:
        """A batch's shares by each method that rests on the poll."""
        return {name: each.estimate(batch) for name, each in self.estimators.items() if not METHODS[name].yardstick}

    def draws(self, for_states: bool) -> Iterator[dict[str, Estimate]]:
        """Batches of draws with every part of the uncertainty. Unless `for_states`, only the nation's count."""
        sample = self.sample
        rng = random_numbers(sample.settings.seed)
        for drawn in draw_sums(sample.totals.sums, sample.totals.samplers, sample.settings.draws, rng):
            yield self.estimates(Batch(sample, sample.terms.sums(drawn), rng, errors=True, for_states=for_states))
