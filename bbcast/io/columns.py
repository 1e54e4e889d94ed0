"""A column of cells as labels, numbers or ids."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

from bbcast.arrays import Bools, Floats, Ints
from bbcast.io.text import BLANKS, is_blank, key, natural, tidy

NO_ID = -1  # whole-number ids are themselves; the others are hashed to below this


class Labels(NamedTuple):
    """Each row's index into the distinct texts, so that a rule runs once per text. The text of a blank is ""."""

    codes: Ints
    texts: list[str]

    def map(self, rule: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        mapped = np.array([rule(text) for text in self.texts], dtype)
        return mapped.repeat(len(self.codes)) if len(mapped) == 1 else mapped.take(self.codes)

    def at(self, rows: Ints) -> NDArray[Any]:
        return np.array(self.texts, object)[self.codes[rows]]

    def counts(self, rows: Bools | None = None) -> Ints:
        codes = self.codes if rows is None or rows.all() else self.codes[rows]
        return np.array([len(codes)]) if len(self.texts) == 1 else np.bincount(codes, minlength=len(self.texts))

    def spellings(self, rows: Bools | None = None) -> list[str]:
        """The distinct labels of these rows in natural order, each in its commonest spelling."""
        counts = self.counts(rows)
        rarest_first = [self.texts[code] for code in np.argsort(-counts, kind="stable")[::-1].tolist() if counts[code]]
        return sorted({key(text): text for text in rarest_first if text}.values(), key=natural)

    def relabelled(self, meanings: Mapping[str, str]) -> "Labels":
        """With each text that `meanings` has, by its key, replaced."""
        return Labels(self.codes, [meanings.get(key(text), text) for text in self.texts])

    @staticmethod
    def constant(text: str, rows: int) -> "Labels":
        return Labels(np.zeros(rows, np.uint8), [text])

    @staticmethod
    def join(parts: Sequence["Labels"]) -> "Labels":
        if len(parts) == 1:
            return parts[0]
        index = {text: i for i, text in enumerate(dict.fromkeys(text for part in parts for text in part.texts))}
        return Labels(np.concatenate([part.map(index.__getitem__, np.int32) for part in parts]), list(index))


class Numbers(NamedTuple):
    values: Floats  # NaN where the cell is blank or a word; single precision for small whole ColumnType.NUMBERs
    word_rows: Ints  # the cells that are neither blank nor a number
    words: Labels  # a code for each of those
    percent_rows: Ints  # the cells that have a % sign


def as_text(series: pl.Series) -> pl.Series:
    text = series.cast(pl.String)
    return text.str.replace(r" 00:00:00(\.0+)?$", "") if series.dtype == pl.Datetime else text


def as_categories(series: pl.Series) -> pl.Series:
    return series if series.dtype == pl.Categorical() else as_text(series).cast(pl.Categorical)


def to_labels(parts: list[pl.Series]) -> Labels:
    """From the parts that `as_categories` made."""
    if not parts:
        return Labels.constant("", 0)
    series = pl.concat(parts)
    distinct = series.unique().drop_nulls()
    texts = ["" if is_blank(text) else tidy(text) for text in distinct.to_list()]
    index = {text: i for i, text in enumerate(sorted({"", *texts}))}  # polars' own order varies from run to run
    physical = distinct.to_physical().to_numpy()
    null = int(physical.max(initial=0)) + 1
    codes = np.zeros(null + 1, np.min_scalar_type(len(index)))
    codes[physical] = [index[text] for text in texts]
    return Labels(codes.take(series.to_physical().fill_null(null).to_numpy()), list(index))


def to_ids(series: pl.Series) -> NDArray[np.int64]:
    """A 63-bit key per row, equal where ids match. Ids are too many to run `key` on each."""
    whole = series if series.dtype == pl.Int64 else as_text(series).cast(pl.Int64, strict=False)
    keys = (whole.fill_null(NO_ID) if whole.has_nulls() else whole).to_numpy()
    if np.count_nonzero(keys < 0) == whole.null_count() == series.null_count():
        return keys
    text = as_text(series).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    numbers = text.str.strip_suffix(".0").cast(pl.Int64, strict=False).fill_null(-1).to_numpy()
    hashes = (text.hash().to_numpy() | np.uint64(1 << 63)).view(np.int64)
    blank = text.is_in(list(BLANKS)).fill_null(True).to_numpy()
    return np.where(blank, NO_ID, np.where(numbers >= 0, numbers, hashes))
