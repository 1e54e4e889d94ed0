"""The `##` lines of a draft: what a column holds, and what is left to do when the vote was not found."""

import textwrap

from bbcast.errors import printable
from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.draft import Draft
from bbcast.survey.draft.unrecognised import put_to_different_people, shaped_like_a_vote

_WIDTH = 110
_SHOWN_ANSWERS = 8
_SHOWN_COLUMNS = 60

_VOTE_STEP = (
    "1. Look up the vote question and its answers in the poll's documentation. Then add a line like this one, "
    "here, with your own column and answers. List each answer under values, or under missing if it is none:"
)
_VOTE_LINE = 'own = { from = "COLUMN", values = { 1 = "dem", 2 = "rep", 3 = "other", 8 = "undecided" }, missing = [9] }'
_TWO_COLUMNS_LINE = 'own = [{ from = "EARLY_VOTE", values = { ... } }, { from = "INTENTION", values = { ... } }]'
_OPTIONAL_LINES = {
    "own_turnout": 'own_turnout = { from = "COLUMN", values = { 1 = 100, 2 = 50, 3 = 0 }, missing = [9] }',
    "past_vote": 'past_vote = { from = "COLUMN", values = { 1 = "dem", 2 = "rep", 3 = "none" }, missing = [9] }',
}


def remark(text: str, indent: str = "") -> list[str]:
    first, later = f"## {indent}", f"## {indent}{indent}"
    return textwrap.wrap(printable(text), _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def description(column: Column, most: int = _SHOWN_ANSWERS) -> list[str]:
    """The column's name and wording, and its commonest answers with their counts."""
    text = column.source
    if column.wording:
        text += f" ({shortened(column.wording, 120)})"
    answers = []
    for answer in column.commonest[:most]:
        label = f"{answer.cell} {answer.label}" if answer.has_label else answer.cell
        answers.append(f"{shortened(label, 50)} ({answer.rows:,})")
    if answers and len(column.answers) > len(answers):
        answers.append("...")
    return remark(f"{text}: {', '.join(answers)}" if answers else text, indent="  ")


def steps_left(draft: Draft) -> list[str]:
    """What the user must do for a draft that offers no question."""
    lines = remark("No column could be recognised as the vote, so this draft does not run yet. What is left to do:")
    lines += [*remark(_VOTE_STEP), f"##   {_VOTE_LINE}"]
    likely = _likely_votes(draft)
    if likely:
        lines += remark("In these columns two codes share most of the answers, as in a vote, a past vote or a guess:")
        lines += [line for column in likely for line in description(column, most=2 * _SHOWN_ANSWERS)]
    if pair := put_to_different_people(likely):
        early, intention = (column.source for column in pair)
        lines += remark(f"Nobody answered both {early} and {intention}. If the first is the early vote, use both:")
        lines.append(f"##   {_TWO_COLUMNS_LINE}")

    offered = {guess.field for guess in draft.guesses if guess.readings}
    optional = [f"##   {line}" for field, line in _OPTIONAL_LINES.items() if field not in offered]
    lines += remark("2. Run bbcast check on the file, with this codebook as --map. It names any answer not listed.")
    if optional:
        lines += remark("3. If the poll asks them, add the chance of voting in percent and the last election's vote:")
    return lines + optional


def other_columns(draft: Draft) -> list[str]:
    """The lists of answers that the draft mentions nowhere else."""
    shown = [] if draft.offers_question else _likely_votes(draft)
    columns = [column for column in _unmentioned(draft) if column not in shown]
    if not columns:
        return []
    lines = remark("Other columns, with their commonest values:")
    lines += [line for column in columns[:_SHOWN_COLUMNS] for line in description(column)]
    if len(columns) > _SHOWN_COLUMNS:
        lines += remark(f"And {len(columns) - _SHOWN_COLUMNS:,} more.")
    return lines


def _unmentioned(draft: Draft) -> list[Column]:
    mentioned = {column for guess in draft.guesses for column in guess.mentioned}
    return [column for column in draft.columns if column not in mentioned and len(column.commonest) > 1]


def _likely_votes(draft: Draft) -> list[Column]:
    return shaped_like_a_vote(_unmentioned(draft))[:_SHOWN_COLUMNS]
