"""A published poll average, as a yardstick."""

from bbcast.methods.core.estimator import Yardstick
from bbcast.methods.core.sample import Sample


def estimator(sample: Sample) -> Yardstick | None:
    average = sample.election.polls_for(sample.wave.label)
    return Yardstick(sample, average) if average else None
