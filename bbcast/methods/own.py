"""The own question alone: how respondents will vote themselves."""

from bbcast.methods.core.estimator import Question
from bbcast.methods.core.sample import Sample


def estimator(sample: Sample) -> Question | None:
    return Question(sample, "own") if "own" in sample.asked else None
