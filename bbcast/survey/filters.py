"""The rows that --where and a codebook's keep leave out, and a survey tool's test responses."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from bbcast.elections.regions import us_state
from bbcast.errors import BbcastError, counted, listed, quoted
from bbcast.io.cells import Cells
from bbcast.io.labels import distinct, map_labels
from bbcast.io.problems import Log
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import is_blank, key, name_key, natural
from bbcast.settings.conditions import Condition
from bbcast.survey.codebook import Codebook
from bbcast.survey.fields import FIELDS, our_column
from bbcast.survey.layout import SourceColumn, export_source, source_column
from bbcast.survey.levels import in_band

OUTSIDE_THE_FILTER = "outside the filter"

# Qualtrics writes either the labels or the codes.
_TEST_STATUSES = {
    "survey preview",
    "survey test",
    "spam",
    "survey preview spam",
    "imported spam",
    "offline survey preview",
}
_STATUS_NAMES = ("status", "response_type")
_TEST_LABELS = dict.fromkeys(_STATUS_NAMES, _TEST_STATUSES) | {"distributionchannel": {"preview", "test"}}
_TEST_STATUS_CODES = {"1", "2", "8", "9", "12", "17"}


@dataclass(eq=False, repr=False)
class Filter:
    """A run's conditions, and what the files have shown of them so far."""

    conditions: Sequence[Condition]
    book: Codebook
    past_aliases: Mapping[str, str] = field(default_factory=dict)  # other names for the options in past_vote
    picks_waves: bool = False  # whether a condition is on the waves' labels or dates
    _seen: dict[Condition, set[str]] = field(default_factory=dict)  # the labels in each one's column
    _matched: dict[Condition, set[str]] = field(default_factory=dict)  # the values that met one

    def requests(self, table: Table) -> list[tuple[int, ColumnType]]:
        """The columns that `left_out` needs."""
        positions = [source.position for each in self.conditions for source in self._sources(table, each)]
        return [(position, ColumnType.LABEL) for position in [*positions, *self._test_columns(table)]]

    def left_out(self, table: Table, cells: Cells, log: Log) -> Iterator[tuple[str, pl.Series]]:
        """Each reason to leave rows of this file out, and those rows."""
        if tests := [_is_test(table, cells, position) for position in self._test_columns(table)]:
            is_test = pl.select(pl.any_horizontal(tests)).to_series()
            if is_test.any():
                log.note(f"Skipped {counted(int(is_test.sum()), 'preview, test or spam response')} in {table.name}.")
                yield "a preview, test or spam response", is_test
        for condition in self.conditions:
            matches = [self._matches(cells, source, condition) for source in self._sources(table, condition)]
            is_match = pl.select(pl.any_horizontal(matches)).to_series()
            yield f"{OUTSIDE_THE_FILTER} {condition}", ~is_match if condition.keeps else is_match

    def finish(self, rows_kept: int, log: Log) -> None:
        """Refuses a filter that keeps nobody, and warns of a value that no row has."""
        if not rows_kept and not self.conditions:
            raise BbcastError("every row is a preview, test or spam response", "Export the real responses")
        if not rows_kept:
            there_is = "; ".join(self._describe(condition) for condition in self.conditions)
            raise BbcastError(f"no row has {' and '.join(map(str, self.conditions))}", f"The column {there_is}")
        for condition in self.conditions:
            for value in _values(condition, self._seen[condition]):
                if _value_key(value) not in self._matched[condition]:
                    log.warn(f"No row has {condition.column}={value}. The column {self._describe(condition)}.")

    def _describe(self, condition: Condition) -> str:
        labels = sorted(self._seen[condition], key=natural)
        return f"{condition.column} has {listed(map(quoted, labels), 20) or 'only blanks'}"

    def _sources(self, table: Table, condition: Condition) -> list[SourceColumn]:
        """The export's column of that name, or else those that the codebook gives for ours."""
        position = table.find(condition.column)
        for ours, entries in self.book.entries.items():
            if not FIELDS[ours.field].is_labelled:
                continue
            found = [(entry, table.find(entry.source or "")) for entry in entries]
            is_named = position is None and ours == our_column(condition.column)
            sources = [
                source_column(table, self.book, entry, each, ColumnType.LABEL)
                for entry, each in found
                if each is not None and (is_named or each == position)
            ]
            if sources:
                return sources
        return [export_source(table, self.book, condition.column)]

    def _matches(self, cells: Cells, source: SourceColumn, condition: Condition) -> pl.Series:
        """Which rows have one of the condition's values in this column."""
        labels = cells.labels(source.position)
        written = distinct(labels)
        seen = self._seen.setdefault(condition, set())
        seen.update(source.value_labels.get(key(label), label) for label in written)
        names = {name_key(source.entry.key), name_key(condition.column)}
        if names & {"wave", "date"}:
            self.picks_waves = True
        aliases = self.past_aliases if "past_vote" in names else {}
        wanted = {_value_key(value): _value_key(value, aliases) for value in _values(condition, seen)}
        # Under our own name for a column, a code that the codebook changes no longer means itself.
        by_meaning_only = source.entry.values is not None and name_key(condition.column) != name_key(source.name)

        def values_met(label: str) -> set[str]:
            as_written = [] if by_meaning_only else [label, source.value_labels.get(key(label), label)]
            meanings = [*as_written, source.meaning(label) or ""]
            if source.entry.values is not None and key(label) not in ("", *source.entry.missing):
                meanings = [each for each in meanings if each]  # a cell that is not listed is no blank
            keys = {_value_key(each, aliases) for each in meanings}
            met = {value for value, value_key in wanted.items() if value_key in keys}
            if "age" in names and key(label).isdecimal():
                met |= {value for value in wanted if in_band(int(key(label)), value)}
            return met

        present = [*written, ""] if labels.has_nulls() else written
        self._matched.setdefault(condition, set()).update(*map(values_met, present))
        return map_labels(labels, lambda label: bool(values_met(label)), pl.Boolean)

    def _test_columns(self, table: Table) -> list[int]:
        names = [name_key(name) for name in table.header]
        return [names.index(name) for name in _TEST_LABELS if name in names and name not in self.book.ignore]


def _values(condition: Condition, labels: set[str]) -> list[str]:
    """A condition's values. `Some college, no degree` is one, if the column has it."""
    if not isinstance(condition.values, str):
        return list(condition.values)
    known = {key(label) for label in labels}
    pieces = next(csv.reader([" ".join(condition.values.splitlines())])) or [""]
    values = []
    while pieces:
        length = next((n for n in range(len(pieces), 1, -1) if key(",".join(pieces[:n])) in known), 1)
        values.append(",".join(pieces[:length]).strip())
        pieces = pieces[length:]
    return values


def _value_key(value: str, aliases: Mapping[str, str] | None = None) -> str:
    """What values are matched by, so that `TX` also keeps `Texas`, and `1` keeps `TRUE`."""
    if is_blank(value):
        return ""
    value = (aliases or {}).get(name_key(value), value)
    return {"true": "1", "false": "0"}.get(key(value), key(us_state(value) or value))


def _is_test(table: Table, cells: Cells, position: int) -> pl.Series:
    name = name_key(table.header[position])
    tests = _TEST_LABELS[name]
    is_from_qualtrics = any(name_key(each) in ("responseid", "response_id") for each in table.header)
    if name in _STATUS_NAMES and is_from_qualtrics:
        tests = tests | _TEST_STATUS_CODES
    labels = table.with_value_labels(position, cells.labels(position))
    return map_labels(labels, lambda label: key(label) in tests, pl.Boolean)
