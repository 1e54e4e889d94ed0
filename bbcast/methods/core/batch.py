"""A batch of a sample's draws. The point forecast is a batch of one, with no noise."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Random, ratio
from bbcast.methods.core.sample import Sample
from bbcast.stats.fit import Slopes, fit, moments
from bbcast.stats.noise import small_state_scale, with_error
from bbcast.stats.terms import Sums


class Errors(NamedTuple):
    """Standard normals behind the errors that no sample size removes. Every method gets the same ones."""

    shared: Floats  # (option, draw, 1)
    by_state: Floats  # (option, draw, state)
    rng: Random  # for a method that needs more, without moving the others' draws

    @staticmethod
    def drawn(sample: Sample, draws: int, rng: Random) -> "Errors":
        options, states = sample.poll.options, sample.poll.regions
        shared = rng.standard_normal((options, draws, 1))
        return Errors(shared, rng.standard_normal((options, draws, states)), rng.spawn(1)[0])


class Batch:
    """With `rng`, the sums are resampled ones, and small states get their extra noise.

    With `errors` too, it is a full draw. Without them it has only the noise that can differ between two waves.
    Unless `for_states`, only the nation's figures will be used.
    """

    def __init__(
        self,
        sample: Sample,
        sums: Sums,
        rng: "Random | None" = None,
        errors: Errors | None = None,
        for_states: bool = True,
    ) -> None:
        self.sample, self.sums, self.rng, self.for_states = sample, sums, rng, for_states
        self._questions: dict[bool, Floats] = {}
        self._noise: Floats | None = None
        self.errors = errors
        if rng is not None:
            normals = rng.standard_normal((len(sample.answer_root), sums.complete.size))
            self._noise = (sample.answer_root @ normals).reshape(sums.plain.shape)

    @property
    def population(self) -> Floats:
        """How much each state counts in the nation. Where that is its sum of survey weights, a draw redoes it."""
        return self.sums.weight if self.sample.election.population is None else self.sample.population

    def questions(self, weighted: bool) -> Floats:
        """The mean answers, by (question asked, option, draw, state); NaN where a state has none."""
        if weighted not in self._questions:
            totals = self.sums.weighted if weighted else self.sums.plain
            sizes = totals.sum(1) * self.sample.has_answers(weighted)[:, None]
            means = totals * ratio(1, sizes)[:, None]
            if self._noise is not None:
                means += self._noise * small_state_scale(self.sample.effective(weighted))[:, None, None]
            self._questions[weighted] = means
        return self._questions[weighted]

    @cached_property
    def slopes(self) -> Slopes:
        """The paper's fit, redone for each draw. The sample must have one."""
        sample = self.sample
        assert sample.fit is not None
        if self.sums is sample.sums:
            return sample.fit.slopes
        return fit(moments(self.sums, sample.asked, sample.complete), sample.complete, sample.fit.pooled).slopes

    def with_errors(self, shares: Floats) -> Floats:
        """The shares with the shared error and each state's own, in a full draw."""
        return shares if self.errors is None else with_error(shares, self._poll_errors)

    @cached_property
    def _poll_errors(self) -> Floats:
        assert self.errors is not None
        shared = math.sqrt((self.sample.settings.shared_error / 100) ** 2 + self.sample.drift) * self.errors.shared
        return np.asarray(shared + self.sample.state_error * self.errors.by_state)
