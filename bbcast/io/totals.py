"""A spreadsheet's rows of totals and averages under the data."""

import math
from collections.abc import Collection, Sequence

import polars as pl

from bbcast.io.labels import as_text
from bbcast.io.text import is_blank, is_number, key

LAST_ROWS = 8

_SUMS = {"sum", "summe", "somme", "suma", "summa"}
_MEANS = {"average", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio", "gemiddelde"}
_EITHER = {"total", "totals", "grand total", "gesamt", "insgesamt", "totale", "totaal", "totalt"}


def is_total_name(cell: str) -> bool:
    return _name(cell) in _SUMS | _MEANS | _EITHER


def _name(cell: str) -> str:
    return key(cell).strip('":')


def count_totals(columns: Sequence[pl.Series], numbers: Sequence[pl.Series], kept: Collection[str]) -> int:
    """How many rows at the end are totals, with any footnotes below them.

    A name is never enough, since Somme is a département and Average an answer: the row must also hold a total.
    `columns` are as the file has them, and `numbers` are those read as numbers. Rows named as in `kept` stay.
    """
    tails = [as_text(column.tail(LAST_ROWS + 1)).fill_null("").to_list() for column in columns]
    count = 0
    for back in range(len(tails[0]) - 1, 0, -1):  # from the top, since totals must not be summed themselves
        filled = [position for position, tail in enumerate(tails) if not is_blank(tail[-back])]
        if not filled:
            continue
        first, cell = filled[0], tails[filled[0]][-back]
        if not is_total_name(cell):
            count = count if len(filled) == 1 else 0  # a footnote, or more data
        elif not count and _name(cell) not in kept and (as_text(columns[first]) == cell).sum() == 1:
            stands_among_numbers = is_number(tails[first][-back - 1])
            if stands_among_numbers or _holds_totals(_name(cell), numbers, back):
                count = back
    return count


def _holds_totals(name: str, numbers: Sequence[pl.Series], back: int) -> bool:
    matches = []
    for column in numbers:
        value, above = column[-back], column.head(-back).cast(pl.Float64)
        if value is None or above.count() < 2:
            continue
        total = float(above.sum())
        is_sum = name not in _MEANS and _equal_when_rounded(value, total)
        is_mean = name not in _SUMS and _equal_when_rounded(value, total / above.count())
        matches.append(is_sum or is_mean)
    return 2 * sum(matches) > len(matches)


def _equal_when_rounded(shown: float, exact: float) -> bool:
    return math.isclose(shown, exact, rel_tol=1e-3) or any(shown == round(exact, digits) for digits in (0, 1, 2))
