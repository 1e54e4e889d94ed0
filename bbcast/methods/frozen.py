"""The bootstrap's mix with the slopes of an earlier poll: the paper's "2018 parameters"."""

import numpy as np

from bbcast.arrays import Floats
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Mixture
from bbcast.methods.core.sample import Sample
from bbcast.stats.fit import Slopes
from bbcast.stats.mix import question_weights


class Frozen(Mixture):
    def __init__(self, sample: Sample, earlier: Slopes) -> None:
        super().__init__(sample)
        own = earlier.own if "own" in sample.asked else np.zeros_like(earlier.own)
        social = earlier.social if "social" in sample.asked else np.zeros_like(earlier.social)
        self._weights = question_weights(Slopes(own, social, earlier.independent), sample.complete)

    def weights(self, batch: Batch) -> Floats:
        return self._weights


def estimator(sample: Sample) -> Frozen | None:
    earlier = sample.election.earlier_slopes
    return Frozen(sample, earlier) if earlier and sample.fit else None
