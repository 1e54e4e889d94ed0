"""The winner question alone: the shares that respondents expect in their state."""

import numpy as np

from bbcast.arrays import Floats
from bbcast.errors import BbcastError
from bbcast.io.problems import Log
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Question
from bbcast.methods.core.sample import Sample

# Expected shares overstate a state's lean by about a third. Chances of winning turn any clear lean into a landslide.
_LANDSLIDE, _MAX_STRETCH, _MAX_BIAS = 0.4, 1.4, 0.15
_MIN_PEOPLE = 5


class Winner(Question):
    def review(self, log: Log) -> None:
        """Refuses answers that are chances of winning. Without a baseline it cannot be sure, and only warns."""
        sample, baseline = self.sample, self.sample.election.baseline
        people = self.respondents(weighted=False)
        if people.sum() < _MIN_PEOPLE:
            return
        *others, expected = Batch(sample, sample.sums).questions(weighted=False)[:, :, 0]
        if baseline:
            others.append(baseline.states)
        lead = _mean_lead(expected, expected, people)
        leads = [_mean_lead(shares, expected, people) for shares in others]
        usual = max((each for each in leads if not np.isnan(each)), default=np.inf)
        if lead <= max(_LANDSLIDE, _MAX_STRETCH * usual + _MAX_BIAS):
            return
        cause = (
            f"the winner answers in wave {sample.wave.label} look like chances of winning, not vote shares: they give "
            f"the favourite a lead of {100 * lead:.0f} points, and nothing else gives it over {100 * usual:.0f}"
        )
        cure = "Ask what share of the vote each option will get, or leave the winner columns out"
        if baseline:
            log.refuse(BbcastError(cause, cure, sample.wave.files))
        else:
            log.warn(f"{cause[0].upper()}{cause[1:]}. {cure}.")


def _mean_lead(shares: Floats, expected: Floats, people: Floats) -> float:
    """The lead in these shares of each state's expected winner over its expected runner-up, averaged over people."""
    top_two = np.argsort(np.nan_to_num(expected), axis=0)[-2:]
    runner_up, favourite = np.take_along_axis(shares, top_two, axis=0)
    known = ~np.isnan(favourite + expected[0])
    return float(np.average((favourite - runner_up)[known], weights=people[known])) if known.any() else np.nan


def estimator(sample: Sample) -> Winner | None:
    return Winner(sample, "winner") if "winner" in sample.asked else None
