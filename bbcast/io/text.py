"""When two names, labels or codes are the same."""

import re
import unicodedata
from functools import lru_cache

BLANKS = {
    "",
    ".",
    "na",
    "n/a",
    "nan",
    "null",
    "#n/a",
    "#null!",
    *(f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"),
}
NUMBER = r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?"
FORMULA_STARTS = "=+-@\t\r"

WHOLE_NUMBER = r"([+-]?[0-9]{1,300})(?:\.0*)?"

_WHOLE = re.compile(WHOLE_NUMBER)
_PLAIN = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "−": "-", "–": "-", "\ufeff": "", "\u200b": "", "\0": ""}
)


def tidy(cell: str) -> str:
    """A label as we print it: trimmed, without the `'` that guards a formula or the `.0` of a whole number."""
    text = cell.strip()
    if len(text) > 1 and text[0] == "'" and text[1] in FORMULA_STARTS:
        return text[1:]
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdigit() else text


def fold(text: str) -> str:
    """The text in lower case, with plain spaces, quotes and dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


@lru_cache(maxsize=1 << 16)
def key(label: str) -> str:
    """What labels are matched by, so that `Ohio` is `OHIO` and `06` is `6.0`."""
    text = fold(tidy(label))
    whole = _WHOLE.fullmatch(text)
    return str(int(whole[1])) if whole else text


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """What column names are matched by, so that `Own Dem` is `own_dem`."""
    return re.sub(r"[ \-._]+", "_", key(name)).strip("_")


def is_blank(cell: str) -> bool:
    return key(cell) in BLANKS


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, key(cell)) is not None


def natural(label: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that puts wave2 before wave10."""
    parts = re.split(r"([0-9]+)", key(label))
    return [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else part for i, part in enumerate(parts)], label
