"""Which column holds the survey weight."""

from bbcast.io.text import name_key
from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.guess import Guess, Reading, sources_of
from bbcast.survey.unread import WEIGHT_NAME
from bbcast.survey.weights import missing_weight_codes

_BODY_WEIGHT = r"\b(kg|kilos?|kilograms?|lbs?|pounds|body|your weight|weigh|birth|height)\b"
_LIKELY_VOTERS = r"\b(lv|likely|turnout)\b|\blv(w|weight)|(wt|wgt|weight)lv\b"
_PARTIAL_WEIGHT = r"\b(base|design|raw|initial|household|hh|rep\w*|untrimmed|post|rv)\b"


def is_named_as_weight(column: Column) -> bool:
    return WEIGHT_NAME.search(name_key(column.name)) is not None


def is_for_likely_voters(weight: Column) -> bool:
    return weight.says(_LIKELY_VOTERS)


def guess_weight(columns: list[Column]) -> Guess | None:
    columns = [column for column in columns if len(column.numbers) and not column.says(_BODY_WEIGHT)]
    named = [column for column in columns if _is_called_a_weight(column)]
    if not named:
        return _weight_by_values([column for column in columns if column.is_numeric])

    def rank(column: Column) -> tuple[bool, bool, bool]:
        is_main = name_key(column.name) in ("weight", "weights") or column.says(r"\bfinal")
        return not is_for_likely_voters(column), is_main, not column.says(_PARTIAL_WEIGHT)

    best, *others = sorted(named, key=rank, reverse=True)
    doubt = ""
    if others and rank(others[0]) == rank(best):
        doubt = "There is more than one weight. Until you choose, the poll is read unweighted."
    elif _could_be_body_weights(best):
        doubt = "These could be body weights. Until you switch this on, the poll is read unweighted."
    notes = [doubt]
    if others:
        notes.append(f"Other weights: {sources_of(others)}.")
    if any(map(is_for_likely_voters, others)):
        notes.append("If you use a likely-voter weight, delete own_turnout, or turnout would count twice.")
    return Guess("weight", [_reading(best)], not doubt, " ".join(filter(None, notes)), others)


def _reading(column: Column) -> Reading:
    return Reading("weight", column, missing=[f"{code:g}" for code in missing_weight_codes(column.numbers)])


def _could_be_body_weights(column: Column) -> bool:
    numbers = column.numbers
    return column.distinct > 10 and not column.has_fractions and numbers.min() >= 35 and numbers.max() <= 400


def _is_called_a_weight(column: Column) -> bool:
    """A question such as `How much weight do you give ...` has the word too, but whole numbers for answers."""
    if is_named_as_weight(column) and len(column.words.split()) <= 8:
        return True
    return column.says(r"\bweights?\b") and column.has_fractions


def _weight_by_values(columns: list[Column]) -> Guess | None:
    """Weights are mostly scaled to average 1, which little else does."""
    found = []
    for column in columns:
        numbers = column.numbers
        if column.distinct >= 10 and numbers.min() >= 0 and abs(numbers.mean() - 1) < 0.02 and column.has_fractions:
            found.append(column)
    if not found:
        return None
    best, *others = found
    note = "Found by its values: they are positive and average 1."
    if others:
        note += f" So do those of {sources_of(others)}."
    is_sure = not others and (best.is_opaque or best.says(r"\b(w|factor|rim|rake\w*)\b"))
    return Guess("weight", [_reading(best)], is_sure, note, others)
