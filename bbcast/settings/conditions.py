"""The conditions of --where and of a codebook's keep."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from bbcast.errors import UsageError, quoted


class Condition(NamedTuple):
    column: str
    values: str | tuple[str, ...]  # text is still to be split at its commas, unless it is one value as it stands
    keeps: bool  # if not, the rows with these values go

    def __str__(self) -> str:
        values = self.values if isinstance(self.values, str) else ",".join(self.values)
        return f"{self.column}{'=' if self.keeps else '!='}{values}"


def parse_conditions(given: Any) -> list[Condition]:
    """The conditions in `state=OH,PA`, in a list of such texts, or in a mapping from columns to values."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        return [Condition(str(column), _values(column, values), keeps=True) for column, values in given.items()]
    return [_parse(text) for text in (given if isinstance(given, list | tuple) else [given])]


def _parse(text: Any) -> Condition:
    found = re.fullmatch(r"([^=]*?[^=!\s])\s*(!=|==?)(.*)", text, re.DOTALL) if isinstance(text, str) else None
    if found is None or found[1][-1] in "<>":
        cure = "Write COLUMN=VALUE or COLUMN!=VALUE, with commas between several values"
        raise UsageError(f"{quoted(str(text))} is no condition", cure)
    return Condition(found[1].strip(), found[3].strip(), keeps=found[2] != "!=")


def _values(column: Any, given: Any) -> tuple[str, ...]:
    values = given if isinstance(given, list | tuple | set) else [given]
    if not values or any(isinstance(value, Mapping | list | tuple) for value in values):
        raise UsageError(
            f"the condition on {quoted(str(column))} has no plain values", "Give a value, or a list of them"
        )
    return tuple("" if value is None else str(value) for value in values)
