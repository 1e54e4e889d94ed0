"""The cells of a field's source columns, through the codebook, to numbers, labels, ids or dates."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from bbcast.arrays import first_true
from bbcast.errors import quoted
from bbcast.io.cells import Cells
from bbcast.io.dates import read_dates
from bbcast.io.labels import as_text, map_labels, relabel, to_ids
from bbcast.io.swapped import first_swapped
from bbcast.io.text import is_number, key
from bbcast.survey import kinds
from bbcast.survey.layout import SourceColumn
from bbcast.survey.respondents import Flagged, flag


class Parsed(NamedTuple):
    values: pl.Series  # null where there is no answer
    invalid: list[Flagged]


def first_answer(sources: Sequence[Parsed]) -> Parsed:
    """Each row's first answer among the sources. A cell is invalid only if no other gives the answer."""
    if len(sources) == 1:
        return sources[0]
    values = pl.select(pl.coalesce(each.values for each in sources)).to_series()
    unanswered = values.is_null().to_numpy()
    return Parsed(values, [found.only(unanswered[found.rows]) for each in sources for found in each.invalid])


def is_within(values: pl.Series, top: float) -> bool:
    """Whether every value is from 0 to `top`."""
    return not values.count() or bool(0 <= values.min() <= values.max() <= top)  # type: ignore[operator]


def within(parsed: Parsed, top: float, column: str) -> Parsed:
    """The same, with values outside 0 to `top` made invalid."""
    values = parsed.values
    limit = top * (1 + 1e-9)  # for rounding
    if is_within(values, limit):
        return parsed
    outside = ~values.is_between(0, limit)
    return Parsed(blanked(values, outside), [*parsed.invalid, flag(kinds.OUT_OF_RANGE, outside, values, column)])


def blanked(values: pl.Series, rows: pl.Series) -> pl.Series:
    """The values, with null in these rows."""
    return pl.select(pl.when(~rows.fill_null(False)).then(values)).to_series()


def read_numbers(cells: Cells, source: SourceColumn) -> Parsed:
    """The numbers: in percent where the codebook gives values or a scale, else as the file has them."""
    entry = source.entry
    if entry.values is not None:
        values = map_labels(cells.labels(source.position), source.meaning, pl.Float64)
        return Parsed(values, [_unlisted(cells, source)])
    parsed = Parsed(cells.numbers(source.position), [])
    codes = [float(code) for code in entry.missing if is_number(code) and "," not in code]
    if codes:
        parsed = Parsed(blanked(parsed.values, parsed.values.cast(pl.Float64).is_in(codes)), [])
    if cells.has_odd_cells(source.position):
        words = cells.words(source.position)
        is_invalid = map_labels(words, lambda word: key(word) not in ("", *entry.missing), pl.Boolean)
        parsed.invalid.append(flag(kinds.NO_NUMBER, is_invalid, words, source.name))
    if entry.scale is None:
        return parsed
    values, invalid = within(parsed, entry.scale, source.name)
    return Parsed(values / (entry.scale / 100), invalid)


def read_labels(cells: Cells, source: SourceColumn) -> Parsed:
    """The labels, as the codebook or else the file's value labels put them."""
    labels = cells.labels(source.position)
    if source.entry.values is not None or source.entry.missing or source.value_labels:
        labels = relabel(labels, source.meaning)
    return Parsed(labels, [] if source.entry.values is None else [_unlisted(cells, source)])


def _unlisted(cells: Cells, source: SourceColumn) -> Flagged:
    known = {"", *source.entry.missing, *(source.entry.values or ())}
    labels = cells.labels(source.position)
    is_unlisted = map_labels(labels, lambda label: key(label) not in known, pl.Boolean)
    return flag(kinds.UNLISTED, is_unlisted, labels, source.name)


def read_ids(cells: Cells, source: SourceColumn) -> Parsed:
    ids = cells.ids(source.position)
    if source.entry.missing:
        ids = blanked(ids, ids.is_in(to_ids(pl.Series(list(source.entry.missing))).implode()))
    return Parsed(ids, [])


def read_days(cells: Cells, source: SourceColumn) -> Parsed:
    """Days since 1970, with the time of day as the fraction."""
    written = cells.raw(source.position)
    days, ambiguous = read_dates(written, source.entry.format, cells.counts_from_1904)
    if (row := first_true(ambiguous)) is not None:
        cause = f"{quoted(written[row])} could be day first or month first, and the file does not settle it"
        cure = f'Write dates as YYYY-MM-DD, or in a codebook date = {{ from = "{source.name}", format = "%d/%m/%Y" }}'
        raise cells.error(row, source.position, cause, cure)
    if source.entry.format is None and (row := first_swapped(written, days)) is not None:
        cause = f"a spreadsheet seems to have swapped day and month in {quoted(as_text(written)[row])}"
        cure = (
            "It does so up to the 12th of each month. Use the export as it was before it was opened there. "
            "If the dates are right, give their format in a codebook"
        )
        raise cells.error(row, source.position, cause, cure)
    values = pl.Series(days, nan_to_null=True)
    if not values.has_nulls():
        return Parsed(values, [])
    return Parsed(values, [flag(kinds.NO_DATE, values.is_null(), as_text(written), source.name)])
