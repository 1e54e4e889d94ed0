"""Series over the waves."""

import math
from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from bbcast.views.report.charts.canvas import WIDTH, Series, canvas, look, scale, series, shortened, width_of
from bbcast.views.report.charts.rows import dots
from bbcast.views.report.palette import MUTED, RESULT, Style

_MAX_MARKERS = 12


def over_waves(
    rows: pl.DataFrame,
    styles: dict[str, Style],
    by: str,
    columns: Sequence[str],
    signed: bool = False,
    result: float | None = None,
    from_zero: bool = True,
) -> Figure:
    """A line for each value of `by` that has a style. `columns` names its value, and perhaps its low and high."""
    waves = rows.select("wave").unique(maintain_order=True)
    lines = []
    for name, style in styles.items():
        in_each_wave = waves.join(rows.filter(pl.col(by) == name), "wave", "left", maintain_order="left")
        lines.append(series(style, in_each_wave, *columns))
    if waves.height == 1:
        return _one_wave(lines, signed, result)
    figure, axes = canvas(230)
    places = np.arange(waves.height)
    for line in lines:
        axes.fill_between(places, line.low, line.high, color=line.style.colour, alpha=0.15, linewidth=0)
        known = np.flatnonzero(~np.isnan(line.values))
        step = max(math.ceil(len(known) / _MAX_MARKERS), 1)
        marked = known[::-step].tolist()
        axes.plot(
            places,
            line.values,
            linewidth=1.7 if waves.height < 30 else 1,
            markevery=marked,
            clip_on=False,
            **look(line.style),
        )
    if from_zero:
        axes.axhline(0, color=MUTED, linewidth=1)
    if result is not None:
        axes.axhline(result, linewidth=1.6, **look(RESULT))
    scale(axes.yaxis, signed)

    labels = [shortened(wave, 100) for wave in waves["wave"]]
    room, needed = WIDTH - 44, width_of(labels) + 8
    before, after = min(needed / 2, 22), needed / 2  # the first label may reach under the axis' numbers
    per_wave = (room - before - after) / (waves.height - 1)
    shown = places[:: -math.ceil(needed / per_wave)][::-1]  # counted back from the last, which matters most
    axes.set_xticks(shown, [labels[place] for place in shown])
    axes.set_xlim(-before / per_wave, places[-1] + after / per_wave)
    return figure


def _one_wave(lines: Sequence[Series], signed: bool, result: float | None) -> Figure:
    styles, values, lows, highs = zip(*lines, strict=True)
    points = Series(styles[0], np.concatenate(values), np.concatenate(lows), np.concatenate(highs))
    return dots([style.label for style in styles], points, styles, signed, result)
