"""Which columns hold age, sex, race and education, and which census level each answer belongs to."""

import re
from collections.abc import Callable, Sequence

from bbcast.io.text import name_key
from bbcast.survey.draft import subjects
from bbcast.survey.draft.choices import says_nothing
from bbcast.survey.draft.columns import Answer, Column
from bbcast.survey.draft.guess import Guess, Reading, hint, sources_of, unlabelled
from bbcast.survey.levels import OLDEST, Levels, find_level, in_band

_ADULT = 18
_NO_LEVEL = ""  # an answer that is understood, but that the census table has no level for

_NO_FIT = (
    "Its answers do not fit the census levels, so weight --on cannot use it. To weight by it, give its own shares "
    "with --targets. topline --by can use it as it is."
)

_AGE = r"\b(age|agegroup|agecat|ageband|agegrp|how old|alter|wie alt|alder|gammal|edad|leeftijd)\b"
_BIRTH_YEAR = r"\b(birth ?(yr|year)|year of birth|yob|year (were you )?born)\b"
_SEX = r"\b(sex|gender|gndr|geschlecht|kon|sexe|sexo|genero|geslacht)\b"
_RACE = r"\b(race|racial|ethnic\w*|raceth\w*|racethn)\b"
_HISPANIC = r"\b(hispanic|hisp|latin[oax])\b"
_EDUCATION = r"\b(edu\w*|school\w*|degree|qualifications?|college)\b"

# In each list, the first pattern that fits counts.
_SEXES = (
    (r"\b(trans\w*|non ?binary|other|another|self describe|something else|divers|annat)\b", _NO_LEVEL),
    (r"\b(female|woman|women|f|w|weiblich|frau|kvinna|kvinne|femme|mujer|vrouw|donna|feminino?)\b", "female"),
    (r"\b(male|man|men|m|mannlich|mann|homme|hombre|uomo|masculino?)\b", "male"),
)
_RACES = (
    (r"\b(white|caucasian)\b", "white"),
    (r"\b(black|african)\b", "black"),
    (r"\b(asian|chinese|filipino|japanese|korean|vietnamese)\b", "asian"),
    (r"\b(native|indian|alaska\w*|islander|middle eastern|mixed|multi\w*|two or more|other|another|else)\b", "other"),
)
_SCHOOL, _COLLEGE, _GRADUATE = "high_school_or_less", "some_college_or_degree", "graduate_degree"
# An answer's education and its degree. None where the answer spans two levels.
_SCHOOLING: tuple[tuple[str, str | None, str | None], ...] = (
    (r"^some college or degree$", _COLLEGE, None),
    (r"^(no|non|without)( a)?( college| university| 4 year)? (degree|college|grad\w*)$", None, "no_degree"),
    (r"^degree$|\b(bachelor\w*|college|ba|degree)( \w+)? (or (more|higher|above)|plus|and above)", None, "degree"),
    (r"\bsome (post ?)?grad", _COLLEGE, "degree"),
    (r"\b(some (college|university)|college (but )?no degree|associates?|(2|two) year|aa)\b", _COLLEGE, "no_degree"),
    (r"\b(high ?school|hs|ged|grades?|secondary|primary|elementary|no formal|gcse|a levels?)\b", _SCHOOL, "no_degree"),
    (r"\b(vocational|technical|trade|community college)\b", _COLLEGE, "no_degree"),
    (r"\b(masters?|doctor\w*|ph ?d|post ?grad\w*|professional|advanced|mba|jd|md)\b", _GRADUATE, "degree"),
    (r"(?<!college )(?<!university )\bgrad(uate)? (school|degree)", _GRADUATE, "degree"),
    (r"\b(bachelors?|(4|four) year|college|university|undergraduate|ba|bs)\b", _COLLEGE, "degree"),
)


def guess_demographics(columns: list[Column], levels: Levels) -> list[Guess]:
    """Age, sex, race, education and degree, as far as the columns give them."""
    own = [column for column in columns if column.answers and not column.is_free_text]
    own = [column for column in own if not column.says(subjects.SOMEBODY_ELSE, subjects.CONTACTS)]
    guesses = [
        _best([_age(column, levels["age"]) for column in own]),
        _best([_sex(column) for column in own]),
        _with_hispanic_origin(_best([_race(column) for column in own]), own),
        _best([_schooling("education", column) for column in own]),
        _best([_schooling("degree", column) for column in own]),
    ]
    return [guess for guess in guesses if guess]


def _best(guesses: list[Guess | None]) -> Guess | None:
    """The surest guess. Of equals, the one whose column has the field's name, and then the first."""

    def rank(guess: Guess) -> tuple[bool, bool, bool, bool]:
        column = guess.found_in[0]
        return guess.sure, not column.is_opaque, bool(guess.readings), column.is_named(guess.field)

    return max(filter(None, guesses), key=rank, default=None)


def _by_level(field: str, column: Column, level_of: Callable[[Answer], str | None]) -> Guess:
    """The guess that gives each answer its level. Where `level_of` gives None, the answer is not understood."""
    reading = Reading(field, column)
    unknown = 0
    for answer in column.answers:
        level = _NO_LEVEL if says_nothing(answer.label) else level_of(answer)
        if level:
            reading.values[answer.cell] = level
        else:
            reading.missing.append(answer.cell)
        if level is None:
            unknown += answer.rows
    if unknown > 0.2 * column.filled or not reading.values:
        return hint(field, _NO_FIT, [column])
    if unknown:
        return Guess(field, [reading], sure=False, note="Some answers under missing may belong to a level.")
    if all(name_key(cell) == name_key(str(level)) for cell, level in reading.values.items()):
        reading.values.clear()
    return Guess(field, [reading], sure=True)


def _age(column: Column, bands: Sequence[str]) -> Guess | None:
    if column.says(_BIRTH_YEAR):
        return hint("age", "This is a year of birth. Add a column of ages to the export.", [column])
    is_asked = column.says(_AGE) and not column.says(r"\b(when|first|should|retire\w*|youngest|oldest|at least)\b")
    if not is_asked and not column.is_opaque:
        return None
    answers = [answer for answer in column.answers if not says_nothing(answer.label)]
    if all(answer.is_code and not answer.has_label for answer in answers):
        return _age_in_years(column, bands, is_asked)
    if not is_asked and not any(re.match(r"18 (to )?[23]\d\b", answer.words) for answer in answers):
        return None
    return _by_level("age", column, lambda answer: _age_band(answer, bands))


def _age_in_years(column: Column, bands: Sequence[str], is_asked: bool) -> Guess | None:
    ages = [answer for answer in column.answers if find_level(answer.cell, bands)]
    if sum(answer.rows for answer in ages) < 0.8 * column.filled:
        return unlabelled("age", column, f"which of {', '.join(bands)}") if is_asked else None
    # 98 and 99 are codes where they are commoner than all the other ages over 90.
    oldest = sum(answer.rows for answer in ages if re.fullmatch("9[0-7]", answer.cell))
    codes = [answer for answer in ages if answer.cell in ("98", "99") and answer.rows > oldest]
    missing = [
        answer.cell for answer in column.answers if answer not in ages or answer in codes or says_nothing(answer.label)
    ]
    reading = Reading("age", column, missing=missing)
    if is_asked:
        has_minors = any(re.fullmatch("1[4-7]", cell) for cell in missing)
        note = "Ages under 18 are in no census band, so they are under missing." if has_minors else ""
        return Guess("age", [reading], sure=True, note=note)
    is_like_ages = len(ages) > 40 and not any(re.fullmatch(r"\d|1[0-5]", cell) for cell in missing)
    return Guess("age", [reading], sure=False, note="Only its values suggest ages.") if is_like_ages else None


def _age_band(answer: Answer, bands: Sequence[str]) -> str | None:
    years = [int(number) for number in re.findall(r"\d+", re.sub(r"^\d+[.)] ", "", answer.label))[:2]]
    if not years:
        return None
    youngest, oldest = years[0], years[-1]
    if re.search(r"\b(under|younger|less|below|unter)\b", answer.words) or "<" in answer.label:
        youngest = _ADULT
        oldest = oldest if re.search(r"\b(or|and)\b", answer.words) else oldest - 1
    elif re.search(r"\b(older|over|above|more|plus|up|alter|aldre)\b", answer.words) or re.search("[+>]", answer.label):
        oldest = OLDEST
    if oldest < _ADULT:
        return _NO_LEVEL
    return next((band for band in bands if in_band(youngest, band) and in_band(oldest, band)), None)


def _sex(column: Column) -> Guess | None:
    def level_of(answer: Answer) -> str:
        return next((level for pattern, level in _SEXES if re.search(pattern, answer.words)), _NO_LEVEL)

    is_asked = column.says(_SEX)
    if is_asked and column.is_coded and len(column.answers) <= 6 and len(column.name_words.split()) <= 6:
        return unlabelled("sex", column, "male and which female")
    short = [answer for answer in column.answers if len(answer.words.split()) <= 3]
    sexes = set(map(level_of, short)) - {_NO_LEVEL}
    if sexes and column.is_named("sex"):
        return _by_level("sex", column, level_of)
    is_plain = column.says(r"\b(are you|yourself|identify)\b") or column.is_opaque
    is_spelled_out = any(len(answer.words) > 2 for answer in short if level_of(answer))  # M and F could be anything
    if len(sexes) == 2 and (is_asked or (is_plain and is_spelled_out)):
        return _by_level("sex", column, level_of)
    return None


def _race_level(answer: Answer) -> str:
    words = re.sub(r"\b(non|not) (of )?(hispanic|latin\w+)( or latin\w+)?", "", answer.words)
    if re.search(r"\b(hispanic|latin[oax]\w*)\b", words):
        return "hispanic"
    races = [level for pattern, level in _RACES if re.search(pattern, words)]
    # One label may cover Asians and Pacific Islanders, while two ticked boxes are joined by a bare comma.
    if races == ["asian", "other"] and not re.search(r",\S|;|\|", answer.label):
        return "asian"
    return races[0] if len(races) == 1 else "other"


def _race(column: Column) -> Guess | None:
    if column.is_coded:
        is_asked = column.says(_RACE) and not column.says(r"\b(vote|president\w*|senate|governor|relations)\b")
        return unlabelled("race", column, "white, black, hispanic, asian or other") if is_asked else None
    found = set(map(_race_level, column.answers)) - {"other"}
    is_asked = column.says(_RACE) or column.is_opaque or column.says(r"\b(describes? you\w*|yourself)\b")
    has_census_races = len(found) >= 2 and "white" in found
    if not (is_asked and has_census_races) and not (column.is_named("race") and found):
        return None
    if any(re.search(r"\bnon ?white\b", answer.words) for answer in column.answers):
        return None
    return _by_level("race", column, _race_level)


def _with_hispanic_origin(race: Guess | None, columns: list[Column]) -> Guess | None:
    """The census counts Hispanic people of any race as hispanic, and many polls ask that apart."""
    if race is None or not race.readings:
        return race
    for column in columns:
        if not column.says(_HISPANIC) or len(column.answers) > 8 or column in race.columns:
            continue
        if column.is_coded:
            note = f"Hispanic origin is in {sources_of([column])}, whose codes have no labels. List it first."
            return Guess("race", race.readings, sure=False, note=note, related=[column])
        yes = [answer for answer in column.answers if answer.is_yes or _race_level(answer) == "hispanic"]
        yes = [answer for answer in yes if not re.match(r"not?\b", answer.words)]
        if yes:
            others = [answer.cell for answer in column.answers if answer not in yes]
            origin = Reading("race", column, {answer.cell: "hispanic" for answer in yes}, others)
            return Guess("race", [origin, *race.readings], race.sure, "Hispanic people of any race count as hispanic.")
    return race


def _schooling(field: str, column: Column) -> Guess | None:
    def level_of(answer: Answer) -> str | None:
        if re.match(r"other\b", answer.words):
            return _NO_LEVEL
        for pattern, education, degree in _SCHOOLING:
            if re.search(pattern, answer.words):
                return education if field == "education" else degree
        return None

    is_asked = column.says(r"^(\w+ ){0,2}edu\w*( \w+)?$|\b(highest|level of (edu|school)\w*)") or column.is_named(field)
    if column.is_coded:
        is_hinted = is_asked and field == "education" and column.says(_EDUCATION)
        return unlabelled(field, column, f"{_SCHOOL}, {_COLLEGE} or {_GRADUATE}") if is_hinted else None
    if not column.says(_EDUCATION) and not column.is_opaque:
        return None
    if len(set(map(level_of, column.answers)) - {None, _NO_LEVEL}) < 2 and not column.is_named(field):
        return None
    guess = _by_level(field, column, level_of)
    return guess if guess.readings or column.is_named(field) else None
