"""The previous result, unchanged, as a yardstick."""

from bbcast.methods.core.estimator import Yardstick
from bbcast.methods.core.sample import Sample


def estimator(sample: Sample) -> Yardstick | None:
    baseline = sample.election.baseline
    return Yardstick(sample, baseline) if baseline else None
