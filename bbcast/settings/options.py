"""How an option is declared and checked."""

import math
import os
from collections.abc import Collection, Mapping
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from bbcast.errors import UsageError, listed, quoted

if TYPE_CHECKING:
    import polars as pl

Input: TypeAlias = "str | os.PathLike[str] | pl.DataFrame"
Default = TypeVar("Default")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def option(
    default: Default,
    group: str,
    metavar: str,
    text: str,
    choices: Collection[str] = (),
    within: tuple[float, float] | None = None,
) -> Default:
    about = {"group": group, "metavar": metavar, "help": text, "choices": choices, "within": within}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class Options:
    """A table of options, each checked against its choices or range."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not None or each.default is not None:
                _check(each, value)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        known = [each.name for each in fields(cls)]
        if unknown := [name for name in options if name not in known]:
            raise UsageError(f"there is no option {unknown[0]}", f"Choose from {listed(known, len(known))}")
        return cls(**options)


_PLAIN_TYPES: dict[Any, type] = {
    int: Integral,
    float: Real,
    int | None: Integral,
    float | None: Real,
    str: str,
    str | None: str,
}
_KINDS: dict[type, str] = {Integral: "a whole number", Real: "a number"}


def admits(declared: Field[Any], type_name: str) -> bool:
    """Whether the option's declared type includes the one named, such as `Sequence[str]`."""
    return type_name in str(declared.type)


def _check(declared: Field[Any], value: Any) -> None:
    flag = flag_of(declared.name)
    wanted = _PLAIN_TYPES.get(declared.type, object)
    if not isinstance(value, wanted) or (isinstance(value, Mapping) and not admits(declared, "Mapping")):
        raise UsageError(f"{flag} cannot be {quoted(repr(value))}", f"Give {_KINDS.get(wanted, 'text')}")
    if (choices := declared.metadata["choices"]) and value not in choices:
        raise UsageError(f"{flag} has no {quoted(str(value))}", f"Choose from {listed(choices, 12)}")
    if within := declared.metadata["within"]:
        low, high = within
        if not (low <= value <= high and value != math.inf):
            allowed = f"{low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
            raise UsageError(f"{flag} is {value}", f"Give a number {allowed}")
