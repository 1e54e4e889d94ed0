"""Which columns hold this election's vote, the early vote and the last election's."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from bbcast.elections.options import MAX_OPTIONS, OTHER
from bbcast.io.problems import too_many
from bbcast.io.text import name_key
from bbcast.survey.draft import subjects
from bbcast.survey.draft.choices import Choice, Kind, choices_of, names_a_stranger, nominees, nominees_year
from bbcast.survey.draft.columns import Answer, Column
from bbcast.survey.draft.guess import Guess, Reading, hint, sources_of
from bbcast.survey.draft.subjects import PRESIDENT, Contest
from bbcast.survey.levels import DID_NOT_VOTE

# Questions that name the candidates without asking for the respondent's vote.
_NOT_A_VOTE = (
    r"\b(wins?|winner|won|carry|elected|expect\w*|predict\w*|trust\w*|better|best|handl\w+|favou?rab\w+|approv\w+|debate"
    r"|identif\w+|party ?id|pid|yourself|affiliat\w+|regist\w+ (as|with)|member|closer?|second|2 nd|never|least|against"
    r"|primary|primaries|caucus\w*|nomination|issues?|reasons?|important|method|sure|certain|confident|enthusias\w+"
    r"|usually|ever|consider\w*|most people|others|strength|strongly|how likely|when|where|control)\b"
)
_LEANERS = r"^(\w+ ){0,3}lean\w*( \w+)?$|\b(do you lean|you leaning|had to (choose|decide|pick))\b"
_ASKS_WHOM = (
    r"\b(who|whom|which( \w+){0,2} (part(y|ies)|candidates?|of the)|vote for|how (would|will|did) you vote"
    r"|welche partei|sonntagsfrage|(quel|quelle) (parti|candidat|liste)|pour (qui|lequel|laquelle)"
    r"|(que|cual) partido|a quien"
    r"|vilket parti|partival|hvilket parti|welke partij)\b"
)
# A question in full must ask for the respondent's own choice in one of these ways.
_ASKS_YOU = (
    r"\byou(?! think| say| know| expect| believe)( \w+){0,4} (vot(e|ed|ing)|support\w*|prefer|choose|pick|back(ing)?)\b"
    r"|\byour (\w+ )?(vote|ballot|choice|backing|support|pick|preference)\b"
    r"|\byou (think|say|expect)( that)? you\w*( \w+){0,2} vote"
    r"|\b(sie|du|vous|usted|u|votaria)\b|\bvot(e|ing) (choice|intent\w*|preference|recall)|\brespondents?\b|\br\b"
)
_IS_A_QUESTION = r"\b(who|whom|which|what|how|if|do|does|did|will|would|is|are)\b"
_NAMES_A_CHOICE = r"\b(choice|candidate|pref\w*|h 2 h|matchup|head to head|race)\b"
_VOTE_NAME = (
    r"((q|ge|vi|vote|voted|voting|voto|party|choice|intention|intent|intended|intencion|de|general|federal|election"
    r"|current|next|last|past|prev|previous|recall|recalled|recuerdo|early|pres|\d+) ?)+"
)
_PARTY_NAME = (
    r"\b(party|labou?r|conservatives?|tory|liberals?|greens?|reform|snp|ndp|bloc|cdu|spd|afd|fdp|grune\w*|linke|psoe|pp"
    r"|vox|vvd|pvv|\w*partiet|\w+demokraterna|moderaterna|parti|partido|partei)\b"
)
_NO_PARTY_NAME = (
    r"^(yes|no|true|false|ja|nein|nej|oui|non|si)\b|\b(very|somewhat|extremely|moderate|(un)?likely|(dis)?agree"
    r"|definitely|probably|in person|by (mail|post)|polling|election day|absentee)\b"
)
_NOT_THEIR_OWN = "Its wording does not show that this is the respondent's own vote."
_UNCLEAR = "Many of its answers were not understood, and are given here as other. Check each."
_BACKING = (Kind.MAJOR, Kind.NAMED, Kind.OTHER)


@dataclass(frozen=True)
class Ballot:
    """A column that may hold a vote."""

    column: Column
    choices: dict[Answer, Choice]

    def answers(self, *kinds: Kind) -> list[Answer]:
        return [answer for answer, choice in self.choices.items() if choice.kind in kinds]

    @property
    def is_us(self) -> bool:
        return bool(self.answers(Kind.MAJOR))

    @cached_property
    def nominees_year(self) -> int | None:
        return nominees_year([answer.label for answer in self.answers(Kind.MAJOR)])

    @cached_property
    def stated_year(self) -> int | None:
        return subjects.year_of(self.column.words, self.column.name_words)

    @property
    def year(self) -> int | None:
        return self.stated_year or self.nominees_year

    @cached_property
    def race(self) -> str:
        return PRESIDENT if self.nominees_year else subjects.race_of(self.column.words)

    @property
    def asks_intention(self) -> bool:
        return self.column.says(subjects.INTENTION)

    @property
    def is_own_vote(self) -> bool:
        """Whether its words show that it is the respondent's own vote, or at least name no other subject."""
        column = self.column
        if column.says(_IS_A_QUESTION) and len(column.words.split()) > 3:
            return column.says(_ASKS_YOU) or any(re.match(r"i (\w+ )?vot", answer.words) for answer in self.choices)
        return column.is_opaque or any(map(column.says, [subjects.VOTE, _NAMES_A_CHOICE, r"\bpres", subjects.EARLIER]))

    @property
    def is_unclear(self) -> bool:
        """Whether the reader would refuse it for the answers that were not understood."""
        unclear = sum(answer.rows for answer in self.answers(Kind.UNCLEAR))
        return too_many(unclear, sum(answer.rows for answer in self.answers(*_BACKING)) + unclear)

    @property
    def looks_ahead(self) -> bool:
        """Whether its wording or an answer shows that the vote is still to be cast."""
        ahead = r"\b(undecided|decided|would|wouldnt|will|wont|intend|plan)\b"
        return self.asks_intention or any(re.search(ahead, answer.words) for answer in self.choices)

    @property
    def looks_back(self) -> bool:
        """Whether its wording or an answer shows that the vote has been cast."""
        back = r"\b(did not|didnt|remember|recall|too young)\b"
        in_past_tense = self.column.says(subjects.PAST_TENSE) or any(re.search(back, a.words) for a in self.choices)
        return in_past_tense and not self.looks_ahead

    @property
    def is_cast(self) -> bool:
        """Whether it asks for a vote that has already been cast."""
        return self.looks_back or _is_early(self)

    @cached_property
    def voters(self) -> pl.Series:
        """Which rows back somebody."""
        return self.column.rows_with(self.answers(*_BACKING))

    def complements(self, other: "Ballot") -> bool:
        """Whether the two were put to different people, as an early vote and an intention are."""
        both = (self.voters & other.voters).sum()
        return self.voters.any() and other.voters.any() and both <= 0.02 * int(self.voters.sum())


def find_ballots(columns: list[Column]) -> list[Ballot]:
    """The columns that may hold the respondent's own vote, in any race and year."""
    ballots = []
    for column in columns:
        if not 2 <= len(column.answers) <= MAX_OPTIONS + 10 or column.is_free_text:
            continue
        if column.is_opaque and column.is_coded:
            continue
        if any(map(column.says, [subjects.CONTACTS, subjects.SOMEBODY_ELSE, _LEANERS])):
            continue
        if re.search(_NOT_A_VOTE, re.sub(r"\b(even )?if you( are|re)? not sure|\bclosest\b", "", column.words)):
            continue
        choices = choices_of([answer.label for answer in column.answers])
        ballot = Ballot(column, dict(zip(column.answers, choices, strict=True)))
        if _is_us_vote(ballot) if ballot.is_us else _is_other_vote(ballot):
            ballots.append(ballot)
    return ballots


def _is_us_vote(ballot: Ballot) -> bool:
    column = ballot.column
    if any(re.search(r"\b(strong|weak|mostly)\b", answer.words) for answer in column.answers):
        return False
    if column.says(subjects.VOTE) or subjects.race_of(column.words) or ballot.answers(Kind.NO_VOTE):
        return True
    # A bare Democrat or Republican is as likely to be the party that they identify with.
    return any(ballot.choices[each].name not in ("Democrat", "Republican") for each in ballot.answers(Kind.MAJOR))


def _is_other_vote(ballot: Ballot) -> bool:
    column = ballot.column
    has_vote_name = re.fullmatch(_VOTE_NAME, column.name_words) is not None and column.says(subjects.VOTE)
    asks_whom = column.says(_ASKS_WHOM) and column.says(rf"{subjects.VOTE}|candidate.* you prefer|first preference")
    if column.is_coded:
        return len(column.answers) <= 20 and (asks_whom or has_vote_name)
    named = ballot.answers(Kind.NAMED)
    if len(named) < 2:
        return False
    if any(re.search(_NO_PARTY_NAME, answer.words) for answer in named):
        return (
            ballot.race == "referendum" and column.says(subjects.VOTE) and not column.says(r"\b(did|will) you vote in")
        )
    parties = sum(re.search(_PARTY_NAME, answer.words) is not None for answer in named)
    return asks_whom or has_vote_name or (parties >= 2 and (column.is_opaque or column.says(subjects.VOTE)))


@dataclass(frozen=True)
class Votes:
    """A file's ballots, sorted out."""

    contest: Contest
    current: list[Ballot]  # of this race and year, the likeliest first
    early: list[Ballot]
    past: list[Ballot]
    other_races: list[Ballot]


def sort_ballots(ballots: list[Ballot], contest: Contest) -> Votes:
    past = [ballot for ballot in ballots if _is_past(ballot, ballots, contest)]
    present = [ballot for ballot in ballots if ballot not in past]
    ours = [ballot for ballot in present if _is_this_race(ballot, contest)]
    if not ours and not contest.race:
        ours = present  # the poll may be about a lesser race alone
    ours.sort(key=lambda ballot: (-_evidence(ballot, contest), -ballot.voters.sum()))

    current = [ballot for ballot in ours if not _is_early(ballot)] or ours
    early = []
    for ballot in ours:
        if ballot is current[0] or ballot.is_us != current[0].is_us:
            continue
        same_race = ballot.race == current[0].race or not ballot.race or not current[0].race
        if same_race and ballot.is_own_vote and (_is_early(ballot) or ballot.complements(current[0])):
            early.append(ballot)
    # The past tense alone means the early vote only where those who answer it skip the intention.
    for ballot in list(past):
        is_dated = ballot.column.says(subjects.EARLIER) or (current and ballot.year not in (None, current[0].year))
        if is_dated or not current or not ballot.is_own_vote:
            continue
        if _is_this_race(ballot, contest) and ballot.complements(current[0]):
            past.remove(ballot)
            early.append(ballot)
    current = [ballot for ballot in current if ballot not in early]
    return Votes(contest, current, early, past, [ballot for ballot in present if ballot not in ours])


def _is_past(ballot: Ballot, ballots: list[Ballot], contest: Contest) -> bool:
    column = ballot.column
    if contest.is_over(ballot.stated_year):
        return True
    if ballot.asks_intention and not re.search(subjects.EARLIER, column.name_words):
        return False
    if contest.year and ballot.year == contest.year:
        return False
    latest = max((each.year for each in ballots if each.year), default=0)
    if contest.is_over(ballot.year) or (not contest.year and ballot.year is not None and ballot.year < latest):
        return True
    return column.says(subjects.EARLIER) or (ballot.looks_back and not column.says(subjects.EARLY))


def _is_this_race(ballot: Ballot, contest: Contest) -> bool:
    if ballot.race:
        return ballot.race == (contest.race or PRESIDENT)
    has_nominees = contest.race == PRESIDENT and contest.year in nominees()
    return not (has_nominees and any(names_a_stranger(answer.label) for answer in ballot.answers(Kind.MAJOR)))


def _is_early(ballot: Ballot) -> bool:
    return ballot.column.says(subjects.EARLY) and not ballot.asks_intention


def _evidence(ballot: Ballot, contest: Contest) -> int:
    """How strongly a ballot shows itself to be this election's vote."""
    has_the_nominees = ballot.nominees_year is not None and contest.year in (None, ballot.nominees_year)
    signs = [ballot.race == PRESIDENT, ballot.asks_intention, ballot.column.says(subjects.VOTE), ballot.looks_ahead]
    return 10 * ballot.is_own_vote + 5 * has_the_nominees + sum(signs)


def guess_own(votes: Votes, box_options: Collection[str]) -> Guess | None:
    """The own question. A third party counts as `other` unless it is among the `box_options` of another question."""
    if not votes.current:
        return None
    main, *rivals = votes.current
    if main.column.is_coded:
        return _with_placeholders(main)
    ballots = [*votes.early, main]
    readings = [_own_reading(ballot, box_options, is_early=ballot is not main) for ballot in ballots]
    options = list(dict.fromkeys(str(option) for reading in readings for option in reading.values.values()))
    names = {choice.option: choice.name for choice in main.choices.values() if choice.option in options and choice.name}

    doubt = _doubt(main, rivals, votes.contest)
    notes = [doubt]
    if votes.early:
        notes.append("Each person's answer comes from the first of these columns that has one.")
    rivals = [rival for rival in rivals if rival.is_own_vote or doubt]
    if rivals:
        notes.append(f"The vote could also be in {sources_of(rival.column for rival in rivals)}.")
    if votes.other_races:
        notes.append(f"Taken to be about another race: {sources_of(each.column for each in votes.other_races)}.")
    note = " ".join(filter(None, notes))
    return Guess("own", readings, not doubt, note, [rival.column for rival in rivals], names, options)


def _doubt(main: Ballot, rivals: list[Ballot], contest: Contest) -> str:
    """Why this may not be the vote in this election. Empty if nothing speaks against it."""
    if not main.is_own_vote:
        return _NOT_THEIR_OWN
    if main.is_unclear:
        return _UNCLEAR
    if contest.race and not main.is_us:
        return "With --election, the two main options must be called dem and rep. Say which is which."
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
        if _evidence(rival, contest) == _evidence(main, contest) and not same_question:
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
            reading.values[answer.cell] = _among(choice, box_options)
        else:
            reading.values[answer.cell] = choice.option
    return reading


def _among(choice: Choice, options: Collection[str]) -> str:
    """The choice as one of these options, or else `other`."""
    spellings = {name_key(choice.option), name_key(choice.name)}
    return next((option for option in options if name_key(option) in spellings), OTHER)


def _with_placeholders(ballot: Ballot) -> Guess:
    reading = Reading("own", ballot.column, missing=[answer.cell for answer in ballot.answers(Kind.NO_ANSWER)])
    for answer in ballot.answers(Kind.UNCLEAR):
        reading.values[answer.cell] = f"option_{answer.cell}"
    note = (
        "This looks like the vote, but its codes have no labels. Export the answers as text, or put an option such as "
        "dem, rep, other or undecided in place of each option_N."
    )
    return Guess("own", [reading], sure=False, note=note, options=[str(each) for each in reading.values.values()])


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

    reading = Reading("past_vote", last.column)
    unmatched = 0
    for answer, choice in last.choices.items():
        if choice.kind is Kind.UNCLEAR:
            reading.proposed[answer.cell] = OTHER
        elif choice.kind in (Kind.NO_ANSWER, Kind.UNDECIDED):
            reading.missing.append(answer.cell)
        elif choice.kind is Kind.NO_VOTE:
            reading.values[answer.cell] = DID_NOT_VOTE
        elif choice.kind is Kind.NAMED:
            reading.values[answer.cell] = _among(choice, options)
            if reading.values[answer.cell] == OTHER and not last.is_us:
                unmatched += answer.rows
        else:
            reading.values[answer.cell] = choice.option

    doubt = ""
    if not last.is_own_vote:
        doubt = _NOT_THEIR_OWN
    elif last.is_unclear:
        doubt = _UNCLEAR
    elif rivals and rivals[0].is_own_vote and last.year in (None, rivals[0].year):
        doubt = f"The last election's vote could also be in {sources_of(rival.column for rival in rivals)}."
    elif unmatched > 0.1 * last.column.filled:
        doubt = "Some of these are not among this election's options, and so count as other. Check which they are."
    return Guess("past_vote", [reading], not doubt, doubt, [rival.column for rival in rivals])
