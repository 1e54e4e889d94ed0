"""The figures of `pivot`: how far judges stray from the optimal response, and what pivoting gains, by the truth."""

import io

import matplotlib.style
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bbcast.result import Result

_BLUE, _VERMILION = "#0072B2", "#D55E00"  # Okabe and Ito's, which the colour-blind can tell apart
_MANY_POINTS = 500
_STYLE = {"svg.hashsalt": "bbcast", "text.parse_math": False}  # a fixed salt fixes the ids


def crowd_plot(result: Result, suffix: str) -> bytes:
    """As .svg or .png. The deviations are drawn where the file gave optimal responses."""
    out = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):  # a matplotlibrc, which may ask for LaTeX, has no say
        crowd_figure(result).savefig(out, format=suffix.lower().removeprefix("."), dpi=150, metadata={"Date": None})
    return out.getvalue()


def crowd_figure(result: Result) -> Figure:
    has_deviation = "deviation" not in result.missing
    figure = Figure((10, 7.5 if has_deviation else 4), layout="constrained")
    panels = figure.subplots(2 if has_deviation else 1, 2, sharey="row", squeeze=False)
    if has_deviation:
        for axes, response, title in zip(panels[0], ("estimate", "guess"), ("Estimates", "Guesses"), strict=True):
            _scatter(axes, result["deviation"], f"{response}_gap", f"{title} against the optimal ones", _VERMILION)
        panels[0, 0].set_ylabel("Mean response minus optimal")
    for axes, method in zip(panels[-1], ("minimal", result.about["recommended"]), strict=True):
        rows = result["reduction"].filter(method=method)
        closer, scored = (rows["reduction"] > 0).sum(), rows["reduction"].count()
        _scatter(axes, rows, "reduction", f"{method}: closer than the mean on {closer:,} of {scored:,}", _BLUE)
    panels[-1, 0].set_ylabel("Reduction in absolute error")
    return figure


def _scatter(axes: Axes, table: pl.DataFrame, column: str, title: str, colour: str) -> None:
    points = table.drop_nulls(["truth", column])
    many = points.height > _MANY_POINTS
    axes.axhline(0, color="0.4", linewidth=0.8)
    axes.scatter(
        points["truth"].to_numpy(),
        points[column].to_numpy(),
        6 if many else 28,
        colour,
        alpha=0.4 if many else 0.85,
        linewidths=0,
        rasterized=many,
    )
    axes.set_title(title, loc="left", fontsize=11)
    axes.set_xlabel("Truth")
    axes.spines[["top", "right"]].set_visible(False)
