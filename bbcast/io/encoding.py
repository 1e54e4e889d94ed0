"""Bytes to UTF-8 with plain line ends."""

from typing import NamedTuple

from bbcast.errors import BbcastError, place

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252"]
# On a few words such as Sjælland, chardet often gives another Windows encoding a slight lead over Windows-1252.
_CLEAR_LEAD = 2.5


class Text(NamedTuple):
    utf8: bytes
    encoding: str  # the one that it was saved in


def to_utf8(name: str, data: bytes, encoding: str | None = None) -> Text:
    """The text of a file. Without an `encoding`, chardet tells which it has."""
    first_line = data[:4096].partition(b"\n")[0]  # has zero bytes in UTF-16; below it, they may be padding
    if encoding is None and data.isascii() and b"\0" not in first_line:  # spares most runs the import
        encoding = "utf-8"
    else:
        encoding = encoding or _detect(name, data)
        data = _decode(name, data, encoding).encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Text(data, encoding)


def _detect(name: str, data: bytes) -> str:
    import chardet

    found = chardet.detect_all(data, ignore_threshold=True, include_encodings=_ENCODINGS, max_bytes=len(data))
    confidence = {each["encoding"]: each["confidence"] for each in found}
    encoding = found[0]["encoding"]
    if encoding is None:
        raise BbcastError("the file is not text in an encoding that bbcast knows", "Save it as CSV in UTF-8", name)
    if encoding.startswith("Windows") and confidence[encoding] < _CLEAR_LEAD * confidence.get("Windows-1252", 0):
        return "Windows-1252"
    return encoding


def _decode(name: str, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace").replace("\r\n", "\n")
        line = before.count("\n") + before.count("\r") + 1
        cure = "Retype the odd letter there, save the file as UTF-8, or give another --encoding"
        raise BbcastError(f"this line is not valid {encoding}", cure, place(name, line)) from None
