"""A spreadsheet's rows of totals and averages under the data."""

import math
import re
from collections.abc import Collection, Sequence

import polars as pl

from bbcast.io.labels import as_text
from bbcast.io.text import is_blank, is_number, key

LAST_ROWS = 8

_SUMS = re.compile(r"sum|summe|somme|suma|summa")
_MEANS = re.compile(r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|gemiddelde")
_EITHER = re.compile(r"(grand )?tota+l[set]?( .*)?|gesamt\w*|insgesamt|overall")


def is_total_name(cell: str) -> bool:
    return any(names.fullmatch(_name(cell)) for names in (_SUMS, _MEANS, _EITHER))


def _name(cell: str) -> str:
    return key(cell).strip('":.')


def count_totals(columns: Sequence[pl.Series], numbers: Sequence[pl.Series], kept: Collection[str]) -> int:
    """How many rows at the end are totals, with any footnotes below them.

    A name is never enough, since Somme is a département and Average an answer: the row must also hold a total.
    `columns` are as the file has them, and `numbers` are those read as numbers. Rows named as in `kept` stay.
    """
    tails = [["" if cell is None else str(cell) for cell in column[-LAST_ROWS - 1 :].to_list()] for column in columns]
    count = 0
    for back in range(len(tails[0]) - 1, 0, -1):  # from the top, since totals must not be summed themselves
        filled = [position for position, tail in enumerate(tails) if not is_blank(tail[-back])]
        if not filled:
            continue
        first, cell = filled[0], tails[filled[0]][-back]
        if not is_total_name(cell):
            count = count if len(filled) == 1 else 0  # a footnote, or more data
        elif not count and (as_text(columns[first]) == cell).sum() == 1:
            stands_among_numbers = is_number(tails[first][-back - 1])
            if _name(cell) in kept:
                count = back - 1
            elif stands_among_numbers or _holds_totals(_name(cell), numbers, back):
                count = back
    return count


def _holds_totals(name: str, numbers: Sequence[pl.Series], back: int) -> bool:
    """Whether most numbers of the row so far from the end are sums or means of those above."""
    columns = [column.head(-back).cast(pl.Float64) for column in numbers]
    matches = []
    for column, above in zip(numbers, columns, strict=True):
        if column[-back] is None or above.count() < 2:
            continue
        totals = [] if _MEANS.fullmatch(name) else [float(above.sum())]
        if not _SUMS.fullmatch(name):
            totals += _means(above, columns)
        matches.append(any(_equal_when_rounded(column[-back], total) for total in totals))
    return 2 * sum(matches) > len(matches)


def _means(values: pl.Series, columns: Sequence[pl.Series]) -> list[float]:
    """The plain mean, the one without negative codes for missing, and one weighted by each other column."""
    given = values.is_not_null().cast(pl.Float64)
    weights = [given, given * (values >= 0), *(given * column for column in columns if column is not values)]
    return [float((values * each).sum()) / float(each.sum()) for each in weights if float(each.sum()) > 0]


def _equal_when_rounded(shown: float, exact: float) -> bool:
    decimals = next((digits for digits in (0, 1, 2) if shown == round(shown, digits)), 3)
    return math.isclose(shown, exact, rel_tol=1e-3, abs_tol=0.5001 * 10**-decimals)
