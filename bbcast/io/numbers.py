"""Numbers as people write them: 45 %, 0,5 and 1,234,567."""

import re
from collections.abc import Iterable

from bbcast.io.text import NUMBER, fold

EITHER_WAY = r"[+-]?[1-9]\d{0,2}([.,])\d{3}"  # 1.234 and 1,234
_EITHER_WAY, _NUMBER = re.compile(EITHER_WAY), re.compile(NUMBER)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_INDIAN = re.compile(r"[+-]?[1-9]\d?(,)(?:\d\d,)+\d{3}(?:\.\d*)?")  # 12,34,567
_BOOLEANS = {"true": 1.0, "false": 0.0}
_OTHER_MARK = {",": ".", ".": ","}


def _bare(cell: str) -> str:
    return fold(cell).removeprefix("'").removesuffix("%").strip()


def _grouped(text: str) -> re.Match[str] | None:
    return _GROUPED.fullmatch(text) or _INDIAN.fullmatch(text)


class Notation:
    """What a file's points and commas mean, as far as these cells of it show."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        self.separator = separator
        self.decimal: set[str] = set()  # as in 0,5
        self.grouping: set[str] = set()  # as in 1.234.567
        for text in map(_bare, cells):
            if text.isdigit() or _EITHER_WAY.fullmatch(text):
                continue
            if grouped := _grouped(text):
                self.grouping.add(grouped[1])
            elif _NUMBER.fullmatch(text):
                self.decimal |= set(text) & set(",.")

    def number(self, cell: str, large: bool) -> float | None:
        """The cell's number, if it is one. `large` says that the column's numbers may run to thousands."""
        text = _bare(cell)
        if text in _BOOLEANS:
            return _BOOLEANS[text]
        if either := _EITHER_WAY.fullmatch(text):
            mark = either[1]
            is_thousands = self._groups(mark) if large else mark == self.separator and "," not in self.decimal
            if is_thousands:
                text = text.replace(mark, "")
        elif grouped := _grouped(text):
            text = text.replace(grouped[1], "")
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None

    def is_ambiguous(self, cell: str) -> bool:
        """Whether an amount could be thousands or a decimal, and nothing in the file says which."""
        either = _EITHER_WAY.fullmatch(_bare(cell))
        return either is not None and self._groups(either[1]) is None

    def decimal_in_doubt(self, cell: str) -> float | None:
        """The value of an amount such as 1.200, if its point is taken as decimal though no cell here shows that."""
        either = _EITHER_WAY.fullmatch(_bare(cell))
        is_shown = self.decimal or self.grouping & set(",.")
        return abs(float(either[0])) if either and either[1] == "." and not is_shown else None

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
