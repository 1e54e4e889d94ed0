"""Formulas that were saved without their values. calamine gives them as blank or 0, so they are found in the file."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree import ElementTree

from bbcast.io.xlsx import CELL, column_position

_XLSX_FORMULA = re.compile(
    CELL + rb"<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>(?P<formula>[^<]*)<[^>]*>)\s*(?:<(?:\w+:)?v>(?P<value>[^<]*))?"
)
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_ODS_EMPTY_FORMULA = re.compile(rb":formula=[^<]*(/>|>\s*</)")
# A formula's record: its code, size, row, column and style, then the value "empty text".
_XLS_EMPTY_FORMULA = re.compile(rb"\x06\x00.{8}\x03\x00{5}\xff\xff", re.DOTALL)


@dataclass
class Uncalculated:
    """The lines of a sheet's formulas that have no value, by the column's position."""

    data: dict[int, list[int]] = field(default_factory=dict)
    totals: dict[int, list[int]] = field(default_factory=dict)  # those that sum up their own column
    as_empty_text: bool = False  # some may have been saved so, where a calculated one can be too

    def add(self, formula: str, position: int, lines: Iterable[int]) -> None:
        found = self.totals if _sums_own_column(formula, position) else self.data
        found.setdefault(position, []).extend(lines)


def in_xlsx(pieces: Iterable[bytes], zero_is_stand_in: bool) -> Uncalculated:
    """From the XML of a sheet's rows."""
    suspects = defaultdict(list)  # by column: each formula's line, its text, and whether it has no value rather than 0
    calculated = set()
    for xml in pieces:
        if b"f>" not in xml:  # the end of any formula
            continue
        for cell in _XLSX_FORMULA.finditer(xml):
            # A formula can give empty text, but then its cell says that it is text.
            has_no_value = not cell["value"] and b't="str"' not in cell["attributes"]
            if has_no_value or (zero_is_stand_in and cell["value"] == b"0"):
                suspects[cell["letters"]].append((int(cell["line"]), cell["formula"] or b"", has_no_value))
            else:
                calculated.add(cell["letters"])

    found = Uncalculated()
    for letters, cells in suspects.items():
        for line, formula, has_no_value in cells:
            if has_no_value or letters not in calculated:
                found.add(formula.decode(errors="replace"), column_position(letters.decode()), [line])
    return found


def in_ods(content: bytes) -> dict[str, Uncalculated]:
    """By the sheet's title. A formula that gave empty text has an empty paragraph, and these have nothing."""
    found: dict[str, Uncalculated] = {}
    if not _ODS_EMPTY_FORMULA.search(content):
        return found
    sheet, line = Uncalculated(), 1
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag == f"{_ODS_TABLE}table-row":
            rows, position = int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1)), 0
            for cell in element:
                formula = cell.get(f"{_ODS_TABLE}formula")
                if formula and cell.get(_ODS_VALUE_TYPE) is None and not len(cell):
                    sheet.add(re.sub(r"^\w*:?=|[][.]", "", formula), position, [line])  # of:=[.B2] is B2
                position += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
            line += rows
            element.clear()
        elif element.tag == f"{_ODS_TABLE}table":
            found[element.get(f"{_ODS_TABLE}name", "")] = sheet
            sheet, line = Uncalculated(), 1
    return found


def in_xls(data: bytes) -> Uncalculated:
    """For all sheets alike."""
    return Uncalculated(as_empty_text=_XLS_EMPTY_FORMULA.search(data) is not None)


def _sums_own_column(formula: str, position: int) -> bool:
    """As SUM(B2:B61) does in column B, or SUBTOTAL(109,[own_dem]) under a table."""
    cell = r"\$?([A-Z]+)\$?\d+"
    total = re.fullmatch(rf"(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+[,;])(?:{cell}:{cell}|\w*\[[^][@]*\])\)", formula)
    return total is not None and all(column_position(letters) == position for letters in total.groups() if letters)
