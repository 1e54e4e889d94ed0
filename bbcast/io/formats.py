"""Which reader a source needs. The format goes by the first bytes, since a pipe has no suffix and a suffix can lie."""

import re
from pathlib import Path

from bbcast import progress
from bbcast.errors import BbcastError
from bbcast.io.delimited import delimited_table
from bbcast.io.header import Wanted
from bbcast.io.packed import ZIP, unpacked
from bbcast.io.problems import Log
from bbcast.io.sources import Source, read_bytes
from bbcast.io.table import Table

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_STATA = rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01"  # before Stata 13: the release, the byte order and a 1
_TEXT_START = rb"(?i)(\xef\xbb\xbf)?\s*"

_SAVE = "Save the table as CSV, Excel, Parquet, Stata or SPSS .sav"
_UNPACK = "Unpack it first"
# What the file is, how it starts and the cure.
_UNREAD = (
    ("an SPSS portable file", rb"(?s).{40,200}SPSS PORT FILE", "Save it as .sav, which keeps long column names"),
    ("an encrypted SPSS file", rb"(?s).{8}ENCRYPTEDSAV", "Save it without a password"),
    ("a SAS file", rb"\x00{12}\xc2\xea\x81|HEADER RECORD\*{7}", _SAVE),
    ("an R data file", rb"RD[ABX]\d\n|[BX]\n\x00\x00\x00", _SAVE),
    ("an Arrow or Feather file", rb"ARROW1\x00|FEA1\x00", _SAVE),
    ("a Python pickle", rb"\x80[\x02-\x05]", _SAVE),
    ("an SQLite database", rb"SQLite format 3\x00", _SAVE),
    ("a PDF", rb"%PDF-", _SAVE),
    ("a picture", rb"\x89PNG|\xff\xd8\xff", _SAVE),
    ("a web page (HTML)", _TEXT_START + rb"(<(!doctype html|html|head|meta|body|table|div)\b|mime-version:)", _SAVE),
    ("XML", _TEXT_START + rb"<\?xml", _SAVE),
    ("JSON", _TEXT_START + rb'(\[\s*)?\{\s*"[^"]*"\s*:', _SAVE),
    ("a 7-Zip archive", rb"7z\xbc\xaf", _UNPACK),
    ("a RAR archive", rb"Rar!\x1a", _UNPACK),
    ("a Zstandard file", rb"\x28\xb5\x2f\xfd", _UNPACK),
    ("a tar archive", rb"(?s).{256}\x00ustar", _UNPACK),
)


def open_table(source: Source, wanted: Wanted, log: Log, encoding: str | None = None) -> Table:
    """The source's table, with its header found and its cells still to be read."""
    name = source.name
    progress.now(f"Reading {name}")
    if source.content is not None and not isinstance(source.content, Path):
        from bbcast.io.frames import frame_table

        return frame_table(name, source.content)
    data = unpacked(name, read_bytes(name, source.content))
    if ZIP.match(data) or data.startswith(_OLD_OFFICE):
        from bbcast.io.excel import excel_table

        return excel_table(name, data, wanted, log)
    if data.startswith(b"PAR1"):
        from bbcast.io.parquet import parquet_table

        return parquet_table(name, data)
    is_spss = data.startswith((b"$FL2", b"$FL3"))
    if is_spss or re.match(_STATA, data):
        from bbcast.io.labelled import labelled_table

        return labelled_table(name, data, "sav" if is_spss else "dta", log, encoding)
    for what, start, cure in _UNREAD:
        if re.match(start, data[:1024]):
            raise BbcastError(f"the file is {what}, which bbcast doesn't read", cure, name)
    return delimited_table(name, data, wanted, log, encoding)
