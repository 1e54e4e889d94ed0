"""A codebook says which of a pollster's columns and codes are which of ours."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bbcast.elections.options import option_name
from bbcast.elections.regions import fips_states
from bbcast.errors import BbcastError, listed, printable, quoted
from bbcast.io.dates import check_format
from bbcast.io.encoding import to_utf8
from bbcast.io.sources import read_bytes
from bbcast.io.text import is_blank, key, name_key
from bbcast.settings.conditions import Condition, parse_conditions
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.fields import FIELDS, Holds, OurColumn, our_column
from bbcast.survey.poll import Poll, box_spelling, parse_poll

_SETTINGS = ("from", "values", "missing", "scale", "codes", "format", "rest")


@dataclass(frozen=True)
class Entry:
    """One source column for one of ours."""

    key: str  # as the codebook spells it
    source: str | None  # None takes what the question's other boxes leave
    values: Mapping[str, Any] | None = None  # by the key of a cell
    missing: frozenset[str] = frozenset()
    scale: float | None = None
    format: str | None = None  # of a date

    @property
    def in_percent(self) -> bool:
        return self.values is not None or self.scale is not None


@dataclass(eq=False, repr=False)
class Codebook:
    """The empty codebook reads a wave file as it is."""

    name: str = ""
    entries: dict[OurColumn, list[Entry]] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()
    options: list[str] | None = None
    keep: list[Condition] = field(default_factory=list)
    whole_questions: set[str] = field(default_factory=set)  # those that one source column answers
    poll: Poll = field(default_factory=Poll)

    @property
    def sources(self) -> set[str]:
        return {name_key(entry.source) for entries in self.entries.values() for entry in entries if entry.source}

    def error(self, at: str, cause: str, cure: str) -> BbcastError:
        return BbcastError(cause, cure, f"{self.name}, key {at}")


def load_codebook(given: str | os.PathLike[str] | Mapping[str, Any] | None, aliases: Mapping[str, str]) -> Codebook:
    """The codebook in a TOML file or a dict. `aliases` are other names for the options."""
    if given is None:
        return Codebook()
    if isinstance(given, Mapping):
        return _Parser(Codebook("the codebook"), aliases).parse(_as_toml(given))
    import tomllib

    name = os.fspath(given)
    text = to_utf8(name, read_bytes(name, Path(name))).utf8.decode("utf-8-sig")
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BbcastError(f"this is not valid TOML: {error}", "Put straight quotes around text", name) from None
    return _Parser(Codebook(name), aliases).parse(written)


def _as_toml(value: Any) -> Any:
    """A Python value as TOML would have it: dicts with text for keys, and lists."""
    if isinstance(value, Mapping):
        return {"" if name is None else str(name): _as_toml(each) for name, each in value.items()}
    return [_as_toml(each) for each in value] if isinstance(value, list | tuple | set) else value


@dataclass(eq=False, repr=False)
class _Parser:
    book: Codebook
    aliases: Mapping[str, str]
    spellings: dict[str, str] = field(default_factory=dict)  # the first of each option

    def parse(self, written: dict[str, Any]) -> Codebook:
        book = self.book
        for at, value in written.items():
            name, column = name_key(at), our_column(at)
            if name == "missing":
                book.missing = frozenset(map(key, self._cells(at, value)))
            elif name == "ignore":
                book.ignore = frozenset(map(name_key, self._cells(at, value)))
            elif name == "options":
                book.options = [self._option(each) for each in self._cells(at, value)]
            elif name == "keep":
                with self._at(at):
                    book.keep = parse_conditions(value)
            elif name == "poll":
                with self._at(at):
                    book.poll = parse_poll(value, self.aliases)
            elif name in QUESTIONS:
                book.whole_questions.add(name)
                self._add_question(at, name, self._entries(at, value, OurColumn(name)))
            elif column:
                if column.field in QUESTIONS:
                    self._option(box_spelling(at))
                self._add(at, column, self._entries(at, value, column))
            else:
                raise book.error(
                    at, "this is none of bbcast's columns", "Use a name such as state, weight, own or own_dem"
                )
        book.poll = replace(book.poll, spellings=self.spellings)
        return book

    def _option(self, spelled: str) -> str:
        """The option that is spelled so. Its spelling is kept for readers."""
        option = option_name(spelled, self.aliases)
        self.spellings.setdefault(option, printable(spelled.strip()))
        return option

    @contextmanager
    def _at(self, at: str) -> Iterator[None]:
        """Gives an error the key as its place."""
        try:
            yield
        except BbcastError as error:
            raise self.book.error(at, error.cause, error.cure) from None

    def _add(self, at: str, column: OurColumn, entries: list[Entry]) -> None:
        column = column._replace(part=self.aliases.get(column.part, column.part))
        if self.book.entries.setdefault(column, entries) is not entries:
            raise self.book.error(at, f"{column} is given twice", "Keep one")

    def _add_question(self, at: str, question: str, entries: list[Entry]) -> None:
        """A whole question is a box per option, all read from the same column."""
        if not all(entry.values for entry in entries):
            raise self.book.error(at, "a whole question needs values", 'Add values = { "A label" = "dem", ... }')
        answers = [entry.values or {} for entry in entries]
        options = [option for meanings in answers for shares in meanings.values() for option in shares]
        for option in dict.fromkeys(options):
            boxes = [
                replace(entry, values={cell: shares.get(option, 0) for cell, shares in meanings.items()})
                for entry, meanings in zip(entries, answers, strict=True)
            ]
            self._add(at, OurColumn(question, option), boxes)

    def _entries(self, at: str, value: Any, column: OurColumn) -> list[Entry]:
        entries = [self._entry(at, each, column) for each in (value if isinstance(value, list) else [value])]
        if not entries or (len(entries) > 1 and any(entry.source is None for entry in entries)):
            raise self.book.error(at, "the list needs source columns, and only those", "Name a column in each entry")
        return entries

    def _entry(self, at: str, written: Any, column: OurColumn) -> Entry:
        if isinstance(written, str):
            return Entry(at, written)
        if not isinstance(written, dict):
            raise self.book.error(at, f"{written!r} is no column name", "Put the name in quotes")
        written = {name_key(name): value for name, value in written.items()}
        if unknown := [name for name in written if name not in _SETTINGS]:
            cure = f"Use {listed(_SETTINGS)}, and put plain keys above the first [table]"
            raise self.book.error(at, f"{quoted(unknown[0])} has no meaning here", cure)
        if "rest" in written:
            if written != {"rest": True} or FIELDS[column.field].holds is not Holds.SHARES or not column.part:
                raise self.book.error(at, "rest is for one box of a question", "Write it alone: { rest = true }")
            return Entry(at, None)
        if not isinstance(written.get("from"), str):
            raise self.book.error(at, "no source column is named", 'Add from = "column"')
        if len({"values", "scale", "codes"} & set(written)) > 1:
            raise self.book.error(at, "values, scale and codes exclude each other", "Keep one")
        missing = frozenset(map(key, self._cells(at, written.get("missing", []))))
        values, scale = self._values(at, written, column), self._scale(at, written, column)
        return Entry(at, written["from"], values, missing, scale, self._format(at, written, column))

    def _format(self, at: str, written: dict[str, Any], column: OurColumn) -> str | None:
        if "format" not in written:
            return None
        if FIELDS[column.field].holds is not Holds.DATE or not isinstance(written["format"], str):
            raise self.book.error(at, "format says how dates are written", 'Give it for date, as in "%d/%m/%Y"')
        with self._at(at):
            check_format(written["format"])
        return written["format"]

    def _scale(self, at: str, written: dict[str, Any], column: OurColumn) -> float | None:
        if "scale" not in written:
            return None
        is_rating = FIELDS[column.field].holds in (Holds.SHARES, Holds.PERCENTS, Holds.TURNOUT)
        if not is_rating or not _within(written["scale"], 1e-9, 1e9):
            raise self.book.error(
                at, "scale is the top of a rating scale", "Give a positive number, on a share or turnout"
            )
        return float(written["scale"])

    def _values(self, at: str, written: dict[str, Any], column: OurColumn) -> dict[str, Any] | None:
        if "codes" in written:
            if column.field != "state" or key(str(written["codes"])) != "fips":
                raise self.book.error(at, 'the only codes known are "fips", for state', "List others under values")
            return dict(fips_states())
        if "values" not in written:
            return None
        if not isinstance(written["values"], dict) or FIELDS[column.field].holds in (Holds.ID, Holds.DATE):
            raise self.book.error(
                at, "values must be a table, and not for id or date", 'Write values = { "cell" = ... }'
            )
        values: dict[str, Any] = {}
        for cell, value in written["values"].items():
            if key(cell) and is_blank(cell):
                cure = 'Give "" a value instead, which goes for every blank'
                raise self.book.error(at, f"{quoted(cell)} is read as a blank", cure)
            meaning = self._value(f"{at}.values.{cell}", value, column)
            if values.setdefault(key(cell), meaning) != meaning:
                raise self.book.error(at, f"{quoted(cell)} has two meanings", "Keep one")
        return values

    def _value(self, at: str, value: Any, column: OurColumn) -> str | float | dict[str, float]:
        if FIELDS[column.field].is_labelled:
            return self._cells(at, [value])[0]
        if column.field not in QUESTIONS or column.part:
            is_amount = FIELDS[column.field].holds in (Holds.WEIGHT, Holds.COUNT)
            if not _within(value, 0, math.inf if is_amount else 100):
                raise self.book.error(at, f"{value!r} is no number in range", "Give shares and turnouts from 0 to 100")
            return float(value)
        return self._shares(at, value)

    def _shares(self, at: str, value: Any) -> dict[str, float]:
        """What an answer to a whole question gives each option, in percent."""
        shares = {value: 100} if isinstance(value, str) else value
        is_table = isinstance(shares, dict)
        if not is_table or not all(name_key(name) and _within(share, 0, 100) for name, share in shares.items()):
            raise self.book.error(at, f"{value!r} is no answer", "Give an option, or shares as { dem = 55, rep = 45 }")
        if not 80 <= sum(shares.values()) <= 120:
            raise self.book.error(at, f"the shares add up to {sum(shares.values()):g}", "Give them in percent")
        by_option: dict[str, float] = {}
        for name, share in shares.items():
            option = self._option(name)
            by_option[option] = by_option.get(option, 0) + share
        return by_option

    def _cells(self, at: str, value: Any) -> list[str]:
        cells = value if isinstance(value, list) else [value]
        if any(isinstance(cell, dict | list) for cell in cells):
            raise self.book.error(at, "this takes text or numbers", "Put each in quotes")
        return [str(cell) for cell in cells]


def _within(value: Any, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high
