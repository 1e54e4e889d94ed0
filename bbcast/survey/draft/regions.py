"""Which column holds the US state, or another country's region."""

import re
from collections import Counter

from bbcast.elections.regions import fips_states, us_state
from bbcast.io.text import key
from bbcast.survey.draft.choices import plain_label, says_nothing
from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.guess import Guess, Reading, hint, sources_of
from bbcast.survey.unread import STATE_CODES_NAME

_PUERTO_RICO = "72"  # its FIPS code
_STATE = r"state(?!ment)|\b(fips|stusps|st|live|reside\w*)\b"
_ANOTHER_STATE = r"\b(born|birth\w*|grew|grow|work\w*|previous\w*|moved?|visit\w*|school)\b"
_REGION = r"\b(state|region|province|prov|bundesland|lan|canton|kanton|comunidad|provincia|provincie|fylke|regione)\b"


def guess_state(columns: list[Column], is_us: bool) -> Guess | None:
    """The US state, or unless the poll `is_us`, any other region."""
    columns = [column for column in columns if not column.says(_ANOTHER_STATE)]
    return _state_by_name(columns) or (None if is_us else _region(columns)) or _state_by_code(columns)


def could_be_states(column: Column) -> bool:
    """Whether the reader might take the column for states that were left unread."""
    if column.is_numeric and STATE_CODES_NAME.search(column.name_words):
        return True
    states = [answer for answer in column.answers if us_state(answer.label)]
    return 2 * len(states) > len(column.answers) or bool(_states_in(column))


def _states_in(column: Column) -> Counter[str]:
    """The rows of each US state, if most of the column's answers are states."""
    states = Counter[str]()
    for answer in column.answers:
        if state := us_state(plain_label(answer.label)):
            states[state] += answer.rows
    answers = [answer for answer in column.answers if not says_nothing(answer.label)]
    return states if 2 * states.total() > sum(answer.rows for answer in answers) else Counter()


def _no_region(column: Column) -> list[str]:
    """The cells that stand for no answer. Two letters, such as DK, are a region's code."""
    return [
        each.cell for each in column.answers if says_nothing(each.label) and not re.fullmatch("[a-z]{2}", each.words)
    ]


def _state_by_name(columns: list[Column]) -> Guess | None:
    found = []
    for column in columns:
        states = _states_in(column)
        # A code or two, such as OK or MA, could be anything.
        is_spelled_out = any(len(answer.label) > 3 and us_state(plain_label(answer.label)) for answer in column.answers)
        if states and (column.says(_STATE) or len(states) > 3 or is_spelled_out):
            found.append(column)
    if not found:
        return None

    def rank(column: Column) -> tuple[bool, bool]:
        return column.is_named("state"), column.says(_STATE)

    best, *others = sorted(found, key=rank, reverse=True)
    others = [column for column in others if _states_in(column) != _states_in(best)]
    missing = _no_region(best)
    is_sure = not others or rank(others[0]) < rank(best)
    note = f"States are also in {sources_of(others)}." if others else ""
    reading = Reading("state", best, missing=missing)
    codes = {answer: us_state(plain_label(answer.label)) for answer in best.answers}
    if any(state and not us_state(answer.label) for answer, state in codes.items()):  # as in (1) Alabama
        reading.values.update({answer.cell: state for answer, state in codes.items() if state})
    return Guess("state", [reading], is_sure, note, others)


def _state_by_code(columns: list[Column]) -> Guess | None:
    hints = []
    for column in [column for column in columns if column.is_coded]:
        missing = [each.cell for each in column.answers if says_nothing(each.label) or each.cell in ("98", "99")]
        codes = {key(answer.cell) for answer in column.answers if answer.cell not in missing}
        is_named = column.says(r"state(?!ment)|\bfips\b") and not column.says(r"\b(win|vote|senate|governor)\b")
        could_be_fips = bool(codes) and codes - {_PUERTO_RICO} <= set(fips_states())
        # States numbered alphabetically would use 3, 7, 14 and 43, and stop at 52.
        must_be_fips = len(codes) >= 40 or column.says("fips") or (is_named and codes & {"53", "54", "55", "56"})
        if _PUERTO_RICO in codes:
            missing.append(_PUERTO_RICO)
        reading = Reading("state", column, missing=missing, settings={"codes": "fips"})
        if could_be_fips and must_be_fips:
            return Guess("state", [reading], sure=True)
        if could_be_fips and is_named:
            hints.append(Guess("state", [reading], sure=False, note="Check that these are FIPS codes."))
        elif is_named:
            hints.append(hint("state", "These are not FIPS codes. Under values, give each code's state.", [column]))
    return hints[0] if hints else None


def _region(columns: list[Column]) -> Guess | None:
    found = [column for column in columns if column.is_named("state")]
    for column in columns:
        is_short = len(column.words.split()) <= 4 or column.says(r"\b(live|living|reside|wohnen|bor|habitez|vive)\b")
        if column.says(_REGION) and is_short and len(column.answers) > 1 and not column.is_coded:
            found.append(column)
    if not found:
        return None
    best = found[0]
    missing = _no_region(best)
    # Those without a region would be left out of a forecast.
    placed = best.filled - sum(answer.rows for answer in best.answers if answer.cell in missing)
    is_sure = best.is_named("state") or placed >= 0.95 * len(best.cells)
    note = "" if is_sure else "A forecast would leave out the many who have no region."
    return Guess("state", [Reading("state", best, missing=missing)], is_sure, note)
