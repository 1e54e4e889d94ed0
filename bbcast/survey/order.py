"""Which wave comes after which, to judge by their labels."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from bbcast.io.dates import read_dates
from bbcast.io.swapped import first_swapped
from bbcast.io.text import key

_MONTH = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"(?:{_MONTH}[\s._,-]*)?\d(?:.*\d)?")
_HAS_YEAR = re.compile(r"\d{4}\D|\D\d{4}|\d[./]\d+[./]\d")  # in Sep 25-28, the 28 is none


def pattern(label: str) -> str:
    """The label without its numbers, which `wave2` and `wave10` share."""
    return re.sub(r"[0-9]+", "#", key(label))


def order_of_labels(labels: Sequence[str]) -> list[str] | None:
    """The labels from earliest to latest, if they are dates or differ only in a number."""
    ranks = _as_dates(labels) or _as_numbers(labels)
    if ranks is None or len(set(ranks)) < len(ranks):
        return None
    return [label for _, label in sorted(zip(ranks, labels, strict=True))]


def _as_numbers(labels: Sequence[str]) -> list[tuple[float, ...]] | None:
    """Each label's one number that varies, after its year if it has one, as in `Q4 2027`."""
    if len(set(map(pattern, labels))) > 1:
        return None
    numbers = [[float(digits) for digits in re.findall(r"[0-9]+", key(label))] for label in labels]
    if any(re.search(r"(?<!\d)(?!19|20)(\d{6}|\d{8})(?!\d)", label) for label in labels):
        return None  # a date such as 28092028, which does not grow with time
    varying = [column for column in zip(*numbers, strict=True) if len(set(column)) > 1]
    years = [column for column in varying if all(1900 < number < 2100 for number in column)]
    others = [column for column in varying if column not in years]
    if not varying or len(years) > 1 or len(others) > 1:
        return None
    return list(zip(*years, *others, strict=True))


def _as_dates(labels: Sequence[str]) -> list[tuple[float, ...]] | None:
    """The day in each label, as in `poll_2028-09-15`, or the month, as in `Sep 2028`."""
    written = [_DATE.search(key(label)) for label in labels]
    texts = [found[0].replace("_", "-") for found in written if found and _HAS_YEAR.search(found[0])]
    if len(texts) < len(labels):
        return None
    for candidates in (texts, [f"1 {text}" for text in texts if re.fullmatch(rf"{_MONTH}\W*\d{{4}}", text)]):
        if len(candidates) == len(labels):
            cells = pl.Series(candidates)
            days, ambiguous = read_dates(cells)
            if not np.isnan(days).any() and not ambiguous.any() and first_swapped(cells, days) is None:
                return [(day,) for day in days.tolist()]
    return None
