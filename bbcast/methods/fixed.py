"""A mix with fixed weights, for waves without the winner question."""

import numpy as np

from bbcast.arrays import Floats
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Mixture
from bbcast.methods.core.sample import Sample

_WEIGHTS = np.array([13, 59, 0]) / 72  # the paper's averages on own and social in 2020


class Fixed(Mixture):
    def weights(self, batch: Batch) -> Floats:
        return np.where(self.sample.complete > 0, _WEIGHTS[:, None, None], np.nan)


def estimator(sample: Sample) -> Fixed | None:
    return Fixed(sample) if sample.asked == ["own", "social"] else None
