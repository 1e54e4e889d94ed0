"""The codebook's lines for the vote in the last election."""

from collections.abc import Collection

from bbcast.elections.options import OTHER
from bbcast.survey.draft.ballots import Ballot
from bbcast.survey.draft.choices import Kind
from bbcast.survey.draft.guess import Guess, Reading, hint, sources_of
from bbcast.survey.draft.subjects import PRESIDENT
from bbcast.survey.draft.votes import Votes
from bbcast.survey.levels import DID_NOT_VOTE


def guess_past_vote(votes: Votes, options: Collection[str]) -> Guess | None:
    """The vote in the last election for the same office, in terms of this one's `options`."""
    contest = votes.contest
    race = contest.race or (votes.current[0].race if votes.current else "")
    ballots = [ballot for ballot in votes.past if ballot.race in ("", race or PRESIDENT)]
    if not ballots:
        return None
    ballots.sort(key=lambda ballot: (not ballot.is_own_vote, -(ballot.year or 9999)))
    last, *rivals = ballots
    now = contest.year or (votes.current[0].year if votes.current else None)
    if race == PRESIDENT and now and last.year and last.year < now - 4:
        return hint("past_vote", f"This is the vote of {last.year}, not of the last election.", [last.column])
    if last.column.is_coded or (last.is_us and options and "dem" not in options):
        note = "Under values, give the option that each answer stands for, or none for those who did not vote."
        return hint("past_vote", note, [last.column])

    doubt = last.doubt or _doubt(last, rivals, options)
    return Guess("past_vote", [_reading(last, options)], not doubt, doubt, [rival.column for rival in rivals])


def _reading(ballot: Ballot, options: Collection[str]) -> Reading:
    reading = Reading("past_vote", ballot.column)
    for answer, choice in ballot.choices.items():
        if choice.kind is Kind.UNCLEAR:
            reading.proposed[answer.cell] = OTHER
        elif choice.kind in (Kind.NO_ANSWER, Kind.UNDECIDED):
            reading.missing.append(answer.cell)
        elif choice.kind is Kind.NO_VOTE:
            reading.values[answer.cell] = DID_NOT_VOTE
        elif choice.kind is Kind.NAMED:
            reading.values[answer.cell] = choice.among(options)
        else:
            reading.values[answer.cell] = choice.option
    return reading


def _doubt(last: Ballot, rivals: list[Ballot], options: Collection[str]) -> str:
    if rivals and rivals[0].is_own_vote and last.year in (None, rivals[0].year):
        return f"The last election's vote could also be in {sources_of(rival.column for rival in rivals)}."
    unmatched = [answer for answer in last.answers(Kind.NAMED) if last.choices[answer].among(options) == OTHER]
    if not last.is_us and sum(answer.rows for answer in unmatched) > 0.1 * last.column.filled:
        return "Some of these are not among this election's options, and so count as other. Check which they are."
    return ""
