"""Which columns hold the respondent's own vote, in any race and year."""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from bbcast.elections.options import MAX_OPTIONS
from bbcast.io.problems import too_many
from bbcast.survey.draft import subjects
from bbcast.survey.draft.choices import PARTY_NAMES, Choice, Kind, choices_of
from bbcast.survey.draft.columns import Answer, Column, words_of
from bbcast.survey.draft.nominees import nominees_year
from bbcast.survey.draft.subjects import PRESIDENT

# Questions that name the candidates without asking for the respondent's vote.
_NOT_A_VOTE = (
    r"\b(wins?|winner|won|carry|elected|expect\w*|predict\w*|trust\w*|better|best|handl\w+|favou?rab\w+|approv\w+|debate"
    r"|identif\w+|party ?id|pid|yourself|affiliat\w+|regist\w+ (as|with)|member|closer?|second|2 nd|never|least"
    r"|(?<!or )against"
    r"|primary|primaries|caucus\w*|nomination|issues?|reasons?|important|method|sure|certain|confident|enthusias\w+"
    r"|usually|ever|consider\w*|most people|others|strength|strongly|how likely|when|where|control)\b"
)
_LEANERS = r"^(\w+ ){0,3}lean\w*( \w+)?$|\b(do you lean|you leaning|had to (choose|decide|pick))\b"
_ASKS_WHOM = (
    r"\b(who|whom|which( \w+){0,2} (part(y|ies)|candidates?|of the)|vote for|vote in favou?r"
    r"|how (would|will|did) you vote"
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
    r"|current|next|last|past|prev|previous|recall|recalled|recuerdo|early|pres"
    r"|first|pref|preference|estimulado|presidente|rost\w*|wahl|letzte|\d+) ?)+"
)
_PARTY_NAME = (
    r"\b(party|labou?r|conservatives?|tory|liberals?|greens?|reform|snp|ndp|bloc|cdu|spd|afd|fdp|grune\w*|linke|psoe|pp"
    r"|vox|vvd|pvv|\w*partiet|\w+demokraterna|moderaterna|parti|partido|partei)\b"
)
_NO_PARTY_NAME = (
    r"^(yes|no|true|false|ja|nein|nej|oui|non|si)\b|\b(very|somewhat|extremely|moderate|(un)?likely|(dis)?agree"
    r"|definitely|probably|in person|by (mail|post)|polling|election day|absentee)\b"
)
_TAKING_PART = (
    r"(?<!how )\b(did|will|would) you vote in"
    r"|\b(regist\w+|eligible|already|heard|aware|(plan\w*|intend) to vote in)\b"
)
_BACKING = (Kind.MAJOR, Kind.NAMED, Kind.SIDE, Kind.OTHER)


@dataclass(frozen=True)
class Ballot:
    """A column that may hold a vote."""

    column: Column
    choices: dict[Answer, Choice]

    @staticmethod
    def of(column: Column) -> "Ballot":
        choices = choices_of([answer.label for answer in column.answers])
        return Ballot(column, dict(zip(column.answers, choices, strict=True)))

    def answers(self, *kinds: Kind) -> list[Answer]:
        return [answer for answer, choice in self.choices.items() if choice.kind in kinds]

    @property
    def is_yes_or_no(self) -> bool:
        return bool(self.answers(Kind.SIDE))

    def an_answer_says(self, pattern: str) -> bool:
        return any(re.search(pattern, answer.words) for answer in self.choices)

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
    def offers_not_to_vote(self) -> bool:
        return self.an_answer_says(r"\b(wont|wouldnt|(will|would) not) vote")

    @property
    def asks_intention(self) -> bool:
        return self.column.says(subjects.INTENTION)

    @property
    def is_own_vote(self) -> bool:
        """Whether its words show that it is the respondent's own vote, or at least name no other subject."""
        column = self.column
        if self.is_yes_or_no and self.offers_not_to_vote:
            return True
        if column.says(_IS_A_QUESTION) and len(column.words.split()) > 3:
            return column.says(_ASKS_YOU) or self.an_answer_says(r"^i (\w+ )?vot")
        return column.is_opaque or column.says(subjects.VOTE, _NAMES_A_CHOICE, r"\bpres", subjects.EARLIER)

    @property
    def is_a_rating(self) -> bool:
        """Whether an answer that passed for a name, such as `Very likely` or `By mail`, shows another subject."""
        names = [self.choices[answer].name for answer in self.answers(Kind.NAMED)]
        return any(re.search(_NO_PARTY_NAME, words_of(name)) for name in names)

    @property
    def is_unclear(self) -> bool:
        """Whether the reader would refuse it for the answers that were not understood."""
        unclear = sum(answer.rows for answer in self.answers(Kind.UNCLEAR))
        return too_many(unclear, sum(answer.rows for answer in self.answers(*_BACKING)) + unclear)

    @property
    def looks_ahead(self) -> bool:
        """Whether its wording or an answer shows that the vote is still to be cast."""
        ahead = r"\b(undecided|decided|would|wouldnt|will|wont|intend|plan)\b"
        return self.asks_intention or self.an_answer_says(ahead)

    @property
    def looks_back(self) -> bool:
        """Whether its wording or an answer shows that the vote has been cast."""
        back = r"\b(did not|didnt|remember|recall|too young)\b"
        in_past_tense = self.column.says(subjects.PAST_TENSE) or self.an_answer_says(back)
        return in_past_tense and not self.looks_ahead

    @property
    def is_early(self) -> bool:
        return self.column.says(subjects.EARLY) and not self.asks_intention

    @property
    def doubt(self) -> str:
        """Why a draft cannot rely on it, whichever election it is about. Empty if nothing speaks against it."""
        if not self.is_own_vote:
            return "Its wording does not show that this is the respondent's own vote."
        if self.is_unclear:
            return "Many of its answers were not understood, and are given here as other. Check each."
        return ""

    @property
    def is_cast(self) -> bool:
        """Whether it asks for a vote that has already been cast."""
        return self.looks_back or self.is_early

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
    ballots = [Ballot.of(column) for column in columns if could_be_a_ballot(column)]
    return [ballot for ballot in ballots if (_is_us_vote(ballot) if ballot.is_us else _is_other_vote(ballot))]


def could_be_a_ballot(column: Column) -> bool:
    """Whether it is a list of choices whose words name no other subject than the respondent's vote."""
    if not 2 <= len(column.answers) <= MAX_OPTIONS + 10 or column.is_free_text:
        return False
    if column.is_opaque and column.is_coded:
        return False
    if column.says(subjects.CONTACTS, subjects.SOMEBODY_ELSE, _LEANERS):
        return False
    words = re.sub(r"\b(even )?if you( are|re)? not sure|\bclosest\b", "", column.words)
    return not re.search(_NOT_A_VOTE, words)


def _is_us_vote(ballot: Ballot) -> bool:
    column = ballot.column
    if ballot.an_answer_says(r"\b(strong|weak|mostly)\b"):
        return False
    if column.says(subjects.VOTE) or subjects.race_of(column.words) or ballot.answers(Kind.NO_VOTE):
        return True
    # A bare Democrat or Republican is as likely to be the party that they identify with.
    return any(ballot.choices[each].name not in PARTY_NAMES.values() for each in ballot.answers(Kind.MAJOR))


def _is_other_vote(ballot: Ballot) -> bool:
    column = ballot.column
    has_vote_name = re.fullmatch(_VOTE_NAME, column.name_words) is not None and column.says(subjects.VOTE)
    asks_whom = column.says(_ASKS_WHOM) and column.says(subjects.VOTE, r"candidate.* you prefer|first preference")
    if column.is_coded:
        return len(column.answers) <= 20 and (asks_whom or has_vote_name)
    if ballot.is_yes_or_no:
        return _is_referendum_vote(ballot)
    named = ballot.answers(Kind.NAMED)
    if len(named) < 2 or ballot.is_a_rating:
        return False
    parties = sum(re.search(_PARTY_NAME, answer.words) is not None for answer in named)
    could_be_about_voting = column.is_opaque or column.says(subjects.VOTE, subjects.EARLIER)
    return asks_whom or has_vote_name or (parties >= 2 and could_be_about_voting)


def _is_referendum_vote(ballot: Ballot) -> bool:
    """Whether its yes and no are the two sides, rather than whether somebody will vote at all."""
    column = ballot.column
    if column.says(_TAKING_PART):
        return False
    if column.says(subjects.VOTE) and (ballot.race == "referendum" or column.says(r"\byes or no\b")):
        return True
    is_called_the_vote = re.fullmatch(_VOTE_NAME, column.name_words) is not None
    if column.says(subjects.EARLY) or (column.says(subjects.VOTE) and not is_called_the_vote):
        return False  # as in "Will you vote in person?"
    # Beside a plain No, an answer such as "Won't vote" shows that No is a side.
    return ballot.an_answer_says("^no$") and ballot.offers_not_to_vote
