"""The cells of a field's source columns, through the codebook, to numbers, labels, ids or dates."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bbcast.arrays import Bools, Floats, Ints, first_true
from bbcast.errors import BbcastError, place, quoted
from bbcast.io.columns import NO_ID, Labels, as_text, to_ids
from bbcast.io.dates import read_dates
from bbcast.io.problems import Kind
from bbcast.io.read import Cells
from bbcast.io.text import is_number, key
from bbcast.survey import kinds
from bbcast.survey.layout import Feed

_CODES = (77, 88, 96, 97, 98, 99)  # the usual ones for "don't know" and "refused"


class Invalid(NamedTuple):
    kind: Kind
    column: str
    rows: Ints
    values: NDArray[Any]

    def only(self, keep: Bools) -> "Invalid":
        return self._replace(rows=self.rows[keep], values=self.values[keep])


class Read(NamedTuple):
    values: Floats  # NaN where there is no answer
    invalid: list[Invalid]


def first_answer(reads: list[Read]) -> Read:
    """A cell is invalid only if no other source gives the answer."""
    if len(reads) == 1:
        return reads[0]
    values = reads[0].values
    for read in reads[1:]:
        values = np.where(np.isnan(values), read.values, values)
    return Read(values, [each.only(np.isnan(values[each.rows])) for read in reads for each in read.invalid])


def within(read: Read, top: float, column: str) -> Read:
    """Values outside 0 to `top` become invalid."""
    top = np.float64(top * (1 + 1e-9))
    if not (np.fmin.reduce(read.values) < 0 or np.fmax.reduce(read.values) > top):
        return read
    rows = np.flatnonzero((read.values < 0) | (read.values > top))
    values = read.values.copy()
    values[rows] = np.nan
    return Read(values, [*read.invalid, Invalid(kinds.OUT_OF_RANGE, column, rows, read.values[rows])])


class Feeder(NamedTuple):
    file: str
    cells: Cells
    value_labels: Mapping[int, Mapping[str, str]]

    def error(self, row: int, column: str, cause: str, cure: str) -> BbcastError:
        return BbcastError(cause, cure, place(self.file, int(self.cells.lines[row]), column))

    def numbers(self, feed: Feed) -> Read:
        """In percent where the codebook gives values or a scale, else as the file has them."""
        entry = feed.entry
        if entry.values is not None:
            meanings = {cell: value for cell, value in entry.values.items() if cell not in entry.missing}
            labels = self.cells.labels[feed.position]
            return Read(labels.map(lambda text: meanings.get(key(text), np.nan), np.float64), [self._unlisted(feed)])
        column = self.cells.numbers[feed.position]
        values = column.values
        if codes := [float(code) for code in entry.missing if is_number(code) and "," not in code]:
            values = np.where(np.isin(values, codes), np.nan, values)
        words = np.flatnonzero(column.words.map(lambda text: key(text) not in entry.missing, bool))
        read = Read(values, [Invalid(kinds.NO_NUMBER, feed.column, column.word_rows[words], column.words.at(words))])
        if entry.scale is None:
            return read
        read = within(read, entry.scale, feed.column)
        return read._replace(values=np.divide(read.values, entry.scale / 100, dtype=np.float64))

    def signed(self, feed: Feed) -> Ints:
        """The rows with a % sign, where the codebook has not settled the unit."""
        return np.zeros(0, np.int64) if feed.entry.in_percent else self.cells.numbers[feed.position].percent_rows

    def in_percent(self, feed: Feed) -> bool:
        """Whether the codebook says so, or a % sign on nearly every cell but the zeros."""
        if feed.entry.in_percent or not len(signed := self.signed(feed)):
            return feed.entry.in_percent
        return bool(
            np.count_nonzero(np.delete(self.cells.numbers[feed.position].values, signed) > 0) <= len(signed) / 10
        )

    def among_fractions(self, feed: Feed, read: Read) -> Read:
        """Excel holds 45% as 0.45, but a typed `45 %` as text."""
        if not len(signed := self.signed(feed)):
            return read
        values = read.values.astype(np.float64)
        values[signed] /= 100
        return read._replace(values=values)

    def fractions(self, feeds: list[Feed], judged: Bools, is_turnout: bool) -> Read:
        """A turnout or hidden-voter column, 0 to 1. Its unit is told from the `judged` rows."""
        reads = []
        for feed in feeds:
            read, unsigned = self.numbers(feed), judged.copy()
            unsigned[self.signed(feed)] = False
            top = 100 if self.in_percent(feed) else self._top(feed, read.values, unsigned, is_turnout)
            read = within(read if top == 100 else self.among_fractions(feed, read), top, feed.column)
            reads.append(read._replace(values=np.divide(read.values, top, dtype=np.float64)))
        return first_answer(reads)

    def _top(self, feed: Feed, values: Floats, judged: Bools, is_turnout: bool) -> int:
        given = judged & (values > 0) & (values <= 100)
        count, above_one = np.count_nonzero(given), given & (values > 1)
        if not above_one.any():
            return 1
        # A few stray codes must not pass a rating scale or fractions off as percent.
        large = given & (values > 10) if is_turnout else given & (values >= 1)
        only_codes = is_turnout and np.count_nonzero(large) < count and np.isin(values[large][:1000], _CODES).all()
        if not only_codes and (np.count_nonzero(large) > 0.2 * count or (count < 10 and large.any())):
            return 100
        row = int(np.argmax(large & above_one if (large & above_one).any() else above_one))
        entry = f'{feed.entry.key} = {{ from = "{feed.column}", scale = TOP }}'
        if np.count_nonzero(given & (values < 1)) > count / 2:
            cause = f"the column holds fractions, but this cell is {values[row]:g}"
        else:
            top = values[given & ~large].max()
            cause = f"{'most of ' if large.any() else ''}the column tops out at {top:g}, like a rating scale"
        raise self.error(row, feed.column, cause, f"In a codebook (--map), give its values or its top: {entry}")

    def labels(self, feeds: list[Feed]) -> tuple[Labels, list[Invalid]]:
        result, *others = (self._meanings(feed) for feed in feeds)
        for other in others:
            codes = np.where(result.map(bool, bool), result.codes, other.codes.astype(np.int32) + len(result.texts))
            result = Labels(codes, result.texts + other.texts)
        unlisted = [self._unlisted(feed) for feed in feeds if feed.entry.values is not None]
        return result, [each.only(result.at(each.rows) == "") for each in unlisted]

    def _meanings(self, feed: Feed) -> Labels:
        labels, values = self.cells.labels[feed.position], feed.entry.values
        if values is None:
            meanings = dict(self.value_labels.get(feed.position, {}))
        else:
            meanings = dict.fromkeys(map(key, labels.texts), "") | dict(values)
        return labels.relabelled(meanings | dict.fromkeys(feed.entry.missing, ""))

    def _unlisted(self, feed: Feed) -> Invalid:
        labels, known = self.cells.labels[feed.position], {"", *feed.entry.missing, *(feed.entry.values or ())}
        rows = np.flatnonzero(labels.map(lambda text: key(text) not in known, bool))
        return Invalid(kinds.UNLISTED, feed.column, rows, labels.at(rows))

    def ids(self, feeds: list[Feed]) -> NDArray[np.int64]:
        ids, *others = (self._ids(feed) for feed in feeds)
        for other in others:
            ids = np.where(ids == NO_ID, other, ids)
        return ids

    def _ids(self, feed: Feed) -> NDArray[np.int64]:
        ids, missing = self.cells.ids[feed.position], list(feed.entry.missing)
        return np.where(np.isin(ids, to_ids(pl.Series(missing))), NO_ID, ids) if missing else ids

    def dates(self, feed: Feed) -> Read:
        series = self.cells.raw[feed.position]
        days, ambiguous = read_dates(series)
        if (row := first_true(ambiguous)) is not None:
            cause = f"{quoted(series[row])} could be day first or month first, and the file does not settle it"
            raise self.error(row, feed.column, cause, "Write dates as YYYY-MM-DD")
        rows = np.flatnonzero(np.isnan(days))
        return Read(days, [Invalid(kinds.NO_DATE, feed.column, rows, as_text(series.gather(rows)).to_numpy())])
