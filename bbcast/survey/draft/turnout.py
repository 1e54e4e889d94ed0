"""Which columns say how likely a respondent is to vote, and how many of their contacts will."""

import re

import numpy as np

from bbcast.survey.draft import subjects
from bbcast.survey.draft.boxes import missing_codes
from bbcast.survey.draft.choices import is_no_answer, says_nothing, says_voted
from bbcast.survey.draft.columns import Answer, Column
from bbcast.survey.draft.guess import Guess, Reading, hint, sources_of
from bbcast.survey.draft.subjects import Contest

_LIKELIHOOD = (
    r"\b(likel\w+|chances?|certain|probab\w+|prob|wahrscheinlich\w*|sannolikt)\b.*\b(vot(e|ing)|ballot|wahl\w*|rosta)"
    r"|\belection\b.*\blikely\b.*\byou will (take part|participate)"
    r"|\bvot(e|ing) (likel\w+|prob\w*|chance|propensity)|turn ?out|\bwahl\w*wahrscheinlichkeit"
    r"|^(lv likel\w+|likely|likelihood|ltv)( [01])?( 10)?$|^lv( 0)? 10$"
)
_PLAN = r"\b(plan\w*|intend\w*|going|expect)( to| on)? vot(e|ing)\b|\bwill( you)?( be)? vot(e|ing)\b|\bvote plan"
_ALREADY = r"\balready (voted|cast)|\bvoted (already|early|yet)|\bearly vot\w+|\bhave you( \w+)? (voted|cast)"
_ABOUT_SOMETHING_ELSE = (
    r"\bvot(e|ing) for (?!president)|\b(change|switch|counted|primary|by mail|in person|regist\w+)\b"
    r"|\bdid you\b|weight|\bw[gh]?t\b"
)

# The first that fits counts. The percentages are assumptions, and a draft says so.
_PERCENTS = (
    (r"50 50|fifty|neither|toss|even chance|^(maybe|perhaps|possibly|might\b.*|may\b.*)$", 50),
    (r"(definitely|certainly|certain|absolutely)( will| would)? (not|wont)|not at all|no chance|not likely at all", 0),
    (r"(very|extremely|highly) unlikely", 5),
    (r"(somewhat|fairly|slightly|moderately) unlikely", 35),
    (r"unlikely|not (very |too |so |that )?likely|probably( will| would)? (not|wont)|less than|dont think", 20),
    (r"(will|would|do) not|wont|dont plan|^no\b", 0),
    (r"almost certain", 95),
    (r"certain|definite|absolutely|extremely likely", 100),
    (r"(very|highly) likely", 95),
    (r"slightly likely", 35),
    (r"(somewhat|fairly|moderately) likely", 65),
    (r"likely|probabl", 80),
    (r"^yes\b|\b(plan|intend|going) to vote|\bwill vote", 95),
)
_WHICH_END = "Check that 10 means certain to vote."
_ASSUMED = "The percentages are assumptions: change them if you have better ones."


def guess_turnouts(columns: list[Column], contest: Contest, early_voters: list[Reading]) -> list[Guess]:
    """Own and social turnout. `early_voters` are the readings of the columns that only they answer."""
    asked = [column for column in columns if column.filled and _is_about_this_election(column, contest)]
    of_contacts = [column for column in asked if column.says(subjects.CONTACTS)]
    social = [column for column in of_contacts if column.says(r"turn ?out|\b(will|to) vote\b") and column.is_numeric]
    guesses = [_own_turnout([column for column in asked if column not in of_contacts], early_voters)]
    if social:
        guesses.append(_from_numbers("social_turnout", social[0]))
    return [guess for guess in guesses if guess]


def _is_about_this_election(column: Column, contest: Contest) -> bool:
    if contest.is_over(subjects.year_of(column.words, column.name_words)):
        return False
    return not column.says(subjects.EARLIER, subjects.SOMEBODY_ELSE, _ABOUT_SOMETHING_ELSE)


def _own_turnout(columns: list[Column], early_voters: list[Reading]) -> Guess | None:
    named = [column for column in columns if column.is_named("own_turnout")]
    already = [column for column in columns if column.says(_ALREADY) and not column.says(_LIKELIHOOD)]
    plans = [column for column in columns if column.says(_PLAN) and _is_yes_or_no(column) and column not in already]
    scales = [column for column in columns if column.says(_LIKELIHOOD) or _has_turnout_answers(column)]
    scales = named or [column for column in scales if column not in plans]

    guesses = [_from_scale(column) for column in scales] or [_from_words(column) for column in plans]
    if not guesses:
        return None
    main = max(guesses, key=lambda guess: (guess.sure, bool(guess.readings)))
    if named or not main.readings:
        return main

    readings = [
        Reading("own_turnout", each.column, dict.fromkeys(each.values, 100), each.missing) for each in early_voters
    ]
    readings += filter(None, map(_has_voted, already))
    if scales:
        readings += filter(None, map(_will_not_vote, plans))
    notes = [main.note]
    if readings:
        notes.append("Each person's turnout comes from the first of these columns that gives one.")
    rivals = [column for guess in guesses if guess is not main for column in guess.columns]
    if rivals:
        notes.append(f"Turnout could also be in {sources_of(rivals)}.")
    return Guess("own_turnout", [*readings, *main.readings], main.sure, " ".join(filter(None, notes)), rivals)


def _is_no(answer: Answer) -> bool:
    return re.match(r"(no|false|nein|nej|non)\b", answer.words) is not None and not says_nothing(answer.label)


def _is_yes_or_no(column: Column) -> bool:
    has_yes = any(answer.is_yes or answer.words.startswith("definitely") for answer in column.answers)
    return has_yes and len(column.answers) <= 8


def _has_turnout_answers(column: Column) -> bool:
    """Whether the answers themselves, such as `Certain to vote`, show what was asked."""
    pattern = r"\b(certain|likely|unlikely|definitely|probably)( \w+){0,2} vote$"
    return sum(re.search(pattern, answer.words) is not None for answer in column.answers) >= 2


def _only(column: Column, answers: list[Answer], percent: int) -> Reading | None:
    """A reading that settles the turnout of those who gave these answers, and leaves the others to the next column."""
    if not answers:
        return None
    others = [answer.cell for answer in column.answers if answer not in answers]
    return Reading("own_turnout", column, {answer.cell: percent for answer in answers}, others)


def _has_voted(column: Column) -> Reading | None:
    if len(column.answers) > 8 or column.says(r"\b(plan\w*|will|intend\w*|ever|support|favou?r|should)\b"):
        return _only(column, [answer for answer in column.answers if says_voted(answer.label)], 100)
    return _only(column, [answer for answer in column.answers if answer.is_yes or says_voted(answer.label)], 100)


def _will_not_vote(column: Column) -> Reading | None:
    return _only(column, [answer for answer in column.answers if _is_no(answer) and not says_voted(answer.label)], 0)


def _from_scale(column: Column) -> Guess:
    answers = [answer for answer in column.answers if not says_nothing(answer.label)]
    if column.is_named("own_turnout") and any(answer.words in ("true", "false") for answer in answers):
        missing = [answer.cell for answer in column.answers if answer not in answers]
        return Guess("own_turnout", [Reading("own_turnout", column, missing=missing)], sure=True)
    if column.is_numeric and all(answer.is_code and not answer.has_label for answer in answers):
        return _from_numbers("own_turnout", column)
    return _from_labelled_points(column) or _from_words(column)


def _from_words(column: Column) -> Guess:
    reading = Reading("own_turnout", column)
    unknown = []
    for answer in column.answers:
        percent = next((percent for pattern, percent in _PERCENTS if re.search(pattern, answer.words)), None)
        if says_voted(answer.label):
            reading.values[answer.cell] = 100
        elif is_no_answer(answer.label):
            reading.missing.append(answer.cell)
        elif says_nothing(answer.label):
            reading.values[answer.cell] = 50
        elif percent is None:
            unknown.append(answer)
        else:
            reading.values[answer.cell] = percent
    if unknown or len(reading.values) < 2 or column.is_free_text:
        return hint("own_turnout", "Under values, give each answer's chance of voting in percent.", [column])
    return Guess("own_turnout", [reading], sure=True, note=_ASSUMED)


def _from_labelled_points(column: Column) -> Guess | None:
    """A scale to 10 whose ends have words, as in `10 - Certain to vote`."""
    reading = Reading("own_turnout", column)
    for answer in column.answers:
        point = re.match(r"(10|\d)\b(?! 50)", answer.words) or re.search(r"\b(10|\d)$", answer.words)
        if says_nothing(answer.label):
            reading.missing.append(answer.cell)
        elif says_voted(answer.label):
            reading.values[answer.cell] = 100
        elif point or answer.cell in ("0", "1", "10"):
            reading.values[answer.cell] = 10 * int(point[1] if point else answer.cell)
        else:
            return None
    if not {80, 90} & set(reading.values.values()):
        return None
    percents = [(int(reading.values[each.cell]), each.rows) for each in column.answers if each.cell in reading.values]
    is_high = sum(percent * rows for percent, rows in percents) > 50 * sum(rows for _, rows in percents)
    return Guess("own_turnout", [reading], is_high, "" if is_high else _WHICH_END)


def _from_numbers(key: str, column: Column) -> Guess:
    numbers = column.numbers
    numbers = numbers[(numbers >= 0) & (numbers <= 100)]
    # On a short scale, 77, 88 and 96 to 99 are codes for no answer.
    points = numbers[~np.isin(numbers, [77, 88, 96, 97, 98, 99])]
    if not len(points):
        return hint(key, "This may be a turnout, but its numbers are no percentages.", [column])
    top = points.max()
    if top > 20:
        return Guess(key, [Reading(key, column, missing=missing_codes(column, 100))], sure=True)
    if top <= 1:
        is_yes_or_no = set(points) <= {0, 1} and not column.is_named(key)
        note = "Check that 1 means that they will vote in this election." if is_yes_or_no else ""
        return Guess(key, [Reading(key, column, missing=missing_codes(column, 1))], not is_yes_or_no, note)
    if top == 10:
        reading = Reading(key, column, missing=missing_codes(column, 10), settings={"scale": 10})
        is_high = points.mean() > 5  # as most people say that they will vote
        return Guess(key, [reading], bool(is_high), "" if is_high else _WHICH_END)
    return hint(key, "Nothing shows which way this scale runs. Under values, give each code's percentage.", [column])
