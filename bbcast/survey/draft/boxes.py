"""Which columns are the boxes of a question that asks for shares."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bbcast.arrays import Floats
from bbcast.elections.options import MAX_OPTIONS
from bbcast.io.labels import as_text
from bbcast.io.text import name_key, tidy
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.draft import subjects
from bbcast.survey.draft.choices import Choice, Kind, choices_of, says_nothing
from bbcast.survey.draft.columns import Column, as_numbers, words_of
from bbcast.survey.draft.guess import NEEDS_DEM_AND_REP, Guess, Reading, hint
from bbcast.survey.draft.nominees import nominees_year
from bbcast.survey.draft.subjects import PRESIDENT, Contest
from bbcast.survey.fields import our_column
from bbcast.survey.poll import box_spelling

_ROWS_TO_JUDGE = 2000
_EXACT, _LOOSE = 0.005, 0.2  # how far a total may be from the whole

# The first that fits counts, since a question on contacts may also mention the state.
_QUESTION_WORDS = {
    "social": rf"{subjects.CONTACTS}|\b(soc|sc)\b",
    "winner": (
        r"\b(state|winner|everyone|all (voters|those|(the )?people)|where you live|of (the )?(popular )?votes?"
        r"|vote shares?|expect\w*|exp|results?)\b"
    ),
    "own": (
        r"\b(own|self|you (will |would |are to )?(vote|choose)|(will|would|are) you( to)? (vote|choose)"
        r"|chance|prob\w*)\b"
    ),
}
_CHANCE_OF_WINNING = r"\b(chances?|probab\w+|likel\w+|odds)\b.*\b(win|wins|winning|elected)\b|\bwin (prob|chance)"
_NOT_SHARES = r"\b(therm\w*|feel\w*|rate|rating|warm|favou?rab\w+|embarrass\w*|harass\w*|awkward)\b"


def guess_boxes(columns: list[Column], contest: Contest, known_options: Collection[str]) -> list[Guess]:
    """A guess for each question that has boxes. `known_options` are those of the file's vote questions."""
    numeric = [column for column in columns if _could_be_a_box(column)]
    groups = _groups_by_name(numeric)
    grouped = {column for group in groups for column in group}
    groups += _groups_by_total([column for column in numeric if column not in grouped])

    guesses = [_guess(group, contest, known_options) for group in groups]
    by_question: dict[str, Guess] = {}
    hints = []
    for guess in sorted(filter(None, guesses), key=lambda guess: not guess.sure):
        if not guess.readings:
            hints.append(guess)
        elif guess.field not in by_question:
            by_question[guess.field] = guess
        else:
            hints.append(hint(guess.field, f"These boxes could also be the {guess.field} question.", guess.columns))
            if guess.sure:
                first = by_question[guess.field]
                by_question[guess.field] = replace(first, sure=False, note="Another set of boxes could be this too.")
    return [*by_question.values(), *hints]


def _could_be_a_box(column: Column) -> bool:
    if column.says(r"\b(turnout|total|sum)$"):
        return False
    if any(map(column.is_named, QUESTIONS)) and not column.filled:
        return True
    return column.is_numeric and int(np.sum(column.numbers > 100)) <= 0.3 * column.filled


def _shares(column: Column) -> Floats:
    """Rows from all over the file, with 0 for a blank or a code."""
    cells = column.cells.gather_every(max(len(column.cells) // _ROWS_TO_JUDGE, 1))
    numbers = as_numbers(as_text(cells).str.strip_chars()).to_numpy()
    return np.where((numbers >= 0) & (numbers <= 100), numbers, 0)


def _fit(boxes: list[Floats], tolerance: float) -> float:
    """The share of the filled rows whose boxes add up to 100, or as fractions to 1."""
    total = np.sum(boxes, axis=0)
    has_fractions = any(((box > 0) & (box < 1)).any() for box in boxes)
    wholes = (100, 1) if has_fractions else (100,)
    fitting = max(int(np.sum(np.abs(total - whole) <= tolerance * whole)) for whole in wholes)
    return fitting / max(int(np.count_nonzero(total)), 1)


def _stem(column: Column) -> str:
    """What the names of one question's boxes have in common."""
    ours = our_column(column.name)
    if ours and ours.part:
        return ours.field
    if column.wording and " " in column.heading:
        return column.heading
    parted = re.fullmatch(r"(.+)(?: - |: | \[).+", column.name) or re.fullmatch(r"(.+)[_.r ].+?", column.name)
    return parted[1] if parted else ""


def _groups_by_name(columns: list[Column]) -> list[list[Column]]:
    by_stem: dict[str, list[Column]] = {}
    for column in columns:
        by_stem.setdefault(_stem(column), []).append(column)
    groups = [_without_strays(group) for stem, group in by_stem.items() if stem and 2 <= len(group) <= MAX_OPTIONS]
    return [group for group in groups if _is_ours(group) or _fit([_shares(column) for column in group], _LOOSE) > 0.7]


def _is_ours(group: list[Column]) -> bool:
    """Whether the columns have bbcast's own names, so that bad totals are for the reader to report."""
    names = {name_key(column.name) for column in group}
    return any({f"{question}_dem", f"{question}_rep"} <= names for question in QUESTIONS)


def _without_strays(group: list[Column]) -> list[Column]:
    """The group without any column, such as own_home, that only spoils its totals."""
    shares = {column: _shares(column) for column in group}
    for column in group:
        others = [box for each, box in shares.items() if each is not column]
        if len(others) >= 2 and _fit(others, _EXACT) > _fit(list(shares.values()), _EXACT) + 0.1:
            del shares[column]
    return list(shares)


def _groups_by_total(columns: list[Column]) -> list[list[Column]]:
    """Runs of neighbours that add up exactly, whatever their names."""
    shares = [_shares(column) for column in columns]
    groups = []
    start = 0
    while start < len(columns):
        best_fit, best_end = 0.6, start + 1
        total = shares[start]
        for end in range(start + 2, min(start + MAX_OPTIONS, len(columns)) + 1):
            total = total + shares[end - 1]
            if columns[end - 1].position != columns[end - 2].position + 1 or np.mean(total > 101) > 0.4:
                break
            # Boxes of fractions can add up to a whole number, so only the boxes themselves show what they are.
            fit = _fit([total] if total.max() > 2 else shares[start:end], _EXACT)
            if fit > best_fit:
                best_fit, best_end = fit, end
        if best_end > start + 1:
            groups.append(columns[start:best_end])
        start = best_end
    return groups


def _box_labels(group: list[Column]) -> list[str]:
    """What sets each box apart from the others: its wording, or else its name, without what they share."""
    has_wording = len({column.wording for column in group}) == len(group)
    texts = [column.wording if has_wording else column.name for column in group]
    pieces = [re.split(r"( - |[\s_:\[\]]+)", text) for text in texts]
    before = _shared_start(pieces)
    after = _shared_start([each[before:][::-1] for each in pieces])
    return ["".join(each[before : len(each) - after]).replace("_", " ").strip(" -[]") for each in pieces]


def _shared_start(lists: list[list[str]]) -> int:
    """How many first items the lists have in common."""
    count = 0
    for items in zip(*lists, strict=False):
        if len(set(items)) > 1:
            break
        count += 1
    return count


def _guess(group: list[Column], contest: Contest, known_options: Collection[str]) -> Guess | None:
    named = next((question for question in QUESTIONS if all(column.is_named(question) for column in group)), None)
    labels = [box_spelling(column.name) for column in group] if named else _box_labels(group)
    choices = choices_of(labels)
    if named:
        return _read(named, group, choices, doubt="")

    shared = _shared_words(group, labels)
    if re.search(_NOT_SHARES, shared):
        return None
    question = next((name for name, pattern in _QUESTION_WORDS.items() if re.search(pattern, shared)), "")
    if any(choice.kind is Kind.UNCLEAR for choice in choices) or all(column.is_opaque for column in group):
        note = 'These add up to 100. If they are shares of a vote, give each a line such as social_dem = "COLUMN".'
        return hint(question or "own, social or winner", note, group)
    is_us = any(choice.kind is Kind.MAJOR for choice in choices)
    known = {name_key(option) for option in known_options}
    shares_options = sum(name_key(choice.option) in known for choice in choices if choice.kind is Kind.NAMED) >= 2
    if not (is_us or shares_options or re.search(subjects.VOTE, shared)):
        return None

    if re.search(_CHANCE_OF_WINNING, shared):
        return hint("winner", "These are chances of winning. The winner question needs expected vote shares.", group)
    year = subjects.year_of(shared) or nominees_year(labels)
    is_past = contest.is_over(year) or re.search(r"\b(voted|did)\b", shared)
    is_other_race = subjects.race_of(shared) not in ("", contest.race or PRESIDENT)
    if is_past or (is_other_race and contest.race):
        return None
    if not question:
        note = "Nothing shows whose vote these are. Give each a line that starts with own_, social_ or winner_."
        return hint("own, social or winner", note, group)
    doubt = ""
    if is_other_race:
        doubt = "These may be about another race."
    elif contest.race and not is_us:
        doubt = NEEDS_DEM_AND_REP
    elif question == "winner" and re.search(r"\b(nation\w*|country|popular)\b", shared) and is_us:
        doubt = "The winner question is about the respondent's state, and this may be about the nation."
    return _read(question, group, choices, doubt)


def _shared_words(group: list[Column], labels: list[str]) -> str:
    """The words of the question, without those of the first box's option."""
    return group[0].words.replace(words_of(labels[0]), " ") if words_of(labels[0]) else group[0].words


def _read(question: str, group: list[Column], choices: list[Choice], doubt: str) -> Guess:
    options = [_option(choice, column) for choice, column in zip(choices, group, strict=True)]
    if len(set(map(name_key, options))) < len(options):
        return hint(question, "Two of these boxes stand for one option. Give each a line and a name.", group)
    readings = [
        Reading(f"{question}_{option}", column, missing=missing_codes(column, top=100))
        for option, column in zip(options, group, strict=True)
    ]
    names = {choice.option: choice.name for choice in choices if choice.name}
    return Guess(question, readings, not doubt, doubt, names=names, options=options)


def _option(choice: Choice, column: Column) -> str:
    if choice.kind is Kind.NO_VOTE:
        return "wont_vote"
    if choice.kind is Kind.NO_ANSWER:
        return "refused"
    return choice.option or box_spelling(column.name)


def missing_codes(column: Column, top: float) -> list[str]:
    """The cells of a column of numbers from 0 to `top` that stand for no answer."""
    is_in_range = column.counts["number"].is_between(0, top).fill_null(False)
    odd = column.counts["cell"].filter(~is_in_range).sort()
    if len(odd) > 20:
        return []
    usual_code = r"(9{1,3}[6-9]|7{2,4}|8{2,4})(\.0)?"
    codes = [tidy(cell) for cell in odd if says_nothing(cell) or re.fullmatch(usual_code, cell)]
    labelled = [code for code, label in column.value_labels.items() if says_nothing(label)]
    return list(dict.fromkeys([*codes, *labelled]))
