"""Compressed files and zip archives, to the one data file that they hold."""

import importlib
import io
import re
import zipfile
from pathlib import PurePosixPath

from bbcast.errors import BbcastError, listed
from bbcast.io.damage import damage_refused
from bbcast.io.sources import DATA_SUFFIXES, MAX_BYTES, OTHER_SUFFIXES, data_suffix, too_large

ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
_COMPRESSORS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh\d1AY&SY", "lzma": rb"\xfd7zXZ\x00"}  # by Python's module
_SAFE_TO_HOLD = 1 << 27


def unpacked(name: str, data: bytes) -> bytes:
    """The data file in a zip, gzip, bzip2 or xz file. Anything else, workbooks included, comes back as it is."""
    with damage_refused(name):
        if ZIP.match(data):
            data = _unzipped(name, data)
        for module, signature in _COMPRESSORS.items():
            if re.match(signature, data):
                return _decompressed(name, data, module)
    return data


def is_document(archive: zipfile.ZipFile) -> bool:
    """Whether the zip is an office program's own file."""
    return not {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}.isdisjoint(archive.namelist())


def _decompressed(name: str, packed: bytes, module: str) -> bytes:
    file: io.BufferedIOBase = importlib.import_module(module).open(io.BytesIO(packed))
    with file:
        data = file.read(_SAFE_TO_HOLD)
        if len(data) < _SAFE_TO_HOLD:
            return data
        size = file.seek(MAX_BYTES + 1)  # measures it without holding it
        if size > MAX_BYTES:
            raise too_large(name)
        file.seek(0)
        return file.read(size)


def _unzipped(name: str, data: bytes) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if is_document(archive):
        return data
    member = _data_member(name, archive)
    if member.file_size > MAX_BYTES:
        raise too_large(name)
    if member.flag_bits & 1:
        raise BbcastError("the zip needs a password", "Unpack it first", name)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except NotImplementedError:
        raise BbcastError("the zip is packed by a method that bbcast doesn't read", "Unpack it first", name) from None


def _data_member(name: str, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """The zip's one data file. Beside a usual one, a .txt file is taken for notes."""
    files = [each for each in archive.filelist if not each.is_dir()]
    files = [each for each in files if not PurePosixPath(each.filename).name.lower().startswith((".", "~$", "readme"))]
    usual = [each for each in files if data_suffix(each.filename) in (*DATA_SUFFIXES, *OTHER_SUFFIXES)]
    found = [each for each in usual if data_suffix(each.filename) != ".txt"] or usual or files
    if not found:
        raise BbcastError("the zip holds no data file", "Export it again", name)
    if len(found) > 1:
        cause = f"the zip holds several files ({listed(each.filename for each in found)})"
        raise BbcastError(cause, "Unpack it, and name those that you want", name)
    return found[0]
