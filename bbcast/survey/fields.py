"""The fields of a wave: one record each, which says what it holds and which commands read it."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bbcast.io.table import ColumnType
from bbcast.io.text import name_key


class Holds(Enum):
    SHARES = auto()  # a box per part, adding up to 100
    PERCENTS = auto()  # a box per part, each standing alone
    TURNOUT = auto()  # read along with its question
    LABEL = auto()
    LEVEL = auto()  # one of a known list of labels
    WEIGHT = auto()
    COUNT = auto()
    ID = auto()
    DATE = auto()


OPTIONS = "options"
EVERY_COMMAND = ("*",)

_COLUMN_TYPES = {
    Holds.LABEL: ColumnType.LABEL,
    Holds.LEVEL: ColumnType.LABEL,
    Holds.WEIGHT: ColumnType.AMOUNT,
    Holds.ID: ColumnType.ID,
    Holds.DATE: ColumnType.RAW,
}


class Field(NamedTuple):
    name: str
    holds: Holds
    read_by: tuple[str, ...]
    levels: str = ""  # where its parts or levels come from: the options, or a demographic variable
    turnout: str = ""  # the field that says how likely these votes are to be cast
    occasional: bool = False  # asked in some waves only, so a file may lack the codebook's column for it
    synonym: str = ""  # another name for its column

    @property
    def has_parts(self) -> bool:
        return self.holds in (Holds.SHARES, Holds.PERCENTS)

    @property
    def is_labelled(self) -> bool:
        return self.holds in (Holds.LABEL, Holds.LEVEL)

    @property
    def column_type(self) -> ColumnType:
        return _COLUMN_TYPES.get(self.holds, ColumnType.NUMBER)


_ALL = [
    Field("own", Holds.SHARES, EVERY_COMMAND, OPTIONS, turnout="own_turnout"),
    Field("social", Holds.SHARES, EVERY_COMMAND, OPTIONS, turnout="social_turnout"),
    Field("winner", Holds.SHARES, EVERY_COMMAND, OPTIONS),
    Field("own_turnout", Holds.TURNOUT, EVERY_COMMAND),
    Field("social_turnout", Holds.TURNOUT, EVERY_COMMAND),
    Field("state", Holds.LABEL, EVERY_COMMAND),
    Field("wave", Holds.LABEL, EVERY_COMMAND),
    Field("id", Holds.ID, EVERY_COMMAND),
    Field("date", Holds.DATE, EVERY_COMMAND),
    Field("weight", Holds.WEIGHT, ("forecast", "hidden-voters", "representativeness", "topline"), synonym="weights"),
    Field("past_vote", Holds.LEVEL, ("forecast",), OPTIONS, occasional=True),
    Field("contacts", Holds.COUNT, ("fit",), occasional=True),
    Field("embarrassed", Holds.PERCENTS, ("hidden-voters",), OPTIONS, occasional=True),
    Field("harassed", Holds.PERCENTS, ("hidden-voters",), OPTIONS, occasional=True),
    Field("obstruct", Holds.PERCENTS, ("hidden-voters",), OPTIONS, occasional=True),
    Field("age", Holds.LEVEL, ("representativeness",), "age", occasional=True),
    Field("education", Holds.LEVEL, ("representativeness",), "education", occasional=True),
    Field("circle_age", Holds.SHARES, ("representativeness",), "age", occasional=True),
    Field("circle_education", Holds.SHARES, ("representativeness",), "education", occasional=True),
    Field("sex", Holds.LEVEL, (), "sex", occasional=True),
    Field("race", Holds.LEVEL, (), "race", occasional=True),
    Field("degree", Holds.LEVEL, (), "degree", occasional=True),
]
FIELDS = {field.name: field for field in _ALL}
_WITH_PARTS = [field.name for field in _ALL if field.has_parts]

TURNOUTS = {field.name: field.turnout for field in _ALL if field.turnout}
REASONS = tuple(field.name for field in _ALL if field.holds is Holds.PERCENTS)
CIRCLES = {field.name: field.levels for field in _ALL if field.holds is Holds.SHARES and field.levels != OPTIONS}


def fields_read_by(command: str) -> set[str]:
    """The fields that this command reads besides those that all do."""
    return {field.name for field in _ALL if command in field.read_by}


class OurColumn(NamedTuple):
    """`own_dem` is the part `dem` of the field `own`; `weight` has no part."""

    field: str
    part: str = ""

    def __str__(self) -> str:
        return f"{self.field}_{self.part}" if self.part else self.field


@lru_cache(maxsize=1 << 16)
def our_column(name: str) -> OurColumn | None:
    """The column of ours that has this name, if any."""
    name = name_key(name)
    if name in FIELDS:
        return None if FIELDS[name].has_parts else OurColumn(name)
    for field in _WITH_PARTS:
        if name.startswith(field + "_"):
            return OurColumn(field, name.removeprefix(field + "_"))
    return None
