"""Where the vote may be, in a file in which no column was recognised as it."""

from itertools import combinations

from bbcast.survey.draft import subjects
from bbcast.survey.draft.ballots import Ballot, could_be_a_ballot
from bbcast.survey.draft.choices import Kind, is_no_answer
from bbcast.survey.draft.columns import Answer, Column

_MOST_CODES = 12
_ABOUT_TAKING_PART = (
    r"\b(regist\w+|eligible|already|early|yet|plan\w*|intend\w*|going|likely|voted|did|have you|turn ?out)\b"
    r"|\bwill( you)?( be)? vot(e|ing)( in\b|$)"
)


def unrecognised_ballots(columns: list[Column]) -> list[Ballot]:
    """The columns that offer a choice among a few names or between yes and no, the likeliest first."""
    columns = [column for column in columns if not column.says(subjects.EARLIER, _ABOUT_TAKING_PART)]
    ballots = [Ballot.of(column) for column in columns if could_be_a_ballot(column)]
    ballots = [ballot for ballot in ballots if len(ballot.answers(Kind.NAMED, Kind.SIDE)) >= 2]
    ballots = [ballot for ballot in ballots if not ballot.is_a_rating]
    ballots = [ballot for ballot in ballots if _speaks_of_a_vote(ballot) or _is_yes_no_or_undecided(ballot)]
    return sorted(ballots, key=lambda ballot: (not _speaks_of_a_vote(ballot), not ballot.answers(Kind.UNDECIDED)))


def _speaks_of_a_vote(ballot: Ballot) -> bool:
    return ballot.column.says(subjects.VOTE) or ballot.race == "referendum"


def _is_yes_no_or_undecided(ballot: Ballot) -> bool:
    return ballot.is_yes_or_no and bool(ballot.answers(Kind.UNDECIDED))


def shaped_like_a_vote(columns: list[Column]) -> list[Column]:
    """The columns of bare codes in which two neighbouring codes share most of the answers, with a few small ones."""
    return [column for column in columns if column.is_coded and _is_a_two_way_race(_given_answers(column))]


def _given_answers(column: Column) -> list[Answer]:
    """The commonest first, without negative codes."""
    return [answer for answer in column.commonest if not is_no_answer(answer.label)]


def _is_a_two_way_race(answers: list[Answer]) -> bool:
    if not 3 <= len(answers) <= _MOST_CODES or not all(answer.cell.isdecimal() for answer in answers):
        return False
    first, second = answers[:2]
    are_neighbours = abs(int(first.cell) - int(second.cell)) == 1
    share_of_both = (first.rows + second.rows) / sum(answer.rows for answer in answers)
    # Two that take nearly everything are more often men and women, or yes and no.
    return are_neighbours and second.rows >= 0.4 * first.rows and 0.65 <= share_of_both <= 0.99


def put_to_different_people(columns: list[Column]) -> tuple[Column, Column] | None:
    """Two of the columns that nobody answered both of, the less answered first, as an early vote is."""
    answered = {column: column.rows_with(_given_answers(column)) for column in columns}
    for smaller, larger in combinations(sorted(columns, key=lambda column: answered[column].sum()), 2):
        if not (answered[smaller] & answered[larger]).any():
            return smaller, larger
    return None
