"""The US presidential candidates that a label may name."""

from collections.abc import Sequence
from functools import cache

from bbcast.elections.presets import PRESETS, aliases
from bbcast.survey.draft.columns import words_of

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
def party_by_surname() -> dict[str, str]:
    return _CONTENDERS | {name: party for year in nominees().values() for name, party in year.items()}


def nominees_year(labels: Sequence[str]) -> int | None:
    """The year whose two nominees these labels name. A running mate comes second in a label, so does not count."""
    named = {first_surname(words_of(label)) for label in labels}
    years = [year for year, surnames in nominees().items() if set(surnames) <= named]
    return years[0] if len(years) == 1 else None


def first_surname(words: str) -> str | None:
    return next((word for word in words.split() if word in party_by_surname()), None)
