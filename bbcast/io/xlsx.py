"""What calamine would not survive, or not tell, in an .xlsx sheet: a stray cell far out, and uncalculated formulas."""

import re
import zipfile
from collections import defaultdict
from typing import NamedTuple
from xml.etree import ElementTree

from bbcast.errors import BbcastError

_FEW_CELLS = 10**7
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
# Some programs give every tag a prefix, as in <x:c>.
_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="(?P<letters>[A-Z]+)(?P<line>\d+)")(?P<attributes>[^>]*)(?<!/)>\s*'
_FILLED_CELL = re.compile(_CELL + rb"<(?!/)")
_FORMULA_CELL = re.compile(
    _CELL + rb"<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>(?P<formula>[^<]*)<[^>]*>)\s*(?:<(?:\w+:)?v>(?P<value>[^<]*))?"
)


class Uncalculated(NamedTuple):
    """The lines of the formulas that the saving program left without their values, by the column's position."""

    data: dict[int, list[int]]
    totals: dict[int, list[int]]  # those that sum up their own column


def inspect_sheets(name: str, archive: zipfile.ZipFile, titles: list[str]) -> dict[str, Uncalculated]:
    """Each of these sheets' uncalculated formulas. Refuses a sheet that would not fit in memory."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts = {part.lower().replace("\\", "/"): part for part in archive.namelist()}
    # A library that cannot calculate asks the next program to, and meanwhile stores 0.
    zero_is_stand_in = any(each.get("fullCalcOnLoad") in ("1", "true") for each in workbook.iterfind("{*}calcPr"))

    found = {}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        title = sheet.get("name", "")
        if title in titles:
            link = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
            target = targets[link].lower().removeprefix("/").removeprefix("xl/")
            xml = archive.read(parts[f"xl/{target}"])
            _refuse_stray_cell(name, title, xml)
            found[title] = _uncalculated(xml, zero_is_stand_in)
    return found


def _refuse_stray_cell(name: str, title: str, xml: bytes) -> None:
    """calamine makes room for every cell up to the last filled row and column."""
    most = max(_FEW_CELLS, len(xml))
    stated = _DIMENSION.search(xml[:4096])
    if stated and (_position(stated[1]) + 1) * int(stated[2]) <= most:
        return
    # The stated size also counts cells that have only a colour or a border.
    columns, last_line = {b"A"}, 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell["letters"])
        last_line = max(last_line, int(cell["line"]))
    last_column = max(columns, key=_position)
    if (_position(last_column) + 1) * last_line > most:
        cause = f"the nearly empty sheet {title} reaches to cell {last_column.decode()}{last_line}"
        raise BbcastError(cause, "Delete the stray cell far out on it, or save the data as CSV", name)


def _uncalculated(xml: bytes, zero_is_stand_in: bool) -> Uncalculated:
    found = Uncalculated({}, {})
    if b"f>" not in xml:  # the end of any formula
        return found
    by_column = defaultdict(list)
    for cell in _FORMULA_CELL.finditer(xml):
        by_column[cell["letters"]].append(cell)
    for letters, cells in by_column.items():
        if not (zero_is_stand_in and all(cell["value"] == b"0" for cell in cells)):
            # A formula can give empty text, but then its cell says that it is text.
            cells = [cell for cell in cells if not cell["value"] and b't="str"' not in cell["attributes"]]
        for cell in cells:
            lines = found.totals if _sums_own_column(cell) else found.data
            lines.setdefault(_position(letters), []).append(int(cell["line"]))
    return found


def _sums_own_column(cell: re.Match[bytes]) -> bool:
    """As =SUM(B2:B61) does in column B, or =SUBTOTAL(109,[own_dem]) under a table."""
    own_cell = rb"\$?" + cell["letters"] + rb"\$?\d+"
    total = rb"(SUM\(|AVERAGE\(|SUBTOTAL\(\d+,)(%b:%b|\w*\[[^][@]*\])\)" % (own_cell, own_cell)
    return re.fullmatch(total, cell["formula"] or b"") is not None


def _position(letters: bytes) -> int:
    """0 for column A, and 26 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
