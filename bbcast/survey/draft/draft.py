"""All the guesses about one export, made consistent with each other."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bbcast import progress
from bbcast.elections.demographics import Demographics
from bbcast.elections.options import OTHER, is_no_vote
from bbcast.io.problems import Log
from bbcast.io.table import Table
from bbcast.io.text import name_key
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.draft.ballots import find_ballots
from bbcast.survey.draft.boxes import guess_boxes
from bbcast.survey.draft.columns import Column, read_columns
from bbcast.survey.draft.dates import fieldwork_year, guess_date, hint_at_waves
from bbcast.survey.draft.demographics import guess_demographics
from bbcast.survey.draft.guess import Guess, hint, unlabelled
from bbcast.survey.draft.own_vote import guess_own, offer_own
from bbcast.survey.draft.past_vote import guess_past_vote
from bbcast.survey.draft.regions import could_be_states, guess_state
from bbcast.survey.draft.respondents import guess_id, unfinished_filter
from bbcast.survey.draft.subjects import Contest
from bbcast.survey.draft.turnout import guess_turnouts
from bbcast.survey.draft.unrecognised import unrecognised_ballots
from bbcast.survey.draft.votes import sort_ballots
from bbcast.survey.draft.weights import guess_weight, is_for_likely_voters, is_named_as_weight
from bbcast.survey.fields import TURNOUTS, our_column
from bbcast.survey.levels import Levels

_DEMOGRAPHICS = ("age", "sex", "race", "education", "degree")
# In the order of a draft. A column that has the name of any other field keeps its meaning.
DRAFTED = ("id", "weight", "state", "date", *QUESTIONS, *TURNOUTS.values(), "past_vote", *_DEMOGRAPHICS)


@dataclass(frozen=True)
class Draft:
    file: str
    columns: list[Column]
    guesses: list[Guess]
    keep: dict[str, str]  # a filter to offer

    @property
    def sure(self) -> list[Guess]:
        return [guess for guess in self.guesses if guess.sure]

    @property
    def has_question(self) -> bool:
        return any(guess.field in QUESTIONS for guess in self.sure)

    @property
    def offers_question(self) -> bool:
        """Whether it has a question's lines, switched on or not."""
        return any(guess.field in QUESTIONS and guess.readings for guess in self.guesses)

    @property
    def ignore(self) -> list[str]:
        """The columns that would be misread for their names, or refused as an unread weight or state."""
        fields = {guess.field for guess in self.sure}
        boxes = {column for guess in self.sure if guess.field in QUESTIONS for column in guess.columns}
        names = []
        for column in self.columns:
            ours = our_column(column.name)
            if ours and ours.field in QUESTIONS:
                is_in_the_way = column not in boxes
            else:
                is_in_the_way = ours is not None and ours.field in DRAFTED and ours.field not in fields
            is_unread_weight = "weight" not in fields and is_named_as_weight(column)
            is_unread_state = "state" not in fields and could_be_states(column)
            if is_in_the_way or is_unread_weight or is_unread_state:
                names.append(column.name)
        return list(dict.fromkeys(names))

    @property
    def options(self) -> list[str]:
        """Every option, where the questions differ in them and the reader would otherwise refuse."""
        every: dict[str, str] = {}  # each option's first spelling, by its key
        by_question = set()
        for guess in self.sure:
            options = {name_key(each): each for each in guess.options if each != OTHER and not is_no_vote(each)}
            if options:
                every = options | every
                by_question.add(frozenset(options))
        return list(every.values()) if len(by_question) > 1 else []


def census_levels() -> Levels:
    bundled = Demographics.load(None, Log())
    return {variable: bundled.levels(variable) for variable in _DEMOGRAPHICS}


def draft_codebook(table: Table, election: str | None, log: Log, skipped: Collection[int] = ()) -> Draft:
    """What the table's columns appear to be. The reader has not yet tried it."""
    file = table.name
    every = read_columns(table, log, skipped)
    del table  # and with it the file's bytes
    progress.now("Drafting the codebook")
    columns = [column for column in every if not _keeps_its_meaning(column)]
    date = guess_date(columns)
    contest = Contest.of(election, fieldwork_year(date))
    weight = guess_weight(columns)
    answers = _guess_answers(columns, contest)
    if weight and is_for_likely_voters(weight.columns[0]):
        answers = [_without_own_turnout(guess) for guess in answers]

    taken = {column for guess in answers if guess.field in QUESTIONS for column in guess.columns}
    rest = [column for column in columns if column not in taken]
    is_us = election is not None or any("dem" in guess.options for guess in answers)
    found = [guess_id(every), weight, guess_state(rest, is_us), date, hint_at_waves(every), *answers]
    guesses = [guess for guess in found if guess] + guess_demographics(rest, census_levels())
    guesses.sort(key=lambda guess: DRAFTED.index(guess.field) if guess.field in DRAFTED else len(DRAFTED))
    return Draft(file, every, guesses, unfinished_filter(columns))


def _keeps_its_meaning(column: Column) -> bool:
    ours = our_column(column.name)
    return ours is not None and ours.field not in DRAFTED


def _guess_answers(columns: list[Column], contest: Contest) -> list[Guess]:
    """The three questions, their turnouts and the past vote."""
    ballots = find_ballots(columns)
    guesses = guess_boxes(columns, contest, [each.option for ballot in ballots for each in ballot.choices.values()])
    boxes = {column for guess in guesses for column in guess.mentioned}
    votes = sort_ballots([ballot for ballot in ballots if ballot.column not in boxes], contest)
    taken = boxes | {ballot.column for ballot in ballots}

    own = guess_own(votes, [option for guess in guesses for option in guess.options])
    own_boxes = [guess for guess in guesses if guess.field == "own" and guess.readings]
    early_voters = []
    if own and own_boxes and own_boxes[0].sure:
        guesses.append(hint("own", "This plain vote question could stand in for the own boxes.", own.columns))
    elif own and own.columns[-1].is_coded and any(guess.readings for guess in guesses):
        guesses.append(unlabelled("own", own.columns[-1], "which of the other questions' options"))
    elif own:
        guesses = [_as_hint(guess) if guess in own_boxes else guess for guess in guesses] + [own]
        early_voters = [reading for reading, ballot in zip(own.readings, votes.early, strict=False) if ballot.is_cast]
    elif not guesses:
        guesses += offer_own(unrecognised_ballots([column for column in columns if column not in taken]))

    if past_vote := guess_past_vote(votes, [option for guess in guesses for option in guess.options]):
        guesses.append(past_vote)
    return guesses + guess_turnouts([column for column in columns if column not in taken], contest, early_voters)


def _as_hint(guess: Guess) -> Guess:
    return hint(guess.field, guess.note, guess.columns)


def _without_own_turnout(guess: Guess) -> Guess:
    if guess.field != "own_turnout":
        return guess
    note = "Left out, since the likely-voter weight already allows for turnout."
    return hint(guess.field, note, guess.found_in)


def refused(guess: Guess, cause: str) -> Guess:
    """What is left of a guess that the reader refuses: mostly just a hint."""
    note = f"It cannot be read as it is: {cause}."
    if not guess.sure:
        return hint(guess.field, f"{guess.note} {note}".strip(), guess.columns)
    # To switch these off would turn a clear refusal into a forecast that quietly lacks them.
    is_meant = guess.field == "weight" or any(column.is_named(guess.field) for column in guess.columns)
    stays_on = is_meant and guess.field in ("weight", "state", *QUESTIONS, *TURNOUTS.values())
    return replace(guess if stays_on else _as_hint(guess), note=note, refusal=cause)
