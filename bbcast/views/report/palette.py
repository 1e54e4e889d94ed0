"""Colours from Okabe and Ito's and Paul Tol's sets for colour-blind readers. Lines differ by marker too."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle

from matplotlib.colors import to_hex, to_rgb

from bbcast.methods import METHODS

INK, MUTED, GREY, RULE, BLANK = "#1a1a1a", "#595959", "#8c8c8c", "#e3e3e3", "#f1f1f1"
BLUE, RED, ORANGE, GREEN, SKY, WINE = "#1769aa", "#c8431f", "#e69f00", "#009e73", "#56b4e9", "#882255"
DISTINCT = (BLUE, ORANGE, GREEN, WINE, SKY, RED, "#332288", "#cc79a7")

_FIXED = {"dem": BLUE, "rep": RED, "other": GREY}
_GLYPHS = {"o": "●○", "s": "■□", "^": "▲△", "v": "▼▽", "D": "◆◇", "<": "◀◁", ">": "▶▷", "*": "★☆"}
MARKERS = tuple(_GLYPHS)


@dataclass(frozen=True)
class Style:
    """A series' name and look. One with no marker is a bare line."""

    label: str
    colour: str
    marker: str = "s"
    dashed: bool = False  # and its markers hollow

    @property
    def glyph(self) -> str:
        return _GLYPHS.get(self.marker, ("━", "···"))[self.dashed]


_METHOD_LOOKS = {
    "own": (ORANGE, "o", False),
    "social": (GREEN, "s", False),
    "winner": (SKY, "^", False),
    "bootstrap": (WINE, "D", False),
    "fixed": (WINE, "v", False),
    "frozen": (WINE, "D", True),
    "anchored": (INK, "o", False),
    "polls": (MUTED, "v", True),
    "baseline": (GREY, "s", True),
}


def _method_styles() -> dict[str, Style]:
    """A style for each method. One without a look of its own takes a spare colour and marker."""
    spare = cycle([("#332288", "<", False), ("#cc79a7", ">", False), (BLUE, "*", False)])
    return {name: Style(method.label, *(_METHOD_LOOKS.get(name) or next(spare))) for name, method in METHODS.items()}


METHOD_STYLES = _method_styles()
RESULT = Style("Result", INK, "", dashed=True)


def option_colours(names: Iterable[str]) -> dict[str, str]:
    """The first names get the colours that are easiest to tell apart."""
    names = list(dict.fromkeys(names))
    fixed = {name: _FIXED[name] for name in names if name in _FIXED}
    free = cycle(colour for colour in DISTINCT if colour not in fixed.values())
    return {name: fixed.get(name) or next(free) for name in names}


def tint(colour: str, strength: float) -> str:
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return to_hex((red, green, blue))


def text_on(colour: str) -> str:
    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return INK if 0.21 * red + 0.72 * green + 0.07 * blue > 0.2 else "#ffffff"
