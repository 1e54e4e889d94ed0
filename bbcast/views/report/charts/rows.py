"""Charts with a labelled row for each thing compared, and its number at the right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bbcast.views import formats
from bbcast.views.report.charts.canvas import Series, canvas, look, scale, shortened, width_of
from bbcast.views.report.palette import INK, MUTED, RESULT, Style, tint

_LONGEST_LABEL = 170


def dots(
    labels: Sequence[str], points: Series, styles: Sequence[Style], signed: bool, result: float | None = None
) -> Figure:
    figure, axes = _rows(labels, max(24, min(34, 200 / len(labels))), signed)
    places = np.arange(len(labels))
    axes.hlines(places, points.low, points.high, [tint(style.colour, 0.35) for style in styles], linewidth=7)
    for place, value, style in zip(places, points.values, styles, strict=True):
        axes.plot(value, place, markersize=7.5, zorder=3, **look(replace(style, marker=style.marker or "_")))
    if result is not None:
        axes.axvline(result, linewidth=1.6, **look(RESULT))
    _numbers(axes, places.tolist(), points, signed)
    return figure


def bars(
    labels: Sequence[str],
    groups: Sequence[Series],
    colours: Sequence[str] = (),
    signed: bool = False,
    decimals: int = 1,
    line: float | None = None,
) -> Figure:
    """A bar in each row for each of the groups. `colours` go by row, in place of the group's. `line` is dotted."""
    height = 15 * len(groups) + 9
    figure, axes = _rows(labels, height, signed)
    for index, group in enumerate(groups):
        places = np.arange(len(labels)) + (index - (len(groups) - 1) / 2) * 15 / height
        axes.barh(places, np.nan_to_num(group.values), 13 / height, color=colours or group.style.colour)
        axes.hlines(places, group.low, group.high, INK, linewidth=1)
        _numbers(axes, places.tolist(), group, signed, decimals)
    if line is not None:
        axes.axvline(line, linewidth=1.6, **look(RESULT))
    return figure


def _rows(labels: Sequence[str], row_height: float, signed: bool) -> tuple[Figure, Axes]:
    labels = [shortened(label, _LONGEST_LABEL) for label in labels]
    figure, axes = canvas(row_height * len(labels) + 32, left=width_of(labels) + 10, right=44)
    axes.yaxis.set_visible(False)  # plain text is much quicker to draw than ticks
    for place, label in enumerate(labels):
        _beside(axes, label, place, edge=0, offset=-6)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    scale(axes.xaxis, signed)
    axes.axvline(0, color=MUTED, linewidth=1)
    return figure, axes


def _numbers(axes: Axes, places: Sequence[float], group: Series, signed: bool, decimals: int = 1) -> None:
    for place, value in zip(places, group.values, strict=True):
        if not np.isnan(value):
            text = formats.signed(value, decimals) if signed else formats.number(value, decimals)
            _beside(axes, text, place, edge=1, offset=42)


def _beside(axes: Axes, text: str, place: float, edge: int, offset: float) -> None:
    """Writes a row's text so that it ends so many points from the left (0) or the right (1) edge."""
    across = edge + offset / axes.bbox.width
    axes.text(across, place, text, transform=axes.get_yaxis_transform(), ha="right", va="center_baseline")
