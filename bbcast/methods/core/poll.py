"""From a wave to the arrays that forecasts use."""

from collections.abc import Sequence

import numpy as np

from bbcast.arrays import Ints
from bbcast.stats.poll import Answers, Poll
from bbcast.survey.fields import TURNOUTS
from bbcast.survey.people import match
from bbcast.survey.wave import Wave


def poll_of(wave: Wave, regions: int, earlier: Sequence[Wave] = ()) -> Poll:
    """The wave's answers. Past votes that it did not ask for come from the `earlier` waves, by id."""
    questions = {}
    for name in wave.questions:
        turnout = wave.numbers(TURNOUTS[name]) if name in TURNOUTS else None
        questions[name] = Answers(wave.boxes(name), turnout)
    past_vote = _past_votes(wave, earlier) if wave.asks("own") else None
    return Poll(wave.region, regions, questions, wave.weight, past_vote)


def is_sparser(past_vote: Ints, other: Ints) -> bool:
    """Whether so few have a past vote, compared with another wave, that most cannot have been asked."""
    return bool((past_vote >= 0).mean() < (other >= 0).mean() / 2)


def _past_votes(wave: Wave, earlier: Sequence[Wave]) -> Ints | None:
    """A later wave lends nothing, so that adding one changes no published forecast."""
    lenders = [each for each in earlier if each.asks("past_vote")]
    if not lenders and not wave.asks("past_vote"):
        return None
    votes = wave.codes("past_vote") if wave.asks("past_vote") else np.full(len(wave.region), -1)
    if lenders and is_sparser(votes, lenders[0].codes("past_vote")):
        votes = votes.copy()
        for lender in lenders:
            matches = match(wave, lender)
            blank = votes[matches.rows] < 0
            votes[matches.rows[blank]] = lender.codes("past_vote")[matches.other_rows[blank]]
    return votes if (votes >= 0).any() else None
