"""What was left out or altered, and where. Nothing is dropped in silence."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, SupportsIndex

from numpy.typing import NDArray

from bbcast.arrays import Ints
from bbcast.errors import BbcastError, counted, place, printable, quoted

MAX_INVALID = 0.2


def too_many(invalid: SupportsIndex, total: SupportsIndex) -> bool:
    """Whether so much is invalid that the rest cannot be trusted."""
    return int(invalid) > MAX_INVALID * int(total)


Level = Literal["warning", "note"]


class Message(NamedTuple):
    level: Level  # a warning where data was left out, else a note
    text: str


class Kind(NamedTuple):
    """A kind of problem. One that has a cure is invalid data, which --strict refuses."""

    unit: str
    effect: str
    reason: str
    cure: str = ""
    level: Level = "warning"


class Problem(NamedTuple):
    """The cells of one column that have one kind of problem."""

    kind: Kind
    file: str
    column: str | None
    lines: Ints
    values: NDArray[Any] | None = None

    def texts(self, most: int | None = None) -> list[str | None] | None:
        return None if self.values is None else [_text(value) for value in self.values[:most].tolist()]

    @property
    def where(self) -> str:
        return place(self.file, int(self.lines[0]), self.column)

    @property
    def example(self) -> str:
        (value,) = self.texts(1) or [None]
        return f" ({quoted(value)})" if value else ""

    def error(self, how_many: str = "") -> BbcastError:
        return BbcastError(f"{self.kind.reason}{self.example}{how_many}", self.kind.cure, self.where)


def _text(value: object) -> str | None:
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.12g}"
    return None if value is None or value == "" else str(value)


@dataclass(eq=False, repr=False)
class Log:
    """Collects problems and remarks during a run."""

    strict: bool = False
    tolerant: bool = False  # for `check`, which lists refusals rather than stopping at the first
    spare: Collection[str] = ()  # fields that the run can do without
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)
    refusals: list[BbcastError] = field(default_factory=list)

    def add(self, problem: Problem) -> None:
        if len(problem.lines):
            self.problems.append(problem)
            if self.strict and problem.kind.cure:
                self.refuse(problem.error())

    def add_invalid(self, problems: Sequence[Problem], total: SupportsIndex, what: str) -> None:
        """Adds the problems of so many cells or rows, and refuses if they are too many."""
        self.refuse_too_many(problems, total, what)
        for problem in problems:
            self.add(problem)

    def refuse_too_many(self, problems: Sequence[Problem], total: SupportsIndex, what: str) -> None:
        count = sum(len(problem.lines) for problem in problems)
        if too_many(count, total):
            commonest = max(problems, key=lambda problem: len(problem.lines))
            self.refuse(commonest.error(f", and {count:,} of the {total:,} {what} are invalid"))

    def refuse(self, error: BbcastError) -> None:
        if not self.tolerant:
            raise error
        self.refusals.append(error)

    def strictly(self) -> "Log":
        """For a table none of whose rows can be spared."""
        return Log(strict=True, remarks=self.remarks)

    @contextmanager
    def sparing(self, name: str) -> Iterator[None]:
        """An error in a spare field costs only that field."""
        try:
            yield
        except BbcastError as error:
            if name not in self.spare or self.strict:
                raise
            self.note(f"Left out {name}, which the forecast does not use and which cannot be read ({error.where}).")

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Forgets what is found meanwhile, as in a glance at columns that the run does not use."""
        kept = self.strict, self.problems, self.remarks, self.refusals
        self.strict, self.problems, self.remarks, self.refusals = False, [], [], []
        try:
            yield
        finally:
            self.strict, self.problems, self.remarks, self.refusals = kept

    def warn(self, text: str) -> None:
        self.remarks.append(Message("warning", printable(text)))

    def note(self, text: str, example: str = "") -> None:
        """Of notes with the same text, only the first one's example is kept."""
        if not (example and any(remark.text.startswith(text) for remark in self.remarks)):
            self.remarks.append(Message("note", printable(f"{text} First: {example}." if example else text)))

    def by_kind(self) -> dict[Kind, list[Problem]]:
        kinds: dict[Kind, list[Problem]] = {}
        for problem in self.problems:
            kinds.setdefault(problem.kind, []).append(problem)
        return kinds

    def messages(self) -> list[Message]:
        """One line per kind of problem, with its count and first example; warnings come first."""
        lines = [_summary(kind, problems) for kind, problems in self.by_kind().items()]
        return sorted(dict.fromkeys(lines + self.remarks), key=lambda message: message.level != "warning")


def _summary(kind: Kind, problems: list[Problem]) -> Message:
    count = counted(sum(len(problem.lines) for problem in problems), kind.unit)
    first = min((each for each in problems if each.file == problems[0].file), key=lambda each: int(each.lines[0]))
    return Message(kind.level, printable(f"{count} {kind.effect}: {kind.reason}. First: {first.where}{first.example}."))
