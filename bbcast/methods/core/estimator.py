"""What a method's file gives, and the two usual kinds: an average of the answers, and a yardstick."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.align import Shares
from bbcast.io.problems import Log
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.sample import Sample
from bbcast.methods.core.swing import Swing
from bbcast.stats.mix import mix
from bbcast.stats.nation import population_mean
from bbcast.stats.noise import normalised


class Estimate(NamedTuple):
    """Shares by (option, draw, state); NaN where there is no forecast."""

    states: Floats
    weighted: Floats  # the survey-weighted states that make the nation
    nation: Floats


class Estimator(ABC):
    """One method, set up for one sample."""

    swing: Swing | None = None
    uses_past_vote = False
    resamples = True  # whether its full draws need the resampled sums, which cost the most

    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    @abstractmethod
    def estimate(self, batch: Batch) -> Estimate:
        """The shares in each draw of the batch."""

    @property
    def weighted_states(self) -> bool:
        """Whether its states are survey-weighted, if the wave has weights."""
        return self.sample.weighted_states

    def respondents(self, weighted: bool) -> Floats:
        """How many people each state's forecast rests on."""
        return np.asarray(self.sample.complete)

    def effective(self, weighted: bool, pooled: Bools | None = None) -> Floats:
        """What they are worth, as in `Sample.effective`. A mix of questions takes the least."""
        return np.asarray(self.sample.effective(weighted, pooled).min(0))

    def degrees_of_freedom(self) -> Floats:
        """For a test of each state's move."""
        return self.effective(self.weighted_states)

    def weighed_like(self, other: "Estimator") -> "Estimator":
        """This one, with the weights that the same method gives its sources in a wave of the same regions."""
        return self

    def review(self, log: Log) -> None:
        """Log any doubt about the inputs, or refuse them."""
        return


class Average(Estimator):
    """A forecast from each state's own answers. The nation is their mean, by population."""

    @abstractmethod
    def shares(self, batch: Batch, weighted: bool) -> Floats:
        """By (option, draw, state), before clipping and errors."""

    def estimate(self, batch: Batch) -> Estimate:
        states = weighted = batch.with_errors(normalised(self.shares(batch, weighted=True)))
        if batch.for_states and not self.weighted_states:
            states = batch.with_errors(normalised(self.shares(batch, weighted=False)))
        return Estimate(states, weighted, population_mean(weighted, batch.population))


class Question(Average):
    """The mean answer to one question."""

    def __init__(self, sample: Sample, question: str) -> None:
        super().__init__(sample)
        self._index = sample.asked.index(question)

    def shares(self, batch: Batch, weighted: bool) -> Floats:
        return np.asarray(batch.questions(weighted)[self._index])

    def respondents(self, weighted: bool) -> Floats:
        return np.asarray(self.sample.answered(weighted)[self._index])

    def effective(self, weighted: bool, pooled: Bools | None = None) -> Floats:
        return np.asarray(self.sample.effective(weighted, pooled)[self._index])


class Mixture(Average):
    """A weighted mean of the questions. A state that lacks one of them has no forecast."""

    @abstractmethod
    def weights(self, batch: Batch) -> Floats:
        """On own, social and winner, by draw and state; NaN where nobody answered every question asked."""

    def shares(self, batch: Batch, weighted: bool) -> Floats:
        return mix(self.weights(batch)[self.sample.positions], batch.questions(weighted))


class Yardstick(Estimator):
    """Figures from outside the poll."""

    def __init__(self, sample: Sample, shares: Shares) -> None:
        super().__init__(sample)
        self._shares = shares

    def estimate(self, batch: Batch) -> Estimate:
        states = self._shares.states[:, None]
        return Estimate(states, states, self._shares.nation[:, None, None])
