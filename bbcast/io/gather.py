"""Number columns, put together block by block."""

import numpy as np
import polars as pl

from bbcast.arrays import Floats, Ints
from bbcast.io.columns import Labels, Numbers, as_text, to_labels
from bbcast.io.numbers import EITHER_WAY


class NumberGatherer:
    """Holds small whole numbers in single precision, where they are exact: most answers, in half the memory."""

    def __init__(self, room: int, compact: bool, plain_points: bool) -> None:
        self._values: Floats = np.empty(room, np.float32 if compact else np.float64)
        self._plain_points = plain_points  # if not, 1.234 waits until the file has shown what its points mean
        self._end = 0
        self._word_rows: list[Ints] = [np.empty(0, np.int64)]
        self._words: list[pl.Series] = []

    def add(self, series: pl.Series) -> None:
        if series.dtype in (pl.Decimal, pl.Boolean):
            series = series.cast(pl.Float64)
        elif not (series.dtype.is_integer() or series.dtype == pl.Float64):
            series = self._from_text(as_text(series))  # of a Float32, that is the number that was meant
        self._put(slice(self._end, self._end + len(series)), series.to_numpy(), known_small=series.dtype == pl.Int16)
        self._end += len(series)

    def _from_text(self, text: pl.Series) -> pl.Series:
        """The cells that are clearly numbers. The others wait as words, each distinct one to be read once."""
        if self._plain_points and (numbers := text.cast(pl.Float64, strict=False)).null_count() == text.null_count():
            return numbers
        numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        either_way = text.str.contains(f"^{EITHER_WAY}$")
        unclear = either_way & text.str.contains(",", literal=True) if self._plain_points else either_way
        waits = (unclear | numbers.is_null()) & text.is_not_null()
        # One clear number with each mark waits too, to show what that mark means in this file.
        examples = [(text.str.contains(mark, literal=True) & ~waits & ~either_way).arg_true().head(1) for mark in ",."]
        rows = pl.concat([waits.arg_true(), *examples]).sort()
        self._word_rows.append(rows.to_numpy().astype(np.int64) + self._end)
        self._words.append(text.gather(rows).cast(pl.Categorical))
        return numbers

    def has_plain_hundreds(self) -> bool:
        """Whether a whole number over 100 was written without any mark."""
        values = np.delete(self._values[: self._end], np.concatenate(self._word_rows))
        return bool(((values > 100) & (values == np.floor(values))).any())

    def words(self) -> tuple[Ints, Labels]:
        """The rows and text of the cells that were no plain number."""
        return np.concatenate(self._word_rows), to_labels(self._words)

    def finish(self, rows: Ints, words: Labels, spelled: Floats) -> Numbers:
        """`spelled` has each word's number, or NaN."""
        self._put(rows, spelled)
        left = np.isnan(spelled) & words.map(bool, bool)
        signed = rows[words.map(lambda text: text.endswith("%"), bool) & ~np.isnan(spelled)]
        return Numbers(self._values[: self._end], rows[left], Labels(words.codes[left], words.texts), signed)

    def _put(self, where: slice | Ints, new: Floats, known_small: bool = False) -> None:
        if self._values.dtype == np.float32 and not (known_small or _is_small_and_whole(new)):
            narrow, self._values = self._values, np.empty(len(self._values))
            self._values[: self._end] = narrow[: self._end]
        self._values[where] = new


def _is_small_and_whole(values: Floats) -> bool:
    return np.array_equal(np.rint(values).clip(-30_000, 30_000), values, equal_nan=True)
