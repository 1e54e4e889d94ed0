"""Colours from Okabe and Ito's and Paul Tol's sets for colour-blind readers. Lines differ by marker too."""

import math
from collections.abc import Iterable, Iterator, Sequence
from colorsys import hsv_to_rgb
from dataclasses import dataclass
from itertools import chain, count, cycle

from matplotlib.colors import to_hex, to_rgb

from bbcast.methods import METHODS
from bbcast.survey.poll import Poll

INK, MUTED, GREY, LIGHT_GREY, RULE, BLANK = "#1a1a1a", "#595959", "#8c8c8c", "#bdbdbd", "#e3e3e3", "#f1f1f1"
BLUE, RED, ORANGE, GREEN, SKY, WINE = "#1769aa", "#c8431f", "#e69f00", "#009e73", "#56b4e9", "#882255"
DISTINCT = (BLUE, ORANGE, GREEN, WINE, SKY, RED, "#332288", "#cc79a7")

_MORE = ("#999933", "#44aa99", "#aa4499", "#663300", "#117733", "#ddcc77")
_NEAR = 0.25  # a distance between colours whose channels run from 0 to 1
_FIXED = {"dem": BLUE, "rep": RED, "other": GREY}
_GLYPHS = {"o": "●", "s": "■", "^": "▲", "v": "▼", "D": "◆", "<": "◀", ">": "▶", "*": "★"}
_HOLLOW_GLYPHS = {"o": "○", "s": "□", "^": "△", "v": "▽", "D": "◇", "<": "◁", ">": "▷", "*": "☆"}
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
        return _HOLLOW_GLYPHS.get(self.marker, "···") if self.dashed else _GLYPHS.get(self.marker, "━")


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


def with_result(styles: Iterable[Style], result: float | None) -> list[Style]:
    """A chart's key, with the line of the result if the chart has one."""
    return [*styles] if result is None else [*styles, RESULT]


def option_colours(options: Sequence[str], sides: Sequence[str], poll: Poll) -> dict[str, str]:
    """A colour for each option and each side of the margin: the codebook's, or else one that nothing else has."""
    names = list(dict.fromkeys([*sides, *options]))  # the first get those that are easiest to tell apart
    colours = {name: _visible(given) for name in names if (given := poll.colour(name))}
    for side in sides:
        # A bloc may look like its first party, but never like a party outside it.
        members = side.split("+")
        outsiders = [colour for name, colour in colours.items() if name not in members]
        if side not in colours and members[0] in colours and not _is_near(colours[members[0]], outsiders):
            colours[side] = colours[members[0]]
    given_colours = list(colours.values())
    for name in names:
        if name in _FIXED and name not in colours and not _is_near(_FIXED[name], given_colours):
            colours[name] = _FIXED[name]

    taken = list(colours.values())
    free = chain((colour for colour in (*DISTINCT, *_MORE) if not _is_near(colour, taken)), _hues())
    return {name: colours.get(name) or next(free) for name in names}


def _hues() -> Iterator[str]:
    """Colours without end. Steps of the golden ratio round the wheel never come back to the same hue."""
    for step in count():
        red, green, blue = hsv_to_rgb(step * 0.618034 % 1, 0.6, 0.7)
        yield to_hex((red, green, blue))


def _is_near(colour: str, others: Iterable[str]) -> bool:
    return any(math.dist(to_rgb(colour), to_rgb(other)) < _NEAR for other in others)


def _visible(colour: str) -> str:
    """The colour, darkened if it would be lost on white."""
    if _luminance(colour) < 0.85:
        return colour
    red, green, blue = (0.8 * channel for channel in to_rgb(colour))
    return to_hex((red, green, blue))


def tint(colour: str, strength: float) -> str:
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return to_hex((red, green, blue))


def text_on(colour: str) -> str:
    """Black or white, whichever has more contrast with the colour."""
    return "#000000" if _luminance(colour) > 0.18 else "#ffffff"


def _luminance(colour: str) -> float:
    red, green, blue = (float(channel**2.2) for channel in to_rgb(colour))
    return 0.21 * red + 0.72 * green + 0.07 * blue
