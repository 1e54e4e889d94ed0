"""Which columns describe the sample rather than the answers: id, weight, state, date and completion."""

import re
from collections import Counter
from datetime import timedelta
from itertools import product

import numpy as np

from bbcast.arrays import Floats
from bbcast.elections.regions import fips_states, us_state
from bbcast.io.dates import EPOCH, read_dates
from bbcast.io.text import key, name_key
from bbcast.survey.draft.choices import says_nothing, without_number
from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.guess import Guess, Reading, hint, sources_of
from bbcast.survey.unread import WEIGHT_NAME

_RESPONDENT_ID = (
    r"\b(case|resp|respondent|response|participant|panel\w*|person|user|record|interview|subject|unique|submission) ?"
    r"(id|identifier|no|nr|num|number|key)\b|^(id|uid|uuid|guid|rid|record|serial|respondent|lfdn|prolific pid)$"
)
_NOT_A_RESPONDENT = r"\b(collector|interviewer|household|hh|survey|party|state|county|region|cluster|psu|wave)\b"

_BODY_WEIGHT = r"\b(kg|kilos?|kilograms?|lbs?|pounds|body|your weight|weigh|birth|height)\b"
_LIKELY_VOTERS = r"\b(lv|likely|turnout)\b|\blv(w|weight)|(wt|wgt|weight)lv\b"
_PARTIAL_WEIGHT = r"\b(base|design|raw|initial|household|hh|rep\w*|untrimmed|post|rv)\b"

_STATE = r"state(?!ment)|\b(fips|stusps|st|live|reside\w*)\b"
_ANOTHER_STATE = r"\b(born|birth\w*|grew|grow|work\w*|previous\w*|moved?|visit\w*|school)\b"
_REGION = r"\b(state|region|province|prov|bundesland|lan|canton|kanton|comunidad|provincia|provincie|fylke|regione)\b"

_DATE = r"date|time|\b(day|datum|fecha|submitted|started|ended|completed|created|finished|start|end)\b"
_ANOTHER_DATE = r"\b(birth\w*|born|dob|regist\w+|election|joined|signup|voted?|duration|export\w*|invit\w+)\b"
_LAST_DATE = r"\b(end\w*|submit\w*|complet\w+|finish\w*|interview)\b"
_LONGEST_FIELDWORK = 5 * 366  # days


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
        note = (
            "Its values repeat, and only the last row of each id would count. That is right for a panel with --every."
        )
        return hint("id", note, named[:1])

    first = columns[0]
    is_whole = first.is_numeric and (first.numbers % 1 == 0).all()
    if first.name and first.is_opaque and is_whole and first.distinct == len(first.cells) >= 20:
        return Guess("id", [Reading("id", first)], sure=True, note="Found by its values: a different one in each row.")
    return None


def _is_unique(column: Column) -> bool:
    return column.distinct >= 0.98 * column.filled and column.filled >= 0.5 * len(column.cells)


def is_named_as_weight(column: Column) -> bool:
    return WEIGHT_NAME.search(name_key(column.name)) is not None


def is_for_likely_voters(weight: Column) -> bool:
    return weight.says(_LIKELY_VOTERS)


def guess_weight(columns: list[Column]) -> Guess | None:
    columns = [column for column in columns if column.numbers.count() and not column.says(_BODY_WEIGHT)]
    named = [column for column in columns if _is_called_a_weight(column)]
    if not named:
        return _weight_by_values([column for column in columns if column.is_numeric])

    def rank(column: Column) -> tuple[bool, bool, bool]:
        is_main = name_key(column.name) in ("weight", "weights") or column.says(r"\bfinal")
        return not is_for_likely_voters(column), is_main, not column.says(_PARTIAL_WEIGHT)

    best, *others = sorted(named, key=rank, reverse=True)
    doubt = ""
    if others and rank(others[0]) == rank(best):
        doubt = "There is more than one weight. Until you choose, the poll is read unweighted."
    elif best.numbers.drop_nulls().is_between(35, 400).all() and (best.numbers % 1 == 0).all() and best.distinct > 10:
        doubt = "These could be body weights. Until you switch this on, the poll is read unweighted."
    notes = [doubt]
    if others:
        notes.append(f"Other weights: {sources_of(others)}.")
    if any(map(is_for_likely_voters, others)):
        notes.append("If you use a likely-voter weight, delete own_turnout, or turnout would count twice.")
    reading = Reading("weight", best, missing=_weight_codes(best))
    return Guess("weight", [reading], not doubt, " ".join(filter(None, notes)), others)


def _weight_codes(column: Column) -> list[str]:
    """The codes, such as -9 or 9999, that stand for no weight. Only weights of about 1 make them stand out."""
    numbers = column.numbers.drop_nulls().to_numpy()
    if np.median(numbers) > 5:
        return []
    codes = np.intersect1d(numbers, [-999, -99, -9, -8, -1, 999, 9999, 99999])
    return [f"{code:.0f}" for code in codes]


def _is_called_a_weight(column: Column) -> bool:
    """A question such as `How much weight do you give ...` has the word too, but whole numbers for answers."""
    if is_named_as_weight(column) and len(column.words.split()) <= 8:
        return True
    return column.says(r"\bweights?\b") and bool((column.numbers % 1 != 0).any())


def _weight_by_values(columns: list[Column]) -> Guess | None:
    """Weights are mostly scaled to average 1, which little else does."""
    found = []
    for column in columns:
        numbers = column.numbers.drop_nulls().to_numpy()
        if column.distinct >= 10 and numbers.min() >= 0 and abs(numbers.mean() - 1) < 0.02 and (numbers % 1).any():
            found.append(column)
    if not found:
        return None
    best, *others = found
    note = "Found by its values: they are positive and average 1."
    if others:
        note += f" So do those of {sources_of(others)}."
    is_sure = not others and (best.is_opaque or best.says(r"\b(w|factor|rim|rake\w*)\b"))
    return Guess("weight", [Reading("weight", best)], is_sure, note, others)


def _states_in(column: Column) -> Counter[str]:
    """The rows of each US state, if most of the column's answers are states."""
    states = Counter[str]()
    for answer in column.answers:
        if state := us_state(without_number(answer.label)):
            states[state] += answer.rows
    answers = [answer for answer in column.answers if not says_nothing(answer.label)]
    return states if 2 * states.total() > sum(answer.rows for answer in answers) else Counter()


def _no_region(column: Column) -> list[str]:
    """The cells that stand for no answer. Two letters, such as DK, are a region's code."""
    return [
        each.cell for each in column.answers if says_nothing(each.label) and not re.fullmatch("[a-z]{2}", each.words)
    ]


def could_be_states(column: Column) -> bool:
    """Whether the reader might take the column for states that were left unread."""
    if column.is_numeric and re.search(r"state(?!ment)|fips", column.name_words):
        return True
    states = [answer for answer in column.answers if us_state(answer.label)]
    return 2 * len(states) > len(column.answers) or bool(_states_in(column))


def guess_state(columns: list[Column], is_us: bool) -> Guess | None:
    """The US state, or unless the poll `is_us`, any other region."""
    columns = [column for column in columns if not column.says(_ANOTHER_STATE)]
    return _state_by_name(columns) or (None if is_us else _region(columns)) or _state_by_code(columns)


def _state_by_name(columns: list[Column]) -> Guess | None:
    found = []
    for column in columns:
        states = _states_in(column)
        # A code or two, such as OK or MA, could be anything.
        is_spelled_out = any(
            len(answer.label) > 3 and us_state(without_number(answer.label)) for answer in column.answers
        )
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
    codes = {answer: us_state(without_number(answer.label)) for answer in best.answers}
    if any(state and not us_state(answer.label) for answer, state in codes.items()):  # as in (1) Alabama
        reading.values.update({answer.cell: state for answer, state in codes.items() if state})
    return Guess("state", [reading], is_sure, note, others)


def _state_by_code(columns: list[Column]) -> Guess | None:
    hints = []
    for column in [column for column in columns if column.is_coded]:
        missing = [each.cell for each in column.answers if says_nothing(each.label) or each.cell in ("98", "99")]
        codes = {key(answer.cell) for answer in column.answers if answer.cell not in missing}
        is_named = column.says(r"\b(\w*state(?!ment)\w*|fips)\b") and not column.says(r"\b(win|vote|senate|governor)\b")
        could_be_fips = bool(codes) and codes - {"72"} <= set(fips_states())
        # States numbered alphabetically would use 3, 7, 14 and 43, and stop at 52.
        must_be_fips = len(codes) >= 40 or column.says("fips") or (is_named and codes & {"53", "54", "55", "56"})
        if "72" in codes:
            missing.append("72")  # Puerto Rico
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


def _days(column: Column, format: str | None = None) -> Floats | None:
    """The column's dates, if nearly all its cells are dates of one survey's fieldwork."""
    cells = column.cells.drop_nulls()
    if np.isnan(read_dates(cells.head(50), format).days).all():
        return None
    days = read_dates(cells, format).days
    days = days[~np.isnan(days)]
    return days if len(days) >= 0.9 * len(cells) and np.ptp(days) < _LONGEST_FIELDWORK else None


def guess_date(columns: list[Column]) -> Guess | None:
    def rank(column: Column) -> tuple[bool, bool, bool, bool]:
        is_full = column.filled >= 0.9 * len(column.cells)
        return column.is_named("date"), is_full, column.says(_LAST_DATE), column.says(_DATE)

    possible = [column for column in columns if column.filled and not column.says(_ANOTHER_DATE)]
    possible = [column for column in possible if column.says(_DATE) or not column.is_numeric]
    for column in sorted(possible, key=rank, reverse=True):
        if not column.is_named("date") and _days(column) is None:
            continue
        if read_dates(column.cells.drop_nulls()).ambiguous.any():
            return _date_with_format(column)
        is_sure = column.says(_DATE) or column.is_opaque
        return Guess(
            "date", [Reading("date", column)], is_sure, "" if is_sure else "Check that this is the interview's."
        )
    return None


def _date_with_format(column: Column) -> Guess:
    """Dates that read day first or month first. The draft proposes the order that gives the shorter fieldwork."""
    note = "These dates could be day first or month first."
    spans = {}
    clocks = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
    for order, mark, year, clock in product((("%m", "%d"), ("%d", "%m")), "/.-", ("%Y", "%y"), clocks):
        format = mark.join([*order, year]) + clock
        if (days := _days(column, format)) is not None:
            spans[format] = np.ptp(days)
    if not spans:
        return hint("date", f"{note} Give their format.", [column])
    reading = Reading("date", column, settings={"format": min(spans, key=lambda format: spans[format])})
    return Guess("date", [reading], sure=False, note=f"{note} Check the format.")


def fieldwork_year(date: Guess | None) -> int | None:
    """The year of the middle interview, which is the same whether the day or the month comes first."""
    days = _days(date.columns[0]) if date and date.columns else None
    return None if days is None else (EPOCH + timedelta(float(np.median(days)))).year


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
