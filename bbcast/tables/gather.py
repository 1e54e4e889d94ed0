"""Number columns, put together block by block."""

import numpy as np
import polars as pl

from bbcast.arrays import Floats, Ints
from bbcast.tables.columns import Labels, Numbers, as_text, to_labels


class NumberGatherer:
    """Holds small whole numbers in single precision, where they are exact: most answers, in half the memory."""

    def __init__(self, room: int, compact: bool, plain_points: bool) -> None:
        self._values: Floats = np.empty(room, np.float32 if compact else np.float64)
        self._plain_points = plain_points  # if not, 1.234 waits until the file has shown what its points mean
        self._end = 0
        self._word_rows: list[Ints] = [np.empty(0, np.int64)]
        self._words: list[pl.Series] = []

    def add(self, series: pl.Series) -> None:
        start = self._end
        if series.dtype in (pl.Decimal, pl.Boolean):
            series = series.cast(pl.Float64)
        elif not (series.dtype.is_integer() or series.dtype == pl.Float64):
            text = as_text(series)  # of a Float32, that is the number that was meant
            series = text.cast(pl.Float64, strict=False)
            is_word = series.is_null() & text.is_not_null()
            if not self._plain_points:
                is_word |= text.str.contains(".", literal=True)
            self._word_rows.append(is_word.arg_true().to_numpy().astype(np.int64) + start)
            self._words.append(text.filter(is_word).cast(pl.Categorical))
        self._put(slice(start, start + len(series)), series.to_numpy(), known_small=series.dtype == pl.Int16)
        self._end += len(series)

    def words(self) -> tuple[Ints, Labels]:
        """The rows and text of the cells that were no plain number."""
        return np.concatenate(self._word_rows), to_labels(self._words)

    def finish(self, rows: Ints, words: Labels, spelled: Floats) -> Numbers:
        """`spelled` has each word's number, or NaN."""
        self._put(rows, spelled)
        left = np.isnan(spelled) & words.map(bool, bool)
        percent_sign = any(text.endswith("%") and text[0].isdigit() for text in words.texts)
        return Numbers(self._values[: self._end], rows[left], Labels(words.codes[left], words.texts), percent_sign)

    def _put(self, where: slice | Ints, new: Floats, known_small: bool = False) -> None:
        if self._values.dtype == np.float32 and not (known_small or _is_small_and_whole(new)):
            narrow, self._values = self._values, np.empty(len(self._values))
            self._values[: self._end] = narrow[: self._end]
        self._values[where] = new


def _is_small_and_whole(values: Floats) -> bool:
    return np.array_equal(np.rint(values).clip(-30_000, 30_000), values, equal_nan=True)
