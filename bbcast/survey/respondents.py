"""The rows of one file or of all, before they are cut into waves, with what is wrong in them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bbcast.arrays import Bools, Ints
from bbcast.errors import BbcastError, place
from bbcast.io.problems import Kind, Problem
from bbcast.survey.fields import OurColumn
from bbcast.survey.layout import Layout


class Flagged(NamedTuple):
    """Cells that are invalid or were altered. They are reported only if their rows end up in a wave."""

    kind: Kind
    rows: Ints
    values: NDArray[Any] | None = None
    column: str = ""  # as the file spells it, where that is not simply the field's

    def only(self, keep: Bools) -> "Flagged":
        return self._replace(rows=self.rows[keep], values=None if self.values is None else self.values[keep])


def rows_where(which: pl.Series) -> Ints:
    """The positions at which it is true."""
    if not which.any():  # as usual, and much quicker to tell
        return np.zeros(0, np.uint32)
    return which.arg_true().to_numpy()


def flag(kind: Kind, which: pl.Series, values: pl.Series | None = None, column: str = "") -> Flagged:
    """The rows where `which` is true, with their values."""
    rows = rows_where(which)
    found = values.gather(rows).to_numpy() if values is not None and len(rows) else None
    return Flagged(kind, rows, found, column)


class File(NamedTuple):
    layout: Layout
    label: str  # of its wave, if it has no wave column
    from_folder: bool
    start: int  # its first row among all
    lines: Ints

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + len(self.lines))

    def has(self, name: str) -> bool:
        return OurColumn(name) in self.layout.sources


@dataclass(eq=False, repr=False)
class Respondents:
    """A column per field or box. A field that has boxes also has a column of its own, true where it is answered."""

    files: list[File]
    frame: pl.DataFrame
    flagged: dict[str, list[Flagged]] = field(default_factory=dict)  # by field
    left_out: dict[str, Ints] = field(default_factory=dict)  # rows by reason, each under its first only

    def __post_init__(self) -> None:
        self.kept: Bools = np.ones(len(self), bool)
        for rows in self.left_out.values():
            self.kept[rows] = False

    @staticmethod
    def of(file: File) -> "Respondents":
        """The rows of one file, still without any column."""
        return Respondents([file], pl.DataFrame(height=len(file.lines)))

    def __len__(self) -> int:
        return self.frame.height

    def __contains__(self, column: str) -> bool:
        return column in self.frame

    def set(self, name: str, values: pl.Series | NDArray[Any]) -> None:
        column = pl.Series(name, values).rechunk()
        if name in self.frame:
            self.frame.replace_column(self.frame.get_column_index(name), column)
        else:
            self.frame.hstack([column], in_place=True)

    def leave_out(self, reason: str, which: Bools) -> None:
        rows = np.flatnonzero(which & self.kept)
        if len(rows):
            self.left_out[reason] = np.concatenate([self.left_out.get(reason, rows[:0]), rows])
            self.kept[rows] = False

    def left_out_as(self, reason: str) -> Bools:
        """The rows that were left out for a reason that starts so."""
        found = np.zeros(len(self), bool)
        for each, rows in self.left_out.items():
            found[rows] = each.startswith(reason)
        return found

    def flag(self, name: str, *found: Flagged) -> None:
        """Keeps what was found in a field. An invalid cell counts only under the first thing wrong in its row."""
        for each in found:
            if len(each.rows) and each.kind.cure:
                each = each.only(~self.is_invalid(name)[each.rows])
            if len(each.rows):
                self.flagged.setdefault(name, []).append(each)

    def is_invalid(self, name: str) -> Bools:
        invalid = np.zeros(len(self), bool)
        for each in self.flagged.get(name, []):
            if each.kind.cure:
                invalid[each.rows] = True
        return invalid

    def problems(self, name: str, among: Bools) -> Iterator[Problem]:
        """What was found in a field in these rows, by file and line."""
        starts = np.array([file.start for file in self.files])
        for each in self.flagged.get(name, []):
            each = each.only(among[each.rows])
            file_of_row = np.searchsorted(starts, each.rows, "right") - 1
            for index in np.flatnonzero(np.bincount(file_of_row)):
                file, own = self.files[index], each.only(file_of_row == index)
                column = own.column or file.layout.source_of(OurColumn(name))
                yield Problem(own.kind, file.layout.file, column, file.lines[own.rows - file.start], own.values)

    def error(self, row: int, name: str, cause: str, cure: str) -> BbcastError:
        """An error at this row's cell of a field."""
        file = self.file_of(row)
        where = place(file.layout.file, int(file.lines[row - file.start]), file.layout.source_of(OurColumn(name)))
        return BbcastError(cause, cure, where)

    def file_of(self, row: int) -> File:
        return next(file for file in reversed(self.files) if file.start <= row)


def join(parts: list[Respondents]) -> Respondents:
    """Several files as one. A column is blank in the files that lack it."""
    if len(parts) == 1:
        return parts[0]
    files: list[File] = []
    flagged: dict[str, list[Flagged]] = {}
    left_out: dict[str, list[Ints]] = {}
    for part in parts:
        start = files[-1].rows.stop if files else 0
        files.append(part.files[0]._replace(start=start))
        for name, found in part.flagged.items():
            flagged.setdefault(name, []).extend(each._replace(rows=each.rows + start) for each in found)
        for reason, rows in part.left_out.items():
            left_out.setdefault(reason, []).append(rows + start)
    frame = pl.concat([part.frame for part in parts], how="diagonal_relaxed")
    return Respondents(files, frame, flagged, {reason: np.concatenate(rows) for reason, rows in left_out.items()})
