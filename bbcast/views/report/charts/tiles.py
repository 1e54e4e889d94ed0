"""The United States as a grid of equal squares."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bbcast.views.report.charts.canvas import WIDTH, canvas
from bbcast.views.report.palette import BLANK, MUTED, text_on

_GRID = """
AK .. .. .. .. .. .. .. .. .. ME
.. .. .. .. .. WI .. .. .. VT NH
WA ID MT ND MN IL MI .. NY MA ..
OR NV WY SD IA IN OH PA NJ CT RI
CA UT CO NE MO KY WV VA MD DE ..
.. AZ NM KS AR TN NC SC DC .. ..
.. .. .. OK LA MS AL GA .. .. ..
HI .. .. TX .. .. .. .. FL .. ..
"""
_PLACES = {
    state: (column, row)
    for row, line in enumerate(_GRID.strip().splitlines())
    for column, state in enumerate(line.split())
    if state != ".."
}


def tile_map(tiles: Mapping[str, tuple[str, str]]) -> Figure:
    """From each state's colour and number. Other states are blank."""
    figure, axes = canvas(WIDTH * 8 / 11, 0, 0, 0, 0)
    axes.set(xlim=(0, 11), ylim=(8, 0))
    axes.set_axis_off()
    for state, (x, y) in _PLACES.items():
        colour, number = tiles.get(state, (BLANK, ""))
        axes.add_artist(Rectangle((x + 0.03, y + 0.03), 0.94, 0.94, facecolor=colour, clip_on=False))
        ink = text_on(colour) if state in tiles else MUTED
        axes.text(x + 0.5, y + (0.44 if number else 0.62), state, color=ink, ha="center")
        axes.text(x + 0.5, y + 0.82, number, color=ink, ha="center")
    return figure
