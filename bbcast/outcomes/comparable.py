"""Two waves cut down to what both have, so that a change of questionnaire, coverage or size is no move."""

import operator
from dataclasses import replace

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums
from bbcast.io.problems import too_many
from bbcast.methods.core.model import Model
from bbcast.methods.core.poll import is_sparser
from bbcast.methods.core.sample import TINY, Sample
from bbcast.settings import Settings
from bbcast.stats.poll import Answers, Poll
from bbcast.survey.people import Matches


def comparable(before: Model, after: Model, matches: Matches) -> tuple[Model, Model] | None:
    """Both waves' models, on the questions and regions that they share. None if there are none.

    The later one is `after` itself if nothing had to change. The earlier one weighs its sources as the later does.
    """
    first, second = before.sample.poll, after.sample.poll
    old, new = _cut_to(first, second), _cut_to(second, first)
    if "own" in old.questions:
        old_votes, new_votes = _shared_past_votes(first, second, matches)
        old, new = old._replace(past_vote=old_votes), new._replace(past_vote=new_votes)
    old, new = _in_shared_regions(old, new)
    if not old.questions:
        return None
    settings = after.sample.settings
    if old.weight is not None and before.sample.weighted_states != after.sample.weighted_states:
        settings = replace(settings, weighting="all")
    days = after.sample.days  # or else the mere nearing of election day would be a move
    before, after = _with_poll(before, old, settings, days), _with_poll(after, new, settings, days)
    if before.uses_past_vote != after.uses_past_vote:
        before = _with_poll(before, old._replace(past_vote=None), settings, days)
        after = _with_poll(after, new._replace(past_vote=None), settings, days)
    return before.weighed_like(after), after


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


def _in_shared_regions(first: Poll, second: Poll) -> tuple[Poll, Poll]:
    """Both polls, with each question and the past vote blank in the regions where only one of them has it."""
    old, new = {}, {}
    old_votes = new_votes = None
    for name in first.questions:
        old_sizes, new_sizes = _sizes(first, name), _sizes(second, name)
        in_old, in_new = _regions_with(first, old_sizes), _regions_with(second, new_sizes)
        if not (in_old & in_new).any():
            continue
        old[name] = _blanked(first, name, in_old & ~in_new)
        new[name] = _blanked(second, name, in_new & ~in_old)
        if name == "own" and first.past_vote is not None and second.past_vote is not None:
            in_old = _regions_with(first, old_sizes * (first.past_vote >= 0))
            in_new = _regions_with(second, new_sizes * (second.past_vote >= 0))
            old_votes = _filled(first.past_vote, (in_old & ~in_new)[first.region], -1)
            new_votes = _filled(second.past_vote, (in_new & ~in_old)[second.region], -1)
    return first._replace(questions=old, past_vote=old_votes), second._replace(questions=new, past_vote=new_votes)


def _sizes(poll: Poll, question: str) -> Floats:
    """How much each respondent counts in the question's mean."""
    boxes, turnout = poll.questions[question]
    sizes: Floats = np.logical_or.reduce([box > 0 for box in boxes]).astype(np.float64)
    for factor in (turnout, poll.weight):
        if factor is not None:
            sizes *= factor
    return sizes


def _regions_with(poll: Poll, sizes: Floats) -> Bools:
    return group_sums(poll.region, poll.regions, sizes) > TINY


def _blanked(poll: Poll, question: str, regions: Bools) -> Answers:
    answers = poll.questions[question]
    if not regions.any():
        return answers
    kept = ~regions[poll.region]
    return answers._replace(boxes=[box * kept for box in answers.boxes])


def _filled(votes: Ints, where: Bools, value: Ints | int) -> Ints:
    """The same array if nothing changes, so that its model need not be made again."""
    return np.where(where, value, votes) if where.any() else votes


def _shared_past_votes(first: Poll, second: Poll, matches: Matches) -> tuple[Ints | None, Ints | None]:
    """Each wave's own if both asked. Otherwise those of the people who are in both, from whichever wave has them."""
    old, new = first.past_vote, second.past_vote
    if old is not None and new is not None and not is_sparser(old, new) and not is_sparser(new, old):
        return _with_gaps_filled(old, new, matches)
    known = np.full(len(matches.rows), -1)
    for votes, rows in ((new, matches.other_rows), (old, matches.rows)):
        if votes is not None:
            known = np.where(votes[rows] >= 0, votes[rows], known)
    if not (known >= 0).any():
        return None, None
    old, new = np.full(len(first.region), -1), np.full(len(second.region), -1)
    old[matches.rows] = new[matches.other_rows] = known
    return old, new


def _with_gaps_filled(old: Ints, new: Ints, matches: Matches) -> tuple[Ints, Ints]:
    """Whoever gave a past vote in one wave has it in both, unless the rest disagree as strangers would."""
    from_new, from_old = np.full(len(old), -1), np.full(len(new), -1)
    from_new[matches.rows], from_old[matches.other_rows] = new[matches.other_rows], old[matches.rows]
    twice = (old >= 0) & (from_new >= 0)
    if too_many((old != from_new)[twice].sum(), twice.sum()):
        return old, new
    return _filled(old, (old < 0) & (from_new >= 0), from_new), _filled(new, (new < 0) & (from_old >= 0), from_old)


def _with_poll(model: Model, poll: Poll, settings: Settings, days: float) -> Model:
    sample = model.sample
    if _is_uncut(poll, sample.poll):
        if days == sample.days and settings is sample.settings:
            return model
        poll = sample.poll
    return Model(Sample(sample.wave, poll, sample.election, settings, settings.draws > 0, days))


def _is_uncut(poll: Poll, whole: Poll) -> bool:
    """Whether it has the very arrays of the whole poll."""
    arrays, all_arrays = _arrays(poll), _arrays(whole)
    return len(arrays) == len(all_arrays) and all(map(operator.is_, arrays, all_arrays))


def _arrays(poll: Poll) -> list[object]:
    """All that cutting a poll down can drop or replace."""
    return [poll.weight, poll.past_vote, *(part for answers in poll.questions.values() for part in answers)]
