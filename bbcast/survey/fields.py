"""The names of a wave file's columns."""

from typing import NamedTuple

from bbcast.io.text import name_key
from bbcast.settings.reading import QUESTIONS

REASONS = ("embarrassed", "harassed", "obstruct")
CIRCLES = {"circle_age": "age", "circle_education": "education"}
TURNOUTS = {"own": "own_turnout", "social": "social_turnout"}
LABELLED = ("state", "wave", "past_vote", "age", "education")

_SINGLE = (*LABELLED, *TURNOUTS.values(), "id", "date", "weight", "contacts")
_WITH_PARTS = (*QUESTIONS, *REASONS, *CIRCLES)


class Column(NamedTuple):
    """One of our columns. `own_dem` is the part `dem` of the field `own`; `weight` has no part."""

    field: str
    part: str = ""

    def __str__(self) -> str:
        return f"{self.field}_{self.part}" if self.part else self.field


def our_column(name: str) -> Column | None:
    name = name_key(name)
    if name in _SINGLE:
        return Column(name)
    return next((Column(field, name[len(field) + 1 :]) for field in _WITH_PARTS if name.startswith(field + "_")), None)
