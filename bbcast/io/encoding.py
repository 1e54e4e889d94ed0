"""Bytes to UTF-8 with plain line ends."""

import math

import numpy as np

from bbcast.errors import BbcastError
from bbcast.io.sources import Bytes


def to_utf8(name: str, data: Bytes) -> Bytes:
    text = data if np.frombuffer(data, np.uint8).max(initial=0) < 128 else _recoded(name, data[:])  # ASCII is UTF-8
    return text[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n") if text.find(b"\r") >= 0 else text


def _recoded(name: str, data: bytes) -> bytes:
    import charset_normalizer

    # Left to judge, the library takes some UTF-8 (a minus sign will do) for Windows text, and finds some of that too
    # odd to be text. So ask only which encodings decode it.
    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    if not matches:
        raise BbcastError("the file is not text in an encoding that bbcast reads", "Save it as CSV in UTF-8", name)
    return data if any("utf_8" in match.could_be_from_charset for match in matches) else str(matches.best()).encode()
