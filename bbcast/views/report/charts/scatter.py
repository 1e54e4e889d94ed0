"""A labelled dot for each region, and a straight line to hold them against."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from bbcast.arrays import Floats
from bbcast.views.report.charts.canvas import WIDTH, canvas, scale, shortened, width_of
from bbcast.views.report.palette import GREY, INK, MUTED

_HEIGHT = 290
_MAX_LABELS = 60


def scatter(rows: pl.DataFrame, x: str, y: str, x_axis: str, line: tuple[float, float], colour: str) -> Figure:
    """A dot's area grows with `n`. `line` is an intercept and a slope."""
    figure, axes = canvas(_HEIGHT, right=14, bottom=44)
    rows = rows.sort("n", descending=True, maintain_order=True)
    points, n = rows.select(x, y).to_numpy(), rows["n"].to_numpy()
    areas = (10 + 110 * n / n.max()) * min(1, (_MAX_LABELS / len(n)) ** 0.5)
    axes.scatter(points[:, 0], points[:, 1], areas, colour, alpha=0.55, linewidths=0)
    ends = np.array([points[:, 0].min(), points[:, 0].max()])
    axes.plot(ends, line[0] + line[1] * ends, color=INK, linewidth=1.3)
    axes.axhline(0, color=GREY, linewidth=1)
    axes.margins(0.08)
    axes.set_xlabel(shortened(x_axis, WIDTH - 40))
    scale(axes.xaxis, signed=True)
    scale(axes.yaxis, signed=True)

    axes.autoscale_view()
    _label(axes, rows["state"][:_MAX_LABELS].to_list(), points, np.sqrt(areas) / 2)
    return figure


def _label(axes: Axes, names: list[str], points: Floats, radii: Floats) -> None:
    """Beside each dot, where there is room."""
    centres = axes.transData.transform(points)
    taken = [Bbox([centre - radius / 2, centre + radius / 2]) for centre, radius in zip(centres, radii, strict=True)]
    for name, point, centre, radius in zip(names, points, centres, radii, strict=False):
        label = shortened(name, 70)
        half = np.array([width_of([label]) / 2, 5.5])
        across, up = half + radius + 1
        for offset in ((0, up), (0, -up), (across, 0), (-across, 0)):
            box = Bbox([centre + offset - half, centre + offset + half])
            if axes.bbox.x0 < box.x0 and box.x1 < WIDTH and not box.count_overlaps(taken):
                axes.annotate(label, point, offset, textcoords="offset points", ha="center", va="center", color=MUTED)
                taken.append(box)
                break
