"""Which ballots are this election's vote, the early vote and the last election's."""

import re
from dataclasses import dataclass

from bbcast.survey.draft import subjects
from bbcast.survey.draft.ballots import Ballot
from bbcast.survey.draft.choices import Kind, names_a_stranger
from bbcast.survey.draft.nominees import nominees
from bbcast.survey.draft.subjects import PRESIDENT, Contest


@dataclass(frozen=True)
class Votes:
    """A file's ballots, sorted out."""

    contest: Contest
    current: list[Ballot]  # of this race and year, the likeliest first
    early: list[Ballot]
    past: list[Ballot]
    other_races: list[Ballot]


def sort_ballots(ballots: list[Ballot], contest: Contest) -> Votes:
    """The ballots by the election that each is about."""
    past = [ballot for ballot in ballots if _is_past(ballot, ballots, contest)]
    present = [ballot for ballot in ballots if ballot not in past]
    ours = [ballot for ballot in present if _is_this_race(ballot, contest)]
    if not ours and not contest.race:
        ours = present  # the poll may be about a lesser race alone
    other_races = [ballot for ballot in present if ballot not in ours]
    if not ours:
        return Votes(contest, [], [], past, other_races)

    ours.sort(key=lambda ballot: (-evidence(ballot, contest), -ballot.voters.sum()))
    current = [ballot for ballot in ours if not ballot.is_early] or ours
    main = current[0]
    early = [ballot for ballot in ours if _is_early_vote(ballot, main)]
    early += [ballot for ballot in past if _is_early_vote_in_past_tense(ballot, main, contest)]
    current = [ballot for ballot in current if ballot not in early]
    past = [ballot for ballot in past if ballot not in early]
    return Votes(contest, current, early, past, other_races)


def _is_early_vote(ballot: Ballot, main: Ballot) -> bool:
    """Whether it gives the vote of those who were not asked the main question."""
    is_same_kind = ballot.is_us == main.is_us and ballot.is_yes_or_no == main.is_yes_or_no
    if ballot is main or not is_same_kind or not ballot.is_own_vote:
        return False
    same_race = ballot.race == main.race or not ballot.race or not main.race
    return same_race and (ballot.is_early or ballot.complements(main))


def _is_early_vote_in_past_tense(ballot: Ballot, main: Ballot, contest: Contest) -> bool:
    """The past tense alone means the early vote only where those who answer it skip the main question."""
    is_dated = ballot.column.says(subjects.EARLIER) or ballot.year not in (None, main.year)
    return not is_dated and ballot.is_own_vote and _is_this_race(ballot, contest) and ballot.complements(main)


def _is_past(ballot: Ballot, ballots: list[Ballot], contest: Contest) -> bool:
    column = ballot.column
    if contest.is_over(ballot.stated_year):
        return True
    if ballot.asks_intention and not re.search(subjects.EARLIER, column.name_words):
        return False
    if contest.year and ballot.year == contest.year:
        return False
    has_only_old_nominees = contest.is_over(ballot.year) and not ballot.looks_back and not column.says(subjects.EARLIER)
    if has_only_old_nominees and any(each.stated_year == ballot.year for each in ballots):
        return False  # another column has that election, so this is a rematch
    latest = max((each.year for each in ballots if each.year), default=0)
    if contest.is_over(ballot.year) or (not contest.year and ballot.year is not None and ballot.year < latest):
        return True
    return column.says(subjects.EARLIER) or (ballot.looks_back and not column.says(subjects.EARLY))


def _is_this_race(ballot: Ballot, contest: Contest) -> bool:
    if ballot.race:
        return ballot.race == (contest.race or PRESIDENT)
    has_nominees = contest.race == PRESIDENT and contest.year in nominees()
    return not (has_nominees and any(names_a_stranger(answer.label) for answer in ballot.answers(Kind.MAJOR)))


def evidence(ballot: Ballot, contest: Contest) -> int:
    """How strongly a ballot shows itself to be this election's vote."""
    has_the_nominees = ballot.nominees_year is not None and contest.year in (None, ballot.nominees_year)
    signs = [ballot.race == PRESIDENT, ballot.asks_intention, ballot.column.says(subjects.VOTE), ballot.looks_ahead]
    return 10 * ballot.is_own_vote + 5 * has_the_nominees + sum(signs)
