"""One wave's answers, as the model sees them."""

from typing import NamedTuple

from bbcast.arrays import Floats, Ints


class Answers(NamedTuple):
    boxes: list[Floats]  # an array per option, in any unit and of any number type; all 0 where unanswered
    turnout: Floats | None = None


class Poll(NamedTuple):
    region: Ints
    regions: int
    questions: dict[str, Answers]  # those asked, in the order own, social, winner
    weight: Floats | None = None
    past_vote: Ints | None = None  # an option's index, their number for any other party, or negative for none

    @property
    def options(self) -> int:
        """How many there are."""
        return len(next(iter(self.questions.values())).boxes)
