"""What an answer to a vote question stands for. Patterns are matched against `words_of` a label."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from bbcast.elections.options import OTHER, is_no_vote
from bbcast.elections.presets import PRESETS, aliases
from bbcast.io.text import is_number, name_key
from bbcast.survey.draft.columns import words_of

UNDECIDED = "undecided"


class Kind(Enum):
    MAJOR = auto()  # the Democrat or the Republican
    NAMED = auto()  # any other candidate or party
    OTHER = auto()
    UNDECIDED = auto()
    NO_VOTE = auto()
    NO_ANSWER = auto()
    UNCLEAR = auto()


class Choice(NamedTuple):
    kind: Kind
    option: str = ""
    name: str = ""  # for readers

    def among(self, options: Collection[str]) -> str:
        """The choice as one of these options, or else `other`."""
        spellings = {name_key(self.option), name_key(self.name)}
        return next((option for option in options if name_key(option) in spellings), OTHER)


_NO_ANSWER = (
    r"\b(refus\w*|prefer(red)? not|(rather|wont|would not) (not )?say|declined?|no (answer|response|data)|skip\w*"
    r"|not (asked|applicable|answered|ascertained)|inap\w*|missing|dont (want|wish) to (say|answer)|breakoff"
    r"|keine angabe|verweigert|vill (inte|ej) (svara|uppge)|no contesta|prefiero no|prefere ne pas|sans reponse"
    r"|ne se prononce|wil (ik |het )?niet zeggen|non risponde)\b|^n c$"
)
_DONT_KNOW = (
    r"\b(undecided|unsure|uncertain|(not|havent|have not) (yet |really )?(sure|decided|made up)"
    r"|still (deciding|thinking)"
    r"|(dont|do not|cant|cannot) (know|remember|recall|say|decide)|no (idea|opinion|preference)|dk"
    r"|weiss (noch |es )?nicht|unentsch\w+|ne sai[st] pas|indecis\w*|nsp|no (lo )?(se|sabe|recuerd\w)|nao sa?[be]\w+"
    r"|non s[oa]|vet (ej|inte|ikke)|ved ikke|osaker|minns (ej|inte)|weet (ik |het )?(nog )?niet|nie wiem"
    r"|trudno powiedziec|en osaa sanoa)\b|^(ns nc|n s|und|undec)$"
)
_NO_VOTE = (
    r"\b((not|wont|wouldnt|didnt|dont|never|couldnt|cant|cannot|havent)( \w+){0,3} vot(e|ed|ing)|non ?voters?"
    r"|too young|under ?age|(not |wasnt |in)eligible|(not|wasnt) (registered|old enough|18|a citizen)"
    r"|abstain\w*|abstention|abstencion|stay(ed)? (at )?home"
    r"|spoil\w*|blank\w*|blanco?|nulo?|none of|no one|nobody|nicht (wahlen|gewahlt|wahlberechtigt|zur wahl)"
    r"|nichtwahler|ungultig|(rosta\w*|skulle|kommer) (inte|ej)|(inte|ej) rosta\w*|pas (aller )?vote\w*|voterai\w* pas"
    r"|no vot\w+|niet (ge)?stem\w*|ikke stemme|stemte ikke)\b|^(none|neither|dnv|wnv)$"
)
_ALREADY_VOTED = r"\balready (voted|cast)|\bvoted (already|early|by|in (an |the )?advance)"
_OTHER = (
    r"\b(others?|oth|another|else|third party|write in|different (candidate|party)|andere?n?|sonstige\w*|autres?"
    r"|otr[oa]s?|outr[oa]s?|altr[oi]|annat|annan|annet|andet|andre|ovrig\w*|inn[ay]|muu)\b"
)
# A label with one of these is a remark rather than somebody's name.
_REMARK = r"\b(i|my|me|not|no|nor|neither|both|either|dont|wont|havent|depends|would|will|about|against|anyone|same)\b"

_PARTY_WORDS = {"dem": r"\b(democrat(s|ic)?|dems?)\b", "rep": r"\b(republicans?|gop|reps?)\b"}
_PARTY_LETTERS = {"dem": r"^d$|[(\[,-] ?d([)\]]|$)", "rep": r"^r$|[(\[,-] ?r([)\]]|$)"}
_FOREIGN_DEMOCRATS = r"\b(liberal|lib|social|christian|sweden|new|free|peoples) dem|democratic (unionist|alliance)"
_FILLER = r"\b(the|a|an|party|partys|candidate|nominee|ticket|for|vote|voted|lean|leans|definitely|probably)\b"
_THIRD_PARTIES = (
    r"\b(libertarian|green|independent|ind|constitution|reform|party|perot|nader|buchanan|barr|johnson|stein|mcmullin"
    r"|castle|jorgensen|hawkins|kennedy|rfk|west|oliver)\b"
)
# Those whom polls name beside the nominees that the presets know.
_CONTENDERS = {
    **dict.fromkeys(["newsom", "buttigieg", "whitmer", "shapiro", "ocasio", "pritzker", "beshear", "walz"], "dem"),
    **dict.fromkeys(["vance", "desantis", "haley", "rubio", "ramaswamy", "youngkin"], "rep"),
}


@cache
def nominees() -> dict[int, dict[str, str]]:
    """By year, the party of each presidential nominee's surname."""
    elections = {name for election, preset in PRESETS.items() for name in (election, preset.baseline) if name}
    by_year = {}
    for election in elections:
        surnames = {name: party for name, party in aliases(election).items() if name not in aliases(None)}
        if surnames:
            by_year[int(election[-4:])] = surnames
    return by_year


@cache
def _surnames() -> dict[str, str]:
    return _CONTENDERS | {name: party for year in nominees().values() for name, party in year.items()}


def nominees_year(labels: Sequence[str]) -> int | None:
    """The year whose two nominees these labels name. A running mate comes second in a label, so does not count."""
    named = {_first_surname(words_of(label)) for label in labels}
    years = [year for year, surnames in nominees().items() if set(surnames) <= named]
    return years[0] if len(years) == 1 else None


def _first_surname(words: str) -> str | None:
    return next((word for word in words.split() if word in _surnames()), None)


def is_no_answer(label: str) -> bool:
    """Whether a label is a refusal, a question that was not asked, or a negative code."""
    is_negative = is_number(label) and label.strip().startswith("-")
    return is_negative or re.search(_NO_ANSWER, words_of(label)) is not None


def is_dont_know(label: str) -> bool:
    return re.search(_DONT_KNOW, words_of(label)) is not None


def says_nothing(label: str) -> bool:
    """Whether a label is a refusal or a don't-know."""
    return is_no_answer(label) or is_dont_know(label)


def says_voted(label: str) -> bool:
    words = words_of(label)
    return re.search(_ALREADY_VOTED, words) is not None and not re.search(r"\b(not|no|havent)\b", words)


def names_a_stranger(label: str) -> bool:
    """Whether a Democrat's or Republican's label names somebody who is no presidential candidate."""
    words = words_of(label)
    rest = re.sub("|".join([*_PARTY_WORDS.values(), _FILLER, r"\b\w\b|\d+"]), "", words)
    return bool(rest.strip()) and _first_surname(words) is None


def choices_of(labels: Sequence[str]) -> list[Choice]:
    """What each of a question's labels stands for. There is a `dem` only beside a `rep`."""
    choices = [_major(label) or _choice(label) for label in labels]
    if {choice.option for choice in choices if choice.kind is Kind.MAJOR} == {"dem", "rep"}:
        return [Choice(Kind.UNCLEAR) if _is_no_third_party(choice) else choice for choice in choices]
    choices = [_choice(label) for label in labels]
    options = [name_key(choice.option) for choice in choices]
    # Two candidates of one party, such as Smith (I) and Jones (I), must not merge.
    return [
        choice._replace(option=_slug(choice.name))
        if choice.kind is Kind.NAMED and options.count(option) > 1
        else choice
        for choice, option in zip(choices, options, strict=True)
    ]


def _is_no_third_party(choice: Choice) -> bool:
    """Whether a label beside the Democrat and the Republican, such as `Torn`, only passed for a name."""
    if choice.kind is not Kind.NAMED:
        return False
    is_full_name = len(re.findall(r"\b[A-Z]", choice.name)) >= 2 and not choice.name.isupper()
    return not is_full_name and not re.search(_THIRD_PARTIES, words_of(choice.name))


def _major(label: str) -> Choice | None:
    words = words_of(label)
    if re.search(_FOREIGN_DEMOCRATS, words) or re.search(r"\b(not|nor|neither|against|but|other|another)\b", words):
        return None
    parties = {party for party, pattern in _PARTY_WORDS.items() if re.search(pattern, words)}
    parties |= {party for party, pattern in _PARTY_LETTERS.items() if re.search(pattern, label.strip().lower())}
    if not parties:
        parties = {_surnames()[word] for word in words.split() if word in _surnames()}
    if len(parties) != 1:
        return None
    party = parties.pop()
    surname = _first_surname(words)
    if surname and (spelled := re.search(surname, label, re.IGNORECASE)):
        return Choice(Kind.MAJOR, party, spelled[0].capitalize() if spelled[0].islower() else spelled[0])
    if names_a_stranger(label):
        return Choice(Kind.MAJOR, party, without_number(label))
    return Choice(Kind.MAJOR, party, "Democrat" if party == "dem" else "Republican")


def _choice(label: str) -> Choice:
    name = without_number(label)
    words = words_of(name)
    if is_dont_know(name):
        return Choice(Kind.UNDECIDED, UNDECIDED)
    if is_no_answer(label) or says_voted(name):
        return Choice(Kind.NO_ANSWER)
    if re.search(_NO_VOTE, words) or is_no_vote(name):
        return Choice(Kind.NO_VOTE)
    if re.search(_OTHER, words):
        return Choice(Kind.OTHER, OTHER)
    is_remark = " " in words and re.search(_REMARK, words_of(re.sub(r"\(.*?\)", "", name)))
    if is_number(label) or is_remark or words in ("", "ref"):  # Ref may be a refusal or Reform
        return Choice(Kind.UNCLEAR)
    return Choice(Kind.NAMED, _short_name(name), name)


def without_number(label: str) -> str:
    """`Labour` for `1. Labour`."""
    return re.sub(r"^\(?-?\d+[.):]\s+", "", " ".join(label.split()))


def _short_name(name: str) -> str:
    """A party's option: `S` for `Socialdemokraterna (S)`, and `Labour` for `The Labour Party`."""
    bracketed = re.search(r"\(([^\W\d_]{1,6})\)", name)
    if bracketed and (len(bracketed[1]) <= 2 or not bracketed[1].istitle()):
        return bracketed[1]
    bare = re.sub(r"\(.*?\)|, .*", "", name).strip()
    return _slug(re.sub(r"(?i)^the | party( of \w+)?$", "", bare)) or _slug(name)


def _slug(name: str) -> str:
    return re.sub(r"\W+", "_", name.replace("'", "")).strip("_")
