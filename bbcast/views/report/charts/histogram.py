"""How often each value came up, coloured by the side of a threshold that it fell on."""

import math

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from bbcast.arrays import Floats
from bbcast.views.report.charts.canvas import canvas, scale
from bbcast.views.report.palette import INK

_BARS = 36


def bins(values: Floats, threshold: float) -> pl.DataFrame:
    """The `percent` of values from each `start` to just under its `end`. One starts at the threshold."""
    step = max(1, math.ceil(np.ptp([*values, threshold]) / _BARS))
    starts, counts = np.unique(threshold + (values - threshold) // step * step, return_counts=True)
    return pl.DataFrame({"start": starts, "end": starts + step, "percent": 100 * counts / len(values)})


def histogram(
    binned: pl.DataFrame, threshold: float, label: str, colours: tuple[str, str], signed: bool = False
) -> Figure:
    """The first colour is for the bins from the threshold up."""
    starts, ends, percent = binned.to_numpy().T
    low, high, step = min(starts[0], threshold), max(ends[-1], threshold), ends[0] - starts[0]
    figure, axes = canvas(230, right=14, top=22)
    above, below = colours
    fills = [below if start < threshold else above for start in starts]
    axes.bar(starts + step / 2, percent, 0.88 * step, color=fills)
    axes.axvline(threshold, color=INK, linewidth=1.2)
    axes.set_xlim(low - step, high + step)
    side = "left" if threshold < (low + high) / 2 else "right"
    axes.text(threshold, 1.03, label, transform=axes.get_xaxis_transform(), ha=side)
    scale(axes.xaxis, signed, whole=True)
    scale(axes.yaxis)
    axes.xaxis.grid(False)
    return figure
