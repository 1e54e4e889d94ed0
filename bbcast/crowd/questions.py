"""Which questions a crowd file has, and each row's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bbcast.arrays import Bools, Ints
from bbcast.io.labels import map_labels, spellings
from bbcast.io.problems import Kind, Problem
from bbcast.io.text import key

ONLY_QUESTION = "all"  # of a file without the column
NO_QUESTION = -1


@dataclass(frozen=True)
class Questions:
    names: NDArray[Any]
    file: str
    column: str | None  # as the file spells it
    first_lines: Ints

    def __len__(self) -> int:
        return len(self.names)

    def problem(self, kind: Kind, which: Bools) -> Problem:
        """A problem with these questions, each placed at its first line."""
        found = np.flatnonzero(which)
        found = found[np.argsort(self.first_lines[found])]
        names = self.names[found] if self.column else None
        return Problem(kind, self.file, self.column, self.first_lines[found], names)


def find_questions(labels: pl.Series, lines: Ints, file: str, column: str | None) -> tuple[Questions, Ints]:
    """The questions, in natural order and their commonest spellings, and each row's index into them."""
    names = spellings(labels)
    index = {key(name): position for position, name in enumerate(names)}
    question = map_labels(labels, lambda text: index.get(key(text), NO_QUESTION), pl.Int64).to_numpy()
    first_lines = np.full(len(names) + 1, lines[-1])  # the spare one takes NO_QUESTION
    np.minimum.at(first_lines, question, lines)
    return Questions(np.array(names, object), file, column, first_lines[:-1]), question
