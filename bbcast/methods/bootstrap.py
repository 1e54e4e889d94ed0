"""The paper's Bayesian bootstrap: a mix of the questions, with weights fitted to each state's answers."""

from bbcast.arrays import Floats
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Mixture
from bbcast.methods.core.sample import Sample
from bbcast.stats.mix import question_weights


class Bootstrap(Mixture):
    def weights(self, batch: Batch) -> Floats:
        return question_weights(batch.slopes, self.sample.complete)


def estimator(sample: Sample) -> Bootstrap | None:
    return Bootstrap(sample) if sample.fit else None
