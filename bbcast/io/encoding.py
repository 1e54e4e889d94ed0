"""Bytes to UTF-8 with plain line ends, and the refusal of labels that came out garbled."""

from typing import NamedTuple

import polars as pl

from bbcast.errors import BbcastError, place, quoted

_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "mac-roman", "cp932"),
]
# On a few words such as Sjælland, chardet often gives another encoding a slight lead over Windows-1252.
_CLEAR_LEAD = 2.5
_GARBLED = r"""(?x)
    \p{L} \p{Ll} [\p{Lu}--A-Z]                    # an accented capital after small letters: QuŽbec
    | \b \p{Lu} [\p{Lu}--A-Z] \p{Ll}              # or as a word's second letter: KŠrnten
    | \p{L} [‚„†‡‰‹›¡¢£¥§©«±¶¹»¼½¾³√] \p{L}       # a sign within a word: M‡laga
    | [ÂÃ] [^\p{ascii}] | â€                      # UTF-8 taken for Windows-1252: ZÃ¼rich
    | [ƒˆ˜¤¨¬¯¸]                                  # what no label has a use for
"""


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


def refuse_garbled(labels: list[str], guessed_encoding: str, where: str) -> None:
    """Refuses labels which show that the encoding was guessed wrong, or that the file mixes two."""
    written = pl.Series(labels, dtype=pl.String)
    garbled = written.filter(written.str.contains(_GARBLED))
    if len(garbled):
        cause = f"the file is not all UTF-8, and read as {guessed_encoding} it has the odd label {quoted(garbled[0])}"
        cure = (
            "Save it as UTF-8, or name a wave's encoding, as in --encoding mac-roman. "
            "If it is meant to be UTF-8, --encoding utf-8 finds the line to retype"
        )
        raise BbcastError(cause, cure, where)


def _detect(name: str, data: bytes) -> str:
    import chardet

    found = chardet.detect_all(data, ignore_threshold=True, include_encodings=_ENCODINGS, max_bytes=len(data))
    confidence = {each["encoding"]: each["confidence"] for each in found}
    encoding = found[0]["encoding"]
    if encoding is None:
        raise BbcastError("the file is not text in an encoding that bbcast knows", "Save it as CSV in UTF-8", name)
    if confidence[encoding] < _CLEAR_LEAD * confidence.get("Windows-1252", 0):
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
