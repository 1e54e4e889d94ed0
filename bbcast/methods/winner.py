"""The winner question alone: the shares that respondents expect in their state."""

from bbcast.methods.core.estimator import Question
from bbcast.methods.core.sample import Sample


def estimator(sample: Sample) -> Question | None:
    return Question(sample, "winner") if "winner" in sample.asked else None
