"""Every method that a wave allows, run on the same draws."""

from collections.abc import Collection, Iterator
from copy import copy
from importlib import import_module

import numpy as np

from bbcast.arrays import Random, in_threads
from bbcast.methods import METHODS
from bbcast.methods.core.batch import Batch, Errors
from bbcast.methods.core.estimator import Estimator
from bbcast.methods.core.sample import Sample
from bbcast.methods.core.swing import Swing
from bbcast.stats.sampling import Resampler, batch_sizes, draw_threads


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

    def weighed_like(self, other: "Model") -> "Model":
        """This model, with the weights that each method gives its sources in the other."""
        twin, batch = copy(self), Batch(self.sample, self.sample.sums)
        twin.estimators, twin.point = dict(self.estimators), dict(self.point)
        for name in self.estimators.keys() & other.estimators.keys():
            estimator = self.estimators[name].weighed_like(other.estimators[name])
            if estimator is not self.estimators[name]:
                twin.estimators[name], twin.point[name] = estimator, estimator.estimate(batch)
        return twin

    def batches(self, methods: Collection[str], for_states: bool) -> Iterator[Batch]:
        """Full draws for these methods. A method's draws are the same whichever others are asked for.

        Threads make the next batches while one is in use. Each has its own generator, so their timing changes nothing.
        """
        sample, totals = self.sample, self.sample.totals
        sizes = batch_sizes(totals.sums, sample.settings.draws)
        sampling_rng, error_rng = random_numbers(sample.settings.seed).spawn(2)
        all_errors = (Errors.drawn(sample, size, error_rng) for size in sizes)
        if not any(self.estimators[name].resamples for name in methods):
            return (Batch(sample, sample.sums, errors=errors, for_states=for_states) for errors in all_errors)
        resampler = Resampler(totals.sums, totals.samplers)

        def resampled(size: int, rng: Random, errors: Errors) -> Batch:
            return Batch(sample, sample.terms.sums(resampler.draw(size, rng)), rng, errors, for_states)

        jobs = zip(sizes, sampling_rng.spawn(len(sizes)), all_errors, strict=True)
        return in_threads(lambda job: resampled(*job), jobs, draw_threads(totals.sums))
