"""What a draft makes of one field."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass

from bbcast.errors import listed
from bbcast.survey.draft.columns import Column

NEEDS_DEM_AND_REP = "With --election, the two main options must be called dem and rep. Say which is which."


@dataclass(frozen=True)
class Reading:
    """A codebook entry: how one column gives one key."""

    key: str
    column: Column
    values: dict[str, str | int] = dataclasses.field(default_factory=dict)
    missing: list[str] = dataclasses.field(default_factory=list)
    settings: dict[str, str | int] = dataclasses.field(default_factory=dict)  # scale, codes or format
    proposed: dict[str, str] = dataclasses.field(default_factory=dict)  # values left as comments, so the reader warns


@dataclass(frozen=True)
class Guess:
    """A sure guess is switched on in the draft, and any other is a comment. One without readings is only a hint."""

    field: str
    readings: list[Reading]
    sure: bool
    note: str = ""
    related: list[Column] = dataclasses.field(default_factory=list)  # other columns that could give the field
    names: dict[str, str] = dataclasses.field(default_factory=dict)  # of a question's options, for readers
    options: list[str] = dataclasses.field(default_factory=list)  # of a question
    refusal: str = ""  # why the reader does not accept it

    @property
    def columns(self) -> list[Column]:
        return [reading.column for reading in self.readings]

    @property
    def found_in(self) -> list[Column]:
        """The columns that it reads, or for a hint those that it points to."""
        return self.columns or self.related

    @property
    def mentioned(self) -> list[Column]:
        return [*self.columns, *self.related]


def hint(field: str, note: str, columns: list[Column]) -> Guess:
    """A guess that these columns hold the field, in a form that the draft cannot map."""
    return Guess(field, [], sure=False, note=note, related=columns)


def unlabelled(field: str, column: Column, meanings: str) -> Guess:
    """The hint for a column of bare codes."""
    return hint(field, f"Its codes have no labels. Under values, say which is {meanings}.", [column])


def sources_of(columns: Iterable[Column]) -> str:
    """The columns' names, for a note."""
    return listed(column.source for column in columns)
