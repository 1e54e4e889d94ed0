"""One run through a wave's draws, which feeds every outcome that is wanted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bbcast.arrays import Ints
from bbcast.methods.core.estimator import Estimate
from bbcast.methods.core.model import Model
from bbcast.outcomes.college import College
from bbcast.outcomes.given import Given
from bbcast.outcomes.seats import Seats
from bbcast.outcomes.summary import Summary


@dataclass
class Outcomes:
    """What is gathered from one method's draws. Whatever nobody asked for is None."""

    states: Summary | None = None
    nation: Summary | None = None
    college: College | None = None
    seats: Seats | None = None
    count: int = 0  # of the draws that were kept

    @property
    def is_wanted(self) -> bool:
        return any([self.states, self.nation, self.college, self.seats])

    def add(self, estimate: Estimate, numbers: Ints, given: Given | None) -> None:
        """A batch of draws with their numbers, less those in which `given` does not hold."""
        states, nation = estimate.states, estimate.nation
        if given:
            holds = given.holds(states)
            states, nation, numbers = states[:, holds], nation[:, holds], numbers[holds]
        if not len(numbers):
            return
        self.count += len(numbers)
        if self.states:
            self.states.add(states, numbers)
        if self.nation:
            self.nation.add(nation, numbers)
        if self.college:
            self.college.add(states)
        if self.seats:
            self.seats.add(states, nation)


def run_draws(model: Model, by_method: Mapping[str, Outcomes], given: Given | None) -> None:
    """Makes the model's draws once, and adds each method's to its outcomes."""
    wanted = {method: outcomes for method, outcomes in by_method.items() if outcomes.is_wanted}
    if not wanted:
        return
    for_states = given is not None or any(each.states or each.college or each.seats for each in wanted.values())
    done = 0
    for batch in model.batches(wanted, for_states):
        assert batch.errors is not None
        size = batch.errors.shared.shape[1]
        numbers = np.arange(done, done + size) + 1
        for method, outcomes in wanted.items():
            outcomes.add(model.estimators[method].estimate(batch), numbers, given)
        done += size
