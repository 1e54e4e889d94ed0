"""Numbers as people write them: 45 %, 0,5 and 1,234,567."""

import math
import re
from collections.abc import Iterable

from bbcast.io.text import NUMBER, key

EITHER_WAY = r"[+-]?[1-9]\d{0,2}([.,])\d{3}"  # 1.234 and 1,234
_EITHER_WAY, _NUMBER = re.compile(EITHER_WAY), re.compile(NUMBER)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_OTHER_MARK = {",": ".", ".": ","}


def _bare(cell: str) -> str:
    return key(cell).removesuffix("%").strip()


class Notation:
    """What a file's points and commas mean, as far as these cells of it show."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        self.separator = separator
        self.decimal: set[str] = set()  # as in 0,5
        self.grouping: set[str] = set()  # as in 1.234.567
        for text in map(_bare, cells):
            if _EITHER_WAY.fullmatch(text):
                continue
            if grouped := _GROUPED.fullmatch(text):
                self.grouping.add(grouped[1])
            elif _NUMBER.fullmatch(text):
                self.decimal |= set(text) & set(",.")

    def number(self, cell: str, large: bool) -> float:
        """NaN if it is none. `large` says that the column's numbers may run to thousands."""
        text = _bare(cell)
        if either := _EITHER_WAY.fullmatch(text):
            groups = self._groups(either[1]) if large else either[1] == self.separator and "," not in self.decimal
            text = text.replace(either[1], "") if groups else text
        elif grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan

    def is_ambiguous(self, cell: str, beside_hundreds: bool) -> bool:
        """For a large number. A count of 12.400 is suspect in any file where another is 950."""
        if not (either := _EITHER_WAY.fullmatch(_bare(cell))):
            return False
        is_assumed = either[1] == "." and "." not in self.decimal | self.grouping and not self._groups(".")
        return self._groups(either[1]) is None or (is_assumed and beside_hundreds)

    def _groups(self, mark: str) -> bool | None:
        """Whether this mark sets off thousands in 1.234 or 1,234; None if there is no telling."""
        other = _OTHER_MARK[mark]
        if mark in self.decimal or other in self.grouping:
            return False
        if mark in self.grouping or mark == self.separator:
            return True
        if other in self.decimal:
            return None if self.separator == "," else True  # among commas, a quoted "0,5" may be a lone slip
        return False if mark == "." and self.separator != ";" else None
