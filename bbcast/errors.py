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


def place(file: str, line: int | None = None, column: str | None = None) -> str:
    parts = [file, f"line {line}" if line else "", f"column {column}" if column else ""]
    return ", ".join(part for part in parts if part)


def printable(text: str) -> str:
    """Text that stays on one line and cannot steer a terminal."""
    return "".join(" " if c.isspace() else "?" if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text)


def quoted(value: str) -> str:
    return f"'{value}'" if len(value) <= 60 else f"'{value[:57]}...'"


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(count: SupportsIndex, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if int(count) == 1 else "s")
