"""Opening a workbook of Excel or LibreOffice: its visible sheets, and what calamine does not tell of them."""

import io
import re
import zipfile
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bbcast.errors import BbcastError
from bbcast.io import formulas
from bbcast.io.formulas import Uncalculated
from bbcast.io.packed import ZIP, is_document
from bbcast.io.sources import MAX_BYTES, too_large
from bbcast.io.xlsx import WORKBOOK_PART, Xlsx

_ODS_PART = "content.xml"
# How each format says that it counts days from 1904.
_XLSX_1904 = re.compile(rb'date1904="(1|true)"')
_ODS_1904 = re.compile(rb'null-date[^>]*"1904')
_XLS_1904 = b"\x22\x00\x02\x00\x01\x00\x0e\x00\x02\x00"  # the record Date1904, and the start of the next


class Worksheet(NamedTuple):
    cells: CalamineSheet
    uncalculated: Uncalculated
    counts_from_1904: bool


def open_sheets(name: str, data: bytes) -> tuple[dict[str, Worksheet], list[str]]:
    """The visible sheets by title, and the titles of the hidden ones."""
    archive = zipfile.ZipFile(io.BytesIO(data)) if ZIP.match(data) else None
    if archive and sum(part.file_size for part in archive.filelist) > MAX_BYTES:
        raise too_large(name)
    _refuse_other_document(name, data, archive)
    with _open(name, data, archive) as book:
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
        hidden = [each.name for each in worksheets if each.name not in visible]
        uncalculated, counts_from_1904 = _inspect(name, data, archive, visible)
        sheets = {}
        for title in visible:
            cells = book.get_sheet_by_name(title, load_merged_cells=False)
            sheets[title] = Worksheet(cells, uncalculated.get(title, Uncalculated()), counts_from_1904)
    return sheets, hidden


def _open(name: str, data: bytes, archive: zipfile.ZipFile | None) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise _needs_password(name) from None
    except CalamineError:
        if archive and "mimetype" in archive.namelist() and archive.testzip() is None:
            # calamine gives no reason when it gives up on an .ods file, as it does on a stray cell far out.
            raise BbcastError("this .ods file cannot be read", "Save it as .xlsx or CSV", name) from None
        raise


def _inspect(
    name: str, data: bytes, archive: zipfile.ZipFile | None, titles: list[str]
) -> tuple[dict[str, Uncalculated], bool]:
    """These sheets' uncalculated formulas, and whether days count from 1904. Refuses a sheet too large to hold."""
    if archive is None:
        return dict.fromkeys(titles, formulas.in_xls(data)), _XLS_1904 in data
    if WORKBOOK_PART in archive.namelist():
        xlsx, found = Xlsx(archive), {}
        for title in titles:
            xlsx.refuse_stray_cell(name, title)
            found[title] = formulas.in_xlsx(xlsx.rows(title), zero_is_stand_in=xlsx.asks_to_calculate)
        return found, bool(_XLSX_1904.search(archive.read(WORKBOOK_PART)))
    if _ODS_PART in archive.namelist():
        content = archive.read(_ODS_PART)
        return formulas.in_ods(content), bool(_ODS_1904.search(content))
    return {}, False  # an .xlsb file


def _refuse_other_document(name: str, data: bytes, archive: zipfile.ZipFile | None) -> None:
    """Texts, slides and locked workbooks come in the same containers as workbooks."""
    if archive is None:
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise _needs_password(name)
        is_other = any(part.encode("utf-16-le") in data for part in ("WordDocument", "PowerPoint Document"))
        is_other = is_other and "Workbook".encode("utf-16-le") not in data
    elif not is_document(archive):
        raise BbcastError("the file is a zip within another archive", "Unpack it first", name)
    elif "mimetype" in archive.namelist():
        is_other = b"spreadsheet" not in archive.read("mimetype")
    else:
        is_other = not any(part.lower().startswith("xl") for part in archive.namelist())
    if is_other:
        raise BbcastError("the file is an office document, but no workbook", "Save the table as CSV or Excel", name)


def _needs_password(name: str) -> BbcastError:
    return BbcastError("the workbook needs a password", "Save it without one", name)
