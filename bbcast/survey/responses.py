"""Decoded rows of one file or of all, with what was wrong in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbcast.arrays import Bools, Floats, Ints
from bbcast.io.columns import NO_ID, Labels
from bbcast.io.problems import Kind, Problem
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.fields import REASONS, Column
from bbcast.survey.layout import Layout


class Flaw(NamedTuple):
    """A problem that is reported only if its rows end up in a wave."""

    field: str
    rows: Ints
    problem: Problem

    def only(self, keep: Bools) -> "Flaw":
        if keep.all():
            return self
        old = self.problem
        values = None if old.values is None else old.values[keep]
        return Flaw(self.field, self.rows[keep], old._replace(lines=old.lines[keep], values=values))


class File(NamedTuple):
    layout: Layout
    label: str
    start: int  # its first row among all
    lines: Ints


@dataclass
class Responses:
    """Arrays by field that share no memory, with rows on the last axis. A question is its boxes, as in `Answers`."""

    files: list[File]
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    labels: dict[str, Labels] = field(default_factory=dict)
    flaws: list[Flaw] = field(default_factory=list)

    def __len__(self) -> int:
        return self.files[-1].start + len(self.files[-1].lines)

    def flag(self, kind: Kind, name: str, rows: Ints, values: NDArray[Any] | None = None, column: str = "") -> None:
        """`rows` are in order. The column is the field's own unless one is named."""
        bounds = np.searchsorted(rows, [file.start for file in self.files] + [len(self)])
        for file, low, high in zip(self.files, bounds[:-1], bounds[1:], strict=True):
            if high > low:
                source = column or file.layout.source_of(Column(name))
                lines = file.lines[rows[low:high] - file.start]
                problem = Problem(kind, file.layout.file, source, lines, None if values is None else values[low:high])
                self.flaws.append(Flaw(name, rows[low:high], problem))

    def flagged(self, name: str) -> Bools:
        flagged = np.zeros(len(self), bool)
        for flaw in self.flaws:
            if flaw.field == name:
                flagged[flaw.rows] = True
        return flagged


def answered(question: str) -> str:
    """The name of the array that says who gave a valid answer."""
    return f"{question} answered"


def has_answer(arrays: dict[str, NDArray[Any]], name: str) -> Bools:
    if answered(name) in arrays:
        return arrays[answered(name)]
    given = arrays[name] >= 0
    return np.asarray(np.atleast_2d(given).any(0))


def join(parts: list[Responses], options: Sequence[str]) -> Responses:
    """Several files as one, emptying them. A file that lacks a field gets that field's default."""
    if len(parts) == 1:
        return parts[0]
    joined = Responses([])
    for part in parts:
        start = len(joined) if joined.files else 0
        joined.files.append(part.files[0]._replace(start=start))
        joined.flaws += [flaw._replace(rows=flaw.rows + start) for flaw in part.flaws]
    for name in dict.fromkeys(name for part in parts for name in part.labels):
        joined.labels[name] = Labels.join([part.labels.pop(name, Labels.constant("", len(part))) for part in parts])
    for name in dict.fromkeys([name for part in parts for name in part.arrays]):
        sample = max((part.arrays[name] for part in parts if name in part.arrays), key=lambda array: array.itemsize)
        by_option = name in (*QUESTIONS, *REASONS)
        shape = (len(options),) if by_option else sample.shape[:-1]
        array = joined.arrays[name] = np.full((*shape, len(joined)), _default(name, sample), sample.dtype)
        for part, file in zip(parts, joined.files, strict=True):
            if name in part.arrays:
                where = [options.index(option) for option in file.layout.options] if by_option else ...
                array[where, file.start : file.start + len(part)] = part.arrays.pop(name)
    return joined


def _default(name: str, sample: Floats) -> float:
    if name in ("id", "weight"):
        return NO_ID if name == "id" else 1
    return 0 if sample.dtype == bool or (sample.ndim == 2 and name not in REASONS) else np.nan
