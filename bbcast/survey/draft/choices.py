"""What an answer to a vote question stands for. Patterns are matched against `words_of` a label."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bbcast.elections.options import OTHER, is_no_vote
from bbcast.io.text import is_number, name_key
from bbcast.survey.draft.columns import words_of
from bbcast.survey.draft.nominees import first_surname, party_by_surname

PARTY_NAMES = {"dem": "Democrat", "rep": "Republican"}

UNDECIDED = "undecided"


class Kind(Enum):
    MAJOR = auto()  # the Democrat or the Republican
    NAMED = auto()  # any other candidate or party
    SIDE = auto()  # yes or no, in a referendum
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
    r"\b(refus\w*|prefer(red)? not|(rather|wont|would not) (not )?say|rather not|hung up|declined?"
    r"|no (answer|response|data|comment)|skip\w*"
    r"|not (asked|applicable|answered|ascertained)|inap\w*|missing|dont (want|wish) to (say|answer)|breakoff"
    r"|keine angabe|verweigert|vill (inte|ej) (svara|uppge)|no contesta|prefiero no|prefere ne pas|sans reponse"
    r"|ne se prononce|wil (ik |het )?niet zeggen|non risponde|nao respond\w+|recus\w+|ej svar|odmowa)\b"
    r"|^(n c|n r|rf|private|confidential|secret)$"
)
_DONT_KNOW = (
    r"\b(undecided|unsure|uncertain|(not|havent|have not) (yet |really )?(sure|decided|made up)"
    r"|still (deciding|thinking|considering|making)|(making|make|made) up my mind|yet to decide|too (early|soon)"
    r"|(hard|difficult) to say|havent thought|on the fence|can go either way|no clue|uncommitted|wavering"
    r"|swing(ing)?( voter)?|floating|zwevend\w*|tveksam|i tvivl|usikker|hesit\w+|niezdecydowan\w+"
    r"|(dont|do not|cant|cannot) (know|remember|recall|say|decide)|no (idea|opinion|preference)|dk"
    r"|weiss (noch |es )?nicht|unentsch\w+|ne sai[st] pas|indecis\w*|nsp|no (lo )?(se|sabe|recuerd\w)|nao sa?[be]\w+"
    r"|non s[oa]|vet (ej|inte|ikke)|ved ikke|osaker|minns (ej|inte)|weet (ik |het )?(nog )?niet|nie wiem"
    r"|trudno powiedziec|en osaa sanoa)\b|^(ns n[cr]|n s|und|undec)$"
)
_NO_VOTE = (
    r"\b((not|wont|wouldnt|didnt|dont|never|couldnt|cant|cannot|havent)( \w+){0,3} vot(e|ed|ing)|non ?voters?"
    r"|too young|under ?age|(not |wasnt |in)eligible|(not|wasnt) (registered|old enough|18|a citizen)"
    r"|abstain\w*|abstention|abstencion|stay(ed)? (at )?home"
    r"|spoil\w*|blank\w*|blanco?|branco|nulo?|nenhum|ninguno|aucun|keine der|none of|no one|nobody"
    r"|informal|donkey vote|nie (za|bede )?g.osu?\w+"
    r"|nicht (wahlen|gewahlt|wahlberechtigt|zur wahl)"
    r"|nichtwahler|ungultig|(rosta\w*|skulle|kommer) (inte|ej)|(inte|ej) rosta\w*|pas (aller )?vote\w*|voterai\w* pas"
    r"|no vot\w+|niet (ge)?stem\w*|ikke stemme|stemte ikke)\b|^(none|dnv|wnv)$|^neither\b"
)
_ALREADY_VOTED = r"\balready (voted|cast)|\bvoted (already|early|by|in (an |the )?advance)"
_OTHER = (
    r"\b(others?|oth|another|else|third party|write in|different (candidate|party)|andere?n?|sonstige\w*|autres?"
    r"|otr[oa]s?|outr[oa]s?|altr[oi]|annat|annan|annet|andet|andre|ovrig\w*|inn[ay]|muu)\b"
)
# A label with one of these is a remark rather than somebody's name.
_REMARK = (
    r"\b(i|im|my|me|not|no|nor|neither|both|either|dont|wont|havent|depends|would|will|about|against|anyone|same"
    r"|between|still|yet|too|say|tell|know|mind|think\w*|decid\w+|sure|answer\w*|whoever|later|nicht|noch|pas|nao|inte)\b"
)
_INTERVIEWERS_NOTE = r"(?i)[(\[] ?(vol(unteered)?\.?|(do not|don.?t) (read|prompt)( out)?|dnr|unprompted) ?[)\]]:?"
_STRENGTH = r"(?i)^(definitely|probably|strongly|somewhat|lean(s|ing)?( towards?| to)?):? (?=\S)"
_SIDES = {"yes": "yes|ja|oui|s[ií]", "no": "no|nein|nej|non"}

_PARTY_WORDS = {"dem": r"\b(democrat(s|ic)?|dems?)\b", "rep": r"\b(republicans?|gop|reps?)\b"}
_PARTY_LETTERS = {"dem": r"^d$|[(\[,-] ?d([)\]]|$)", "rep": r"^r$|[(\[,-] ?r([)\]]|$)"}
_FOREIGN_DEMOCRATS = r"\b(liberal|lib|social|christian|sweden|new|free|peoples) dem|democratic (unionist|alliance)"
_FILLER = r"\b(the|a|an|party|partys|candidate|nominee|ticket|for|vote|voted|lean|leans|definitely|probably)\b"
_THIRD_PARTIES = (
    r"\b(libertarian|green|independent|ind|constitution|reform|party|perot|nader|buchanan|barr|johnson|stein|mcmullin"
    r"|castle|jorgensen|hawkins|kennedy|rfk|west|oliver)\b"
)


def is_no_answer(label: str) -> bool:
    """Whether a label is a refusal, a question that was not asked, or a negative code."""
    is_negative = is_number(label) and label.strip().startswith("-")
    return is_negative or re.search(_NO_ANSWER, words_of(label)) is not None


def _is_dont_know(label: str) -> bool:
    return re.search(_DONT_KNOW, words_of(label)) is not None


def says_nothing(label: str) -> bool:
    """Whether a label is a refusal or a don't-know."""
    return is_no_answer(label) or _is_dont_know(label)


def says_voted(label: str) -> bool:
    words = words_of(label)
    return re.search(_ALREADY_VOTED, words) is not None and not re.search(r"\b(not|no|havent)\b", words)


def names_a_stranger(label: str) -> bool:
    """Whether a Democrat's or Republican's label names somebody who is no presidential candidate."""
    words = words_of(label)
    rest = re.sub("|".join([*_PARTY_WORDS.values(), _FILLER, r"\b\w\b|\d+"]), "", words)
    return bool(rest.strip()) and first_surname(words) is None


def choices_of(labels: Sequence[str]) -> list[Choice]:
    """What each of a question's labels stands for. There is a `dem` only beside a `rep`."""
    choices = [_major(label) or _choice(label) for label in labels]
    if {choice.option for choice in choices if choice.kind is Kind.MAJOR} == {"dem", "rep"}:
        return [_beside_the_majors(label, choice) for label, choice in zip(labels, choices, strict=True)]
    choices = [_side(label) or _choice(label) for label in labels]
    if {choice.option for choice in choices if choice.kind is Kind.SIDE} == set(_SIDES):
        return [Choice(Kind.UNCLEAR) if choice.kind is Kind.NAMED else choice for choice in choices]
    return _as_parties([_choice(label) for label in labels])


def _beside_the_majors(label: str, choice: Choice) -> Choice:
    """The choice in a question that has the Democrat and the Republican, where few other labels are names."""
    words = words_of(plain_label(label))
    if words == "ref":
        return Choice(Kind.NO_ANSWER)
    if re.match(r"torn\b", words) and len(words.split()) > 1:
        return Choice(Kind.UNDECIDED, UNDECIDED)
    if choice.kind is not Kind.NAMED:
        return choice
    is_full_name = len(re.findall(r"\b[A-Z]", choice.name)) >= 2 and not choice.name.isupper()
    is_third_party = re.search(_THIRD_PARTIES, words) or (is_full_name and first_surname(words) is None)
    return choice if is_third_party else Choice(Kind.UNCLEAR)


def _side(label: str) -> Choice | None:
    """Yes for `Yes`, `Probably yes` or `Yes, in favour`, and likewise no."""
    words = words_of(plain_label(label))
    abstains = re.search(_NO_VOTE, words) and not re.search(r"\bvot\w+ (yes|no)\b|^no vote$", words)
    if says_nothing(label) or says_voted(label) or abstains:
        return None
    answer = re.sub(r"(?i)^(i )?(would |will )?vot(e|ed|ing) ", "", _without_strength(plain_label(label)))
    for side, spellings in _SIDES.items():
        # The word must stand alone, or "No strong view" would be a no.
        if re.match(rf"(?i)({spellings})\s*($|[,.:(\u2013\u2014-]|\bon\b)", answer):
            return Choice(Kind.SIDE, side)
    return None


def _without_strength(name: str) -> str:
    """`Labour` for `Lean Labour`, so that an option's leaners count with the rest of its voters."""
    stripped = re.sub(_STRENGTH, "", name)
    return name if stripped == name else stripped[0].upper() + stripped[1:]


def _as_parties(choices: list[Choice]) -> list[Choice]:
    """The choices of a question in which each name is an option of its own."""
    named = {choice for choice in choices if choice.kind is Kind.NAMED}
    are_capitalised = 2 * sum(choice.name.islower() for choice in named) < len(named)
    options = Counter(name_key(choice.option) for choice in named)
    parties = []
    for choice in choices:
        if choice in named and are_capitalised and choice.name.islower() and " " in choice.name:
            parties.append(Choice(Kind.UNCLEAR))  # a phrase, such as a don't-know in another language
        elif choice in named and options[name_key(choice.option)] > 1:
            parties.append(choice._replace(option=_slug(choice.name)))  # Smith (I) and Jones (I) must not merge
        else:
            parties.append(choice)
    return parties


def _major(label: str) -> Choice | None:
    label = plain_label(label)
    words = words_of(label)
    if re.search(_FOREIGN_DEMOCRATS, words) or re.search(r"\b(not|nor|neither|against|but|other|another)\b", words):
        return None
    parties = {party for party, pattern in _PARTY_WORDS.items() if re.search(pattern, words)}
    parties |= {party for party, pattern in _PARTY_LETTERS.items() if re.search(pattern, label.strip().lower())}
    if not parties:
        parties = {party_by_surname()[word] for word in words.split() if word in party_by_surname()}
    if len(parties) != 1:
        return None
    party = parties.pop()
    surname = first_surname(words)
    if surname and (spelled := re.search(surname, label, re.IGNORECASE)):
        return Choice(Kind.MAJOR, party, spelled[0].capitalize() if spelled[0].islower() else spelled[0])
    if names_a_stranger(label):
        return Choice(Kind.MAJOR, party, label)
    return Choice(Kind.MAJOR, party, PARTY_NAMES[party])


def _choice(label: str) -> Choice:
    name = plain_label(label)
    words = words_of(name)
    if _is_dont_know(name):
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
    name = _without_strength(name)
    return Choice(Kind.NAMED, _short_name(name), name)


def plain_label(label: str) -> str:
    """The label without its number or a note to the interviewer: `Other` for `5. Other (VOL)`."""
    words = re.sub(_INTERVIEWERS_NOTE, " ", label).split()
    return re.sub(r"^\(?-?\d+[.):]\s+", "", " ".join(words))


def _short_name(name: str) -> str:
    """A party's option: `S` for `Socialdemokraterna (S)`, and `Labour` for `The Labour Party`."""
    bracketed = re.search(r"\(([^\W\d_]{1,6})\)", name)
    if bracketed and (len(bracketed[1]) <= 2 or not bracketed[1].istitle()):
        return bracketed[1]
    bare = re.sub(r"\(.*?\)|, .*", "", name).strip()
    return _slug(re.sub(r"(?i)^the | party( of \w+)?$", "", bare)) or _slug(name)


def _slug(name: str) -> str:
    return re.sub(r"\W+", "_", name.replace("'", "")).strip("_")
