"""Which race, which year and whose vote a question is about, from its words."""

import re
from typing import NamedTuple

PRESIDENT = "president"
_RACES = {
    "senate": r"\b(senat\w*|sen)\b",
    "governor": r"\b(governor\w*|gubernatorial|gov)\b",
    "house": r"\b(congress\w*|house|cong|cd|district|generic|representatives?|midterms?|vote rep|rep vote)\b",
    "local": r"\b(mayor\w*|council|local|municipal\w*|kommun\w*|attorney|legislat\w+ district|assembly|school board)\b",
    "regional": r"\b(provincial|regional\w*|regionval\w*|state (election|legislature)|landtag\w*|holyrood|senedd)\b",
    "european": r"\b(europ\w+ (parliament|elections?)|europawahl|europeennes|eu (val\w*|election|vote)|ep)\b",
    "referendum": r"\b(referendum|euref|brexit|measure|proposition|prop|amendment|initiative)\b",
    PRESIDENT: r"\b(president\w*|pres|presvote|potus)\b",
}

VOTE = (
    r"vot(e|ing|o|ar|er\b)|\b(ballot|vi|horse ?race|support|\w*wahl\w*|sonntagsfrage|rost\w+|(ge)?stem\w*|partival)\b"
)
INTENTION = (
    r"\b((were|was) (being )?held|today|tomorrow|(would|will) you( \w+){0,2} (vote|support|choose)|intend\w*|intent\w*"
    r"|(plan|planning|going|likely) (to|on) vot\w+|next|upcoming|sonntag\w*|wurden sie|voteriez|votaria|skulle du|idag"
    r"|zou u|vi)\b"
)
EARLIER = (
    r"\b(last|previous\w*|prev|past|prior|recall\w*|ago|letzte\w*|ruckerinnerung|dernier\w*|ultim\w+|pasad\w+"
    r"|recuerdo|forra|senaste|vorige|sidste|forrige)\b|(last|past|prev)vote"
)
PAST_TENSE = r"\b(did you|voted|gewahlt|avez vous vote|rostade|gestemd|stemte)\b"
EARLY = r"\b(early|already|absentee|advance|postal|mail)\b|earlyvote"
CONTACTS = (
    r"\b(contacts?|friends?|social(?! dem)|circle|people (that |whom? )?you|in your life"
    r"|in (\w+ )?touch|acquaintances|family|co ?workers|colleagues|freunde\w*|vanner)\b"
)
SOMEBODY_ELSE = (
    r"\b(spouse|partner|husband|wife|mother\w*|father\w*|parents?|child\w*|interviewer\w*|neighbou?rs?|household"
    r"|head of)\b"
)


def race_of(words: str) -> str:
    """The office or ballot that the words name, if any."""
    return next((race for race, pattern in _RACES.items() if re.search(pattern, words.replace("white house", ""))), "")


def year_of(words: str, name_words: str = "") -> int | None:
    """The one year that the words name. In a column's name, `vote16` will do."""
    years = {int(year) for year in re.findall(r"\b(?:19[5-9]|20[0-4])\d\b", words)}
    short = re.search(r"(?:vote|pres|ge|turnout|voted) ([0-3]\d)\b", name_words)
    if short and not years:
        return 2000 + int(short[1])
    return years.pop() if len(years) == 1 else None


class Contest(NamedTuple):
    """What is known of the election that the poll is about."""

    race: str = ""  # known only from --election
    year: int | None = None  # likewise
    fieldwork_year: int | None = None

    @staticmethod
    def of(election: str | None, fieldwork_year: int | None) -> "Contest":
        if election is None:
            return Contest(fieldwork_year=fieldwork_year)
        _, race, year = election.split("-")
        return Contest(race, int(year), fieldwork_year)

    def is_over(self, year: int | None) -> bool:
        """Whether an election in that year came before this one."""
        now = self.year or self.fieldwork_year
        return year is not None and now is not None and year < now
