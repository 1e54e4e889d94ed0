"""The social question alone: how respondents' contacts will vote."""

from bbcast.methods.core.estimator import Question
from bbcast.methods.core.sample import Sample


def estimator(sample: Sample) -> Question | None:
    return Question(sample, "social") if "social" in sample.asked else None
