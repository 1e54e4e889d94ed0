"""Two waves cut down to what both asked, so that a change of questionnaire is no move."""

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.methods.core.model import Model
from bbcast.methods.core.poll import is_sparser
from bbcast.methods.core.sample import Sample
from bbcast.stats.poll import Answers, Poll
from bbcast.survey.people import Matches


def comparable(before: Model, after: Model, matches: Matches) -> tuple[Model, Model] | None:
    """The two models themselves if their waves asked the same, else new ones. None if they share no question."""
    first, second = before.sample.poll, after.sample.poll
    if not first.questions.keys() & second.questions.keys():
        return None
    old, new = _cut_to(first, second), _cut_to(second, first)
    if "own" in old.questions:
        old_votes, new_votes = _shared_past_votes(first, second, matches)
        old, new = old._replace(past_vote=old_votes), new._replace(past_vote=new_votes)
    days = after.sample.days  # or else the mere nearing of election day would be a move
    before, after = _with_poll(before, old, days), _with_poll(after, new, days)
    if before.uses_past_vote != after.uses_past_vote:
        before = _with_poll(before, old._replace(past_vote=None), days)
        after = _with_poll(after, new._replace(past_vote=None), days)
    return before, after


def _cut_to(poll: Poll, other: Poll) -> Poll:
    """The poll with only the questions, turnouts and weights that the other has too, and no past votes."""
    questions = {
        name: Answers(answers.boxes, _if_shared(answers.turnout, other.questions[name].turnout))
        for name, answers in poll.questions.items()
        if name in other.questions
    }
    return Poll(poll.region, poll.regions, questions, _if_shared(poll.weight, other.weight))


def _if_shared(values: Floats | None, other: Floats | None) -> Floats | None:
    """The values, unless they vary here and not in the other wave."""
    return None if _varies(values) and not _varies(other) else values


def _varies(values: Floats | None) -> bool:
    return values is not None and bool(np.ptp(values) > 0)


def _shared_past_votes(first: Poll, second: Poll, matches: Matches) -> tuple[Ints | None, Ints | None]:
    """Each wave's own if both asked. Otherwise those of the people who are in both, from whichever wave has them."""
    old, new = first.past_vote, second.past_vote
    if old is not None and new is not None and not is_sparser(old, new) and not is_sparser(new, old):
        return old, new
    known = np.full(len(matches.rows), -1)
    for votes, rows in ((new, matches.other_rows), (old, matches.rows)):
        if votes is not None:
            known = np.where(votes[rows] >= 0, votes[rows], known)
    if matches.by_chance or not (known >= 0).any():
        return None, None
    old, new = np.full(len(first.region), -1), np.full(len(second.region), -1)
    old[matches.rows] = new[matches.other_rows] = known
    return old, new


def _with_poll(model: Model, poll: Poll, days: float) -> Model:
    sample = model.sample
    if list(map(id, _arrays(poll))) == list(map(id, _arrays(sample.poll))):
        if days == sample.days:
            return model
        poll = sample.poll
    return Model(Sample(sample.wave, poll, sample.election, sample.settings, sample.settings.draws > 0, days))


def _arrays(poll: Poll) -> list[object]:
    """All that cutting a poll down can drop or replace."""
    return [poll.weight, poll.past_vote, *(part for answers in poll.questions.values() for part in answers)]
