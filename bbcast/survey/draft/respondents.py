"""Which columns give a respondent's id, and say whether they finished."""

import re

from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.guess import Guess, Reading, hint

_RESPONDENT_ID = (
    r"\b(case|resp|respondent|response|participant|panel\w*|person|user|record|interview|subject|unique|submission) ?"
    r"(id|identifier|no|nr|num|number|key)\b|^(id|uid|uuid|guid|rid|record|serial|respondent|lfdn|prolific pid)$"
)
_NOT_A_RESPONDENT = r"\b(collector|interviewer|household|hh|survey|party|state|county|region|cluster|psu|wave)\b"


def guess_id(columns: list[Column]) -> Guess | None:
    has_waves = any(column.is_named("wave") for column in columns)
    named = [column for column in columns if column.is_named("id")]
    named += [
        column for column in columns if re.search(_RESPONDENT_ID, column.name_words) or column.says(_RESPONDENT_ID)
    ]
    named += [column for column in columns if column.says(r"\bid$") and _is_unique(column)]
    named = [column for column in named if column.filled and not column.says(_NOT_A_RESPONDENT)]
    for column in named:
        if _is_unique(column) or has_waves or (column.is_named("id") and column.distinct >= 0.8 * column.filled):
            return Guess("id", [Reading("id", column)], sure=True)
    if named:
        note = "Its values repeat, and only one row of each id would count. That is right for a panel with --every."
        return hint("id", note, named[:1])

    first = columns[0]
    is_whole = first.is_numeric and not first.has_fractions
    if first.name and first.is_opaque and is_whole and first.distinct == len(first.cells) >= 20:
        return Guess("id", [Reading("id", first)], sure=True, note="Found by its values: a different one in each row.")
    return None


def _is_unique(column: Column) -> bool:
    return column.distinct >= 0.98 * column.filled and column.filled >= 0.5 * len(column.cells)


def unfinished_filter(columns: list[Column]) -> dict[str, str]:
    """A `keep` table that would leave out those who did not finish, if the export has any."""
    for column in columns:
        if not re.fullmatch(r"finished|completed?|(\w+ )?status|disposition", column.name_words):
            continue
        complete = r"completed?|finished" if "stat" in column.name_words else r"completed?|true|yes|1"
        done = [answer for answer in column.answers if re.fullmatch(complete, answer.words)]
        if len(done) == 1 and len(column.answers) > 1:
            return {column.source: done[0].cell}
    return {}
