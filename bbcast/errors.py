"""What bbcast raises, and how it words a place, a value or a list."""

import unicodedata
from collections.abc import Iterable
from typing import SupportsIndex


class BbcastError(Exception):
    """Bad data or a failed write: the cause, where it is and the cure."""

    exit_code = 1

    def __init__(self, cause: str, cure: str = "", where: str = "") -> None:
        super().__init__(cause, cure, where)
        self.cause, self.cure, self.where = cause, cure, where

    def __str__(self) -> str:
        cause = f"{self.where}: {self.cause}" if self.where else self.cause
        return printable(f"{cause}. {self.cure}." if self.cure else f"{cause}.")


class UsageError(BbcastError):
    """Options that make no sense, whatever the data."""

    exit_code = 2


class DataWarning(UserWarning):
    """Some of the input was left out, or would be refused."""


def not_written(error: OSError, where: str) -> BbcastError:
    """A failed write, in the system's words."""
    cause = f"could not write: {(error.strerror or str(error)).lower()}"
    return BbcastError(cause, "Check the path, its permissions and the free space", where)


def place(file: str, line: int | None = None, column: str | None = None) -> str:
    """A place in a file, as in `wave.csv, line 8, column age`."""
    parts = [file, f"line {line}" if line else "", f"column {column}" if column else ""]
    return ", ".join(part for part in parts if part)


def printable(text: str) -> str:
    """Text that stays on one line and cannot steer a terminal."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isspace():
        return " "
    is_control = unicodedata.category(character) in ("Cc", "Cf", "Cs")
    is_banned_from_xml = character in "\ufffe\uffff"
    return "?" if is_control or is_banned_from_xml else character


def quoted(value: str) -> str:
    """A user's text in quotes, cut if it is long."""
    return f"'{value}'" if len(value) <= 60 else f"'{value[:57]}...'"


def listed(names: Iterable[str], most: int = 8) -> str:
    """The first names, as in `CA, TX and 49 more`."""
    names = list(names)
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def wave_name(labels: str) -> str:
    """A wave's label in a sentence, as in `wave 3`, or `wave3` if the label has the word."""
    return labels if labels.lower().startswith("wave") else f"wave {labels}"


def counted(count: SupportsIndex, noun: str) -> str:
    """A number with its noun, as in `1 row` or `1,200 rows`."""
    return f"{count:,} {noun}" if int(count) == 1 else f"{count:,} {noun}s"
