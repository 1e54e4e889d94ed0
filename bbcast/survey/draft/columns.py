"""What a draft goes by: each column's name, question wording and values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Floats
from bbcast.io.cells import raw_requests, read_cells
from bbcast.io.labels import as_text, map_labels, to_labels
from bbcast.io.problems import Log
from bbcast.io.table import Table
from bbcast.io.text import BLANKS, fold, is_number, key, name_key, natural
from bbcast.survey.codebook import Codebook
from bbcast.survey.fields import our_column
from bbcast.survey.layout import header_score

_MAX_ANSWERS = 130  # enough for ages in years
_MAX_SHOWN_ANSWERS = 60
_LONGEST_WORDING = 1000

_SURVEY_TOOL_NAMES = {"startdate", "responseid", "respondent_id", "collector_id"}
_FREE_TEXT = r"\b(text|txt|specify|open ended|oe|verbatim|comments?|feedback|write in|own words|why|explain)\b"
_IDENTIFYING = (
    r"\b((first|last|full|sur|user|your) ?name|e ?mail|(tele)?phone|mobile|address|street|city|town|ip|zip ?(code)?"
    r"|post ?(al )?code|latitude|longitude|lat|lon|dob|birth ?(date|day)|date of birth|employer|recipient"
    r"|external reference|custom data)\b|^name\b"
)


@lru_cache(maxsize=1 << 16)
def words_of(text: str) -> str:
    """The text as lower-case words without accents or punctuation, so that `Don't  know` is `dont know`."""
    letters = unicodedata.normalize("NFKD", fold(text).replace("'", ""))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", plain))


def header_likeness(name: str) -> int:
    """How much a cell suggests the header row. A survey tool's own names outweigh the wording below them."""
    if name_key(name) in _SURVEY_TOOL_NAMES:
        return 100
    if re.fullmatch(r"q\d+(_\d+)?|(case|resp|respondent)_?id", name_key(name)):
        return 3
    return header_score(Codebook())(name)


class Answer(NamedTuple):
    cell: str  # as a codebook must give it
    label: str  # the cell's value label, or else the cell
    rows: int

    @property
    def words(self) -> str:
        return words_of(self.label)

    @property
    def is_code(self) -> bool:
        """Whether it is a number that nothing explains."""
        return is_number(self.label)

    @property
    def has_label(self) -> bool:
        return self.label != self.cell

    @property
    def is_yes(self) -> bool:
        return re.match(r"(yes|true|ja|oui|si)\b", self.words) is not None


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    name: str
    source: str  # how a codebook names it
    heading: str  # the name, or where it has none, that of the question that it continues
    wording: str
    cells: pl.Series  # as the file has them
    value_labels: dict[str, str]

    @cached_property
    def name_words(self) -> str:
        return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.heading))

    @cached_property
    def words(self) -> str:
        """The words of its name and its wording."""
        return f"{self.name_words} {words_of(self.wording)}".strip()

    def says(self, *patterns: str) -> bool:
        """Whether its words match any of the patterns."""
        return any(re.search(pattern, self.words) for pattern in patterns)

    def is_named(self, field: str) -> bool:
        """Whether bbcast would read it as this field without a codebook."""
        ours = our_column(self.name)
        return ours is not None and ours.field == field

    @property
    def is_opaque(self) -> bool:
        """Whether it has only a code for a name, such as Q5 or V161031."""
        return not self.says(r"\b(?!(var|question|item|col|column|response)\b)[^\W\d]{3}")

    @cached_property
    def is_free_text(self) -> bool:
        if self.value_labels or self.is_numeric:
            return False
        lone = sum(answer.rows == 1 for answer in self.answers)
        return self.says(_FREE_TEXT) or lone > max(12, len(self.answers) / 2)

    @cached_property
    def counts(self) -> pl.DataFrame:
        """Each `cell` that is not blank, with its `rows` and its `number`. Rules look at these, not at every row."""
        written = as_text(self.cells.unique(maintain_order=True))
        trimmed = written.str.strip_chars()
        counts = pl.DataFrame({"cell": trimmed, "rows": self.cells.unique_counts(), "number": as_numbers(trimmed)})
        if not trimmed.equals(written):
            counts = counts.group_by("cell", maintain_order=True).agg(pl.sum("rows"), pl.first("number"))
        return counts.filter(~pl.col("cell").str.to_lowercase().is_in(list(BLANKS)))

    @cached_property
    def filled(self) -> int:
        return int(self.counts["rows"].sum())

    @property
    def distinct(self) -> int:
        return self.counts.height

    @cached_property
    def answers(self) -> list[Answer]:
        """Every answer in the column, in natural order. Empty where there are too many to be a list of choices."""
        if self.distinct > _MAX_ANSWERS:
            return []
        counts = Counter[str]()
        for cell, rows in zip(to_labels(self.counts["cell"]), self.counts["rows"], strict=True):
            if cell is not None:
                counts[cell] += rows
        by_key: dict[str, Answer] = {}
        for cell, rows in sorted(counts.items(), key=lambda counted: (-counted[1], counted[0])):
            answer = by_key.get(key(cell), Answer(cell, self.value_labels.get(key(cell), cell), 0))
            by_key[key(cell)] = answer._replace(rows=answer.rows + rows)
        return sorted(by_key.values(), key=lambda answer: natural(answer.cell))

    @cached_property
    def is_coded(self) -> bool:
        """Whether its answers are all numbers without labels."""
        return bool(self.answers) and all(answer.is_code for answer in self.answers)

    @cached_property
    def commonest(self) -> list[Answer]:
        """The answers that a draft may quote, the commonest first. None is free text or identifies a person."""
        is_a_list = len(self.answers) <= _MAX_SHOWN_ANSWERS and self.filled >= 3 * len(self.answers)
        if self.says(_FREE_TEXT, _IDENTIFYING) or self.is_free_text or not is_a_list:
            return []
        return sorted((answer for answer in self.answers if answer.rows > 1), key=lambda answer: -answer.rows)

    @property
    def numbers(self) -> Floats:
        """The number in each row that has one, though not in the rows' order."""
        numbers, rows = self.counts["number"].to_numpy(), self.counts["rows"].to_numpy()
        is_finite = np.isfinite(numbers)
        return np.repeat(numbers[is_finite], rows[is_finite])

    @cached_property
    def is_numeric(self) -> bool:
        return self.filled > 0 and len(self.numbers) >= 0.7 * self.filled

    @property
    def has_fractions(self) -> bool:
        return bool((self.numbers % 1).any())

    def rows_with(self, answers: list[Answer]) -> pl.Series:
        """Which rows gave one of these answers."""
        wanted = {key(answer.cell) for answer in answers}
        return map_labels(to_labels(self.cells), lambda label: key(label) in wanted, pl.Boolean)


def as_numbers(text: pl.Series) -> pl.Series:
    """The cells as numbers, near enough to tell what a column is; null for a word."""
    return text.str.strip_chars(" %").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def read_columns(table: Table, log: Log, skipped: Collection[int] = ()) -> list[Column]:
    """The table's columns, each with all its rows."""
    cells = read_cells(table, [request for request in raw_requests(table) if request[0] not in skipped], log)
    names = [name.strip() for name in table.header]
    name_counts = Counter(map(name_key, names))
    columns = []
    question = ""
    for position, name in enumerate(names):
        wording = table.wording.get(position, "")[:_LONGEST_WORDING]
        # SurveyMonkey heads only the first of a question's columns.
        question = name or question
        if position in skipped:
            continue
        heading = question if wording else name
        if words_of(wording) == words_of(name):
            wording = ""
        is_distinct = name_key(name) and name_counts[name_key(name)] == 1
        source = name if is_distinct else f"column {position + 1}"
        labels = table.value_labels.get(position, {})
        columns.append(Column(position, name, source, heading[:_LONGEST_WORDING], wording, cells.raw(position), labels))
    return columns
