"""One wave's answers, as the model sees them."""

from typing import NamedTuple

from bbcast.arrays import Bools, Floats, Ints


class Answers(NamedTuple):
    shares: Floats  # (option, respondent); all 0 where unanswered
    answered: Bools
    turnout: Floats | None = None


class Poll(NamedTuple):
    region: Ints
    regions: int
    questions: dict[str, Answers]  # those asked, in the order own, social, winner
    weight: Floats | None = None
    past_vote: Ints | None = None  # an option's index, or negative
