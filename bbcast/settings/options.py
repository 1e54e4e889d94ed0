"""How an option is declared and checked."""

import math
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from datetime import date
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias, TypeVar, dataclass_transform

from bbcast.errors import UsageError, listed, quoted

if TYPE_CHECKING:
    import polars as pl

OUTPUT = "Output"


class ArrowStream(Protocol):
    """A pandas frame, an Arrow table, or anything else that hands its columns over as Arrow does."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Input: TypeAlias = "str | os.PathLike[str] | pl.DataFrame | ArrowStream"
Default = TypeVar("Default")
Group = TypeVar("Group")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def description(group: str, metavar: str, text: str) -> dict[str, Any]:
    """The metadata of a field that takes any value of its type. Help and the checks are made from it."""
    return {"group": group, "metavar": metavar, "help": text, "choices": (), "within": None, "written": False}


def option(
    default: Default,
    group: str,
    metavar: str,
    text: str,
    choices: Collection[str] = (),
    within: tuple[float, float] | None = None,
    written: bool = False,
) -> Default:
    """A dataclass field that is both a flag and a keyword. `written` marks the path of an output."""
    metadata = description(group, metavar, text) | {"choices": choices, "within": within, "written": written}
    return field(default=default, kw_only=True, metadata=metadata)


def same_as(group: type["Options"], name: str) -> Any:
    """A copy of one option, for a command that does not take the rest of its group."""
    original = group.__dataclass_fields__[name]
    return field(default=original.default, kw_only=True, metadata=original.metadata)


@dataclass_transform(frozen_default=True)
def option_group(group: type[Group]) -> type[Group]:
    """A dataclass that is only inherited from. It goes without the generated methods, which slow every start."""
    return dataclass(frozen=True, init=False, repr=False, eq=False)(group)


@option_group
class Options:
    """A group of options, each checked against its type, choices and range."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if declared.kw_only and value is not declared.default:
                _check(declared, value)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        check_names(options, [each.name for each in fields(cls)])
        return cls(**options)

    @classmethod
    def taken_from(cls, other: "Options", **changes: Any) -> Self:
        """These options with the values that `other` has for them, and the defaults for the rest."""
        values = {each.name: getattr(other, each.name) for each in fields(cls) if hasattr(other, each.name)}
        return cls(**values | changes)


def check_names(names: Iterable[str], known: Collection[str]) -> None:
    """Refuses a keyword that is not known, and suggests the nearest."""
    for name in names:
        if name not in known:
            from difflib import get_close_matches

            nearest = get_close_matches(name, known, n=1, cutoff=0.7)
            cure = f"The nearest is {nearest[0]}=" if nearest else f"Choose from {listed(known, len(known))}"
            raise UsageError(f"there is no keyword {quoted(name)}", cure)


def as_list(given: str | Sequence[str] | None) -> Sequence[str]:
    """The texts of an option that can be repeated."""
    return [given] if isinstance(given, str) else given or []


def comma_separated(given: str | Sequence[str] | None) -> list[str]:
    """The names in `a,b`, or in a list of such texts."""
    return [name.strip() for names in as_list(given) for name in names.split(",")]


def as_day(flag: str, given: str | date | None) -> date | None:
    """The day that an option gives."""
    if given is None:
        return None
    if isinstance(given, date):
        return date(given.year, given.month, given.day)  # it may be a datetime
    try:
        return date.fromisoformat(given.strip())
    except ValueError:
        raise UsageError(f"{flag} is {quoted(given)}", "Give a day as YYYY-MM-DD, such as 2028-11-07") from None


def type_text(declared: Field[Any]) -> str:
    """The declared type without the names of modules, as in `str | Sequence[str] | None`."""
    text = declared.type.__name__ if isinstance(declared.type, type) else str(declared.type)
    return re.sub(r"\w+\.", "", text)


def type_names(declared: Field[Any]) -> list[str]:
    """The alternatives of the declared type, as in `str` and `Sequence[str]`. None is left out."""
    between_alternatives = r" \| (?![^\[]*\])"  # a bar inside brackets belongs to the items' type
    return [name for name in re.split(between_alternatives, type_text(declared)) if name != "None"]


# By a type's name: the class of its values, and how a message asks for one.
_TYPES: dict[str, tuple[Any, str]] = {
    "bool": (bool, "True or False"),
    "int": (Integral, "a whole number"),
    "float": (Real, "a number"),
    "str": (str, "text"),
    "date": (date, "a date"),
    "PathLike": (os.PathLike, "a path"),
    "Sequence": (Collection, "a list"),
    "Mapping": (Mapping, "a dict"),
}
_TABLE = (object, "a path or a frame")  # its reader says what it cannot read


def _type(name: str) -> tuple[Any, str]:
    return _TYPES.get(name.partition("[")[0], _TABLE)


def _is_of_type(value: Any, name: str) -> bool:
    if isinstance(value, Mapping):
        return name.startswith("Mapping")
    if name == "bool":
        return isinstance(value, Real) and value in (0, 1)
    if name == "Sequence[str]":
        return isinstance(value, Collection) and all(isinstance(item, str) for item in value)
    return isinstance(value, _type(name)[0])


def _check(declared: Field[Any], value: Any) -> None:
    flag = flag_of(declared.name)
    names = type_names(declared)
    if value is None and type_text(declared).endswith("| None"):
        return
    if not any(_is_of_type(value, name) for name in names):
        wanted = " or ".join(_type(name)[1] for name in names)
        raise UsageError(f"{flag} cannot be {quoted(repr(value))}", f"Give {wanted}")
    choices = declared.metadata["choices"]
    if choices and value not in choices:
        raise UsageError(f"{flag} has no {quoted(str(value))}", f"Choose from {listed(choices, 12)}")
    if declared.metadata["within"]:
        low, high = declared.metadata["within"]
        if not low <= value <= high or value == math.inf:
            allowed = f"{low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
            raise UsageError(f"{flag} is {value}", f"Give a number {allowed}")
