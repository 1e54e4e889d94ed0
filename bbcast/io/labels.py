"""Columns of labels and ids. A rule runs once for each distinct label, not once for each row."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl

from bbcast.io.text import BLANKS, WHOLE_NUMBER, is_blank, is_number, key, natural, tidy


def as_text(cells: pl.Series) -> pl.Series:
    """The cells as a spreadsheet would show them."""
    text = cells.cast(pl.String)
    return text.str.replace(r" 00:00:00(\.0+)?$", "") if cells.dtype == pl.Datetime else text


def as_categories(cells: pl.Series) -> pl.Series:
    if cells.dtype == pl.Categorical():
        return cells
    return as_text(cells).cast(pl.Categorical)


def occurring(labels: pl.Series) -> pl.Series:
    """Each label once, without blanks."""
    return labels.unique(maintain_order=True).drop_nulls()  # for categories, keeping the order is the quicker way


def distinct(labels: pl.Series) -> list[str]:
    """The labels that occur, in a fixed order and without blanks."""
    return sorted(occurring(labels))


def map_labels(labels: pl.Series, rule: Callable[[str], Any], dtype: pl.DataType | type[pl.DataType]) -> pl.Series:
    """What the rule gives for each row of a categorical column. For a blank it is given ""."""
    present = occurring(labels)
    results = pl.Series(labels.name, [rule(""), *map(rule, present)], dtype, strict=False)
    codes = present.to_physical().to_numpy()
    blank = int(codes.max(initial=0)) + 1
    positions = np.zeros(blank + 1, np.uint32)
    positions[codes] = np.arange(1, len(codes) + 1)
    rows = labels.to_physical().cast(pl.UInt32)
    return results.gather(positions).gather(rows.fill_null(blank) if rows.has_nulls() else rows)


def relabel(labels: pl.Series, rule: Callable[[str], str | None]) -> pl.Series:
    """New labels, which are null where the rule gives none."""
    return map_labels(labels, lambda label: rule(label) or None, pl.Categorical)


def to_labels(cells: pl.Series) -> pl.Series:
    """A categorical column of tidy labels, with null for every kind of blank."""
    labels = as_categories(cells)
    written = distinct(labels)
    # 1,0 is the code 1 where every code is written so. Beside a plain 1, it is two answers.
    numbers = [cell.strip() for cell in written if is_number(cell)]
    comma_zeros = all(re.fullmatch(r"-?\d+,0+", number) for number in numbers)

    def clean(cell: str) -> str:
        if comma_zeros and is_number(cell):
            cell = cell.split(",")[0]
        return "" if is_blank(cell) else tidy(cell)

    return labels if all(cell and clean(cell) == cell for cell in written) else relabel(labels, clean)


def spellings(labels: pl.Series) -> list[str]:
    """The labels in natural order, each in its commonest spelling."""
    written = distinct(labels)
    if len({key(label) for label in written}) < len(written):
        counts = dict(labels.alias("label").value_counts().rows())
        written.sort(key=lambda label: -counts[label])
    return sorted(first_spellings(written), key=natural)


def first_spellings(labels: Iterable[str]) -> list[str]:
    """The labels without those that match an earlier one."""
    first: dict[str, str] = {}
    for label in labels:
        first.setdefault(key(label), label)
    return list(first.values())


def to_ids(cells: pl.Series) -> pl.Series:
    """A whole number per row, equal where ids match and null for a blank. Ids of text are hashed to below 0."""
    if cells.dtype.is_numeric() or cells.dtype == pl.String:
        whole = cells.cast(pl.Int64, strict=False)
        is_exact = not cells.dtype.is_float() or (whole == cells).all()
        if whole.count() == cells.count() and is_exact and not (whole < 0).any():
            return whole
    return _hashed_ids(cells)


def _hashed_ids(cells: pl.Series) -> pl.Series:
    """This is `key` for ids, which are too many to go through one by one."""
    text = as_text(cells).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    has_thousands = (text.str.contains(r"^\d{1,3}\.\d{3}$") & ~text.str.ends_with(".000")).any()
    digits = text if has_thousands else text.str.replace(f"^{WHOLE_NUMBER}$", "${1}")
    number = pl.lit(digits.cast(pl.Int64, strict=False))
    hashed = pl.lit((digits.hash() | (1 << 63)).reinterpret(signed=True))
    ids = pl.when(number >= 0).then(number).when(~text.is_in(list(BLANKS))).then(hashed)
    return pl.select(ids).to_series()
