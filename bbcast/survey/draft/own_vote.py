"""The codebook's lines for the vote in this election."""

from collections.abc import Collection

from bbcast.elections.options import OTHER
from bbcast.survey.draft import subjects
from bbcast.survey.draft.ballots import Ballot
from bbcast.survey.draft.choices import PARTY_NAMES, Kind
from bbcast.survey.draft.guess import NEEDS_DEM_AND_REP, Guess, Reading, sources_of
from bbcast.survey.draft.nominees import nominees
from bbcast.survey.draft.subjects import PRESIDENT, Contest
from bbcast.survey.draft.votes import Votes, evidence


def guess_own(votes: Votes, box_options: Collection[str]) -> Guess | None:
    """The own question. A third party counts as `other` unless it is among the `box_options` of another question."""
    if not votes.current:
        return None
    main, *rivals = votes.current
    if main.column.is_coded:
        return _with_placeholders(main)
    ballots = [*votes.early, main]
    readings = [_own_reading(ballot, box_options, is_early=ballot is not main) for ballot in ballots]
    options = _options(readings)
    names = {choice.option: choice.name for choice in main.choices.values() if choice.option in options and choice.name}

    doubt = _doubt(main, rivals, votes.contest)
    notes = [doubt]
    for option, party in PARTY_NAMES.items():
        people = sorted({choice.name for choice in main.choices.values() if choice.option == option} - {party, ""})
        if len(people) > 1:  # as when a nominee was replaced between waves
            names[option] = party
            notes.append(f"{' and '.join(people)} count as one option, which readers see as {party}.")
    if main.answers(Kind.NAMED) and not main.is_us:
        notes.append('Each name becomes an option. If one stands for no party, make it "undecided" or missing.')
    if votes.early:
        notes.append("Each person's answer comes from the first of these columns that has one.")
    rivals = [rival for rival in rivals if rival.is_own_vote or doubt]
    if rivals:
        notes.append(f"The vote could also be in {sources_of(rival.column for rival in rivals)}.")
    if votes.other_races:
        notes.append(f"Taken to be about another race: {sources_of(each.column for each in votes.other_races)}.")
    note = " ".join(filter(None, notes))
    return Guess("own", readings, not doubt, note, [rival.column for rival in rivals], names, options)


def offer_own(ballots: list[Ballot]) -> list[Guess]:
    """The first of these ballots as a comment, for a file in which nothing was recognised as the vote."""
    if not ballots:
        return []
    first, *rivals = ballots
    reading = _own_reading(first, (), is_early=False)
    note = "This may be the vote. Check that it is, and what each answer stands for."
    return [Guess("own", [reading], False, note, [rival.column for rival in rivals], options=_options([reading]))]


def _options(readings: list[Reading]) -> list[str]:
    return list(dict.fromkeys(str(option) for reading in readings for option in reading.values.values()))


def _doubt(main: Ballot, rivals: list[Ballot], contest: Contest) -> str:
    """Why this may not be the vote in this election. Empty if nothing speaks against it."""
    if main.doubt:
        return main.doubt
    if contest.race and not main.is_us:
        return NEEDS_DEM_AND_REP
    if contest.year in nominees() and main.nominees_year not in (None, contest.year):
        return f"These are not the nominees of {contest.year}."
    if contest.year and main.stated_year not in (None, contest.year):
        return f"This question is about {main.stated_year}."
    is_dated = contest.year or contest.fieldwork_year
    if main.stated_year and not is_dated and not main.looks_ahead:
        return f"Nothing shows whether {main.stated_year} is this election or the last."
    if not main.nominees_year and not main.looks_ahead and not main.column.says(subjects.VOTE):
        return "Nothing shows that this is a vote rather than, say, the party that they feel closest to."
    for rival in rivals:
        # Two wordings of one question, with and without the third parties, are both right.
        same_question = main.asks_intention and main.nominees_year and rival.nominees_year == main.nominees_year
        if evidence(rival, contest) == evidence(main, contest) and not same_question:
            return "More than one column could be the vote."
    if len({ballot.race for ballot in [main, *rivals]} - {"", PRESIDENT}) > 1:
        return "The file asks about more than one race."
    return ""


def _own_reading(ballot: Ballot, box_options: Collection[str], is_early: bool) -> Reading:
    reading = Reading("own", ballot.column)
    for answer, choice in ballot.choices.items():
        if choice.kind is Kind.UNCLEAR:
            reading.proposed[answer.cell] = OTHER
        elif choice.kind in (Kind.NO_ANSWER, Kind.NO_VOTE) or (is_early and choice.kind is Kind.UNDECIDED):
            reading.missing.append(answer.cell)
        elif ballot.is_us and choice.kind is Kind.NAMED:
            reading.values[answer.cell] = choice.among(box_options)
        else:
            reading.values[answer.cell] = choice.option
    return reading


def _with_placeholders(ballot: Ballot) -> Guess:
    reading = Reading("own", ballot.column, missing=[answer.cell for answer in ballot.answers(Kind.NO_ANSWER)])
    for answer in ballot.answers(Kind.UNCLEAR):
        reading.values[answer.cell] = f"option_{answer.cell}"
    note = (
        "This looks like the vote, but its codes have no labels. Export the answers as text, or put an option such as "
        "dem, rep, other or undecided in place of each option_N."
    )
    return Guess("own", [reading], sure=False, note=note, options=_options([reading]))
