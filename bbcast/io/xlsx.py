"""The XML of an .xlsx or .xlsm workbook, for what calamine would not tell or not survive."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from bbcast.errors import BbcastError

WORKBOOK_PART = "xl/workbook.xml"
# A cell's opening tag. Some programs give every tag a prefix, as in <x:c>.
CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="(?P<letters>[A-Z]+)(?P<line>\d+)")(?P<attributes>[^>]*)(?<!/)>\s*'
_FILLED_CELL = re.compile(CELL + rb"<(?!/)")
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
_FEW_CELLS = 10**7
_BYTES_AT_ONCE = 1 << 20


class Xlsx:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._workbook = ElementTree.fromstring(archive.read(WORKBOOK_PART))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        self._targets = {link.get("Id"): link.get("Target", "") for link in links}

    @property
    def asks_to_calculate(self) -> bool:
        """A library that cannot calculate asks the next program to, and meanwhile stores 0."""
        return any(each.get("fullCalcOnLoad") in ("1", "true") for each in self._workbook.iterfind("{*}calcPr"))

    def rows(self, title: str) -> Iterator[bytes]:
        """A sheet's XML in pieces of whole rows, since all of it can take a gigabyte."""
        with self._archive.open(self._part(title)) as file:
            held: list[bytes] = []
            while piece := file.read(_BYTES_AT_ONCE):
                whole, row_end, rest = piece.rpartition(b"row>")
                if row_end:
                    yield b"".join([*held, whole, row_end])
                    held = []
                held.append(rest)
            yield b"".join(held)

    def refuse_stray_cell(self, name: str, title: str) -> None:
        """calamine makes room for every cell up to the last filled row and column."""
        most = max(_FEW_CELLS, self._part(title).file_size)
        stated = _DIMENSION.search(next(self.rows(title)))
        if stated and (column_position(stated[1].decode()) + 1) * int(stated[2]) <= most:
            return
        # The stated size also counts cells that have only a colour or a border.
        columns, last_line = {b"A"}, 0
        for xml in self.rows(title):
            for cell in _FILLED_CELL.finditer(xml):
                columns.add(cell["letters"])
                last_line = max(last_line, int(cell["line"]))
        last_column = max(map(bytes.decode, columns), key=column_position)
        if (column_position(last_column) + 1) * last_line > most:
            cause = f"the nearly empty sheet {title} reaches to cell {last_column}{last_line}"
            raise BbcastError(cause, "Delete the stray cell far out on it, or save the data as CSV", name)

    def _part(self, title: str) -> zipfile.ZipInfo:
        sheet = next(each for each in self._workbook.iterfind("{*}sheets/{*}sheet") if each.get("name") == title)
        link = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
        target = self._targets[link].lower().removeprefix("/").removeprefix("xl/")
        parts = {part.filename.lower().replace("\\", "/"): part for part in self._archive.filelist}
        return parts[f"xl/{target}"]


def column_position(letters: str) -> int:
    """0 for column A, and 26 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
