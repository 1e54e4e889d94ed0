"""Numbers as people write them: 45 %, 0,5 and 1,234,567."""

import math
import re
from collections.abc import Iterable

from bbcast.tables.text import NUMBER, key

_NUMBER = re.compile(NUMBER)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
EITHER_WAY = r"[+-]?[1-9]\d{0,2}([.,])\d{3}"
_EITHER_WAY = re.compile(EITHER_WAY)
_OTHER_MARK = {",": ".", ".": ","}


def _bare(cell: str) -> str:
    return key(cell).removesuffix("%").strip()


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell shows to be decimal: the comma by 0,5 or by 1.234.567."""
    marks = set()
    for text in map(_bare, cells):
        if _EITHER_WAY.fullmatch(text):
            continue
        if grouped := _GROUPED.fullmatch(text):
            marks.add(_OTHER_MARK.get(grouped[1], ""))
        elif _NUMBER.fullmatch(text):
            marks |= set(text) & set(",.")
    return marks - {""}


def is_ambiguous(cell: str, separator: str, beside_hundreds: bool) -> bool:
    """Whether an amount such as 1.234 could be thousands or a decimal, in a file that shows no decimal mark.

    Where commas or tabs separate cells a point is usually decimal, but not in 12.400 beside 950.
    """
    either = _EITHER_WAY.fullmatch(_bare(cell))
    if not either or either[1] == separator:
        return False
    return beside_hundreds or either[1] == "," or separator == ";"


def parse(cell: str, marks: set[str], separator: str, large: bool) -> float:
    """The number, or NaN. `large` says that the column's numbers may run to thousands."""
    text = _bare(cell)
    if either := _EITHER_WAY.fullmatch(text):
        mark = either[1]
        grouped = mark not in marks and (mark == separator or (large and bool(marks)))
        text = text.replace(mark, "") if grouped else text
    elif groups := _GROUPED.fullmatch(text):
        text = text.replace(groups[1], "")
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else math.nan
