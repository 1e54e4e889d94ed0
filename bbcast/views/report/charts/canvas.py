"""The size and look of every chart. Each is drawn for a phone; a wide page sets two side by side."""

import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bbcast.arrays import Floats
from bbcast.errors import printable
from bbcast.views.report.palette import INK, MUTED, RULE, Style

WIDTH = 370  # in points, as all sizes here
_LETTER = 6.8

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "bbcast",  # or ids are random
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 12,
    "axes.titley": 1.0,  # or each chart is measured for a title that it does not have
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "axes.labelcolor": MUTED,
    "grid.color": RULE,
    "lines.markersize": 5,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.major.pad": 6 for axis in "xy"},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
}


class Series(NamedTuple):
    """NaN where there is no value, or no interval."""

    style: Style
    values: Floats
    low: Floats
    high: Floats


def series(style: Style, rows: pl.DataFrame, value: str, low: str = "", high: str = "") -> Series:
    return Series(style, _numbers(rows, value), _numbers(rows, low), _numbers(rows, high))


def series_with_errors(style: Style, rows: pl.DataFrame, value: str, error: str) -> Series:
    """One standard error each way, if there is such a column."""
    values = _numbers(rows, value)
    errors = _numbers(rows, error if error in rows.columns else "")
    return Series(style, values, values - errors, values + errors)


def _numbers(rows: pl.DataFrame, column: str) -> Floats:
    """All NaN if no column is named."""
    return rows[column].cast(pl.Float64).to_numpy() if column else np.full(rows.height, np.nan)


@contextmanager
def house_style() -> Iterator[None]:
    """Whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")  # the browser sets the text
        yield


def canvas(
    height: float, left: float = 36, right: float = 8, top: float = 8, bottom: float = 24
) -> tuple[Figure, Axes]:
    """With fixed margins, since a layout engine would take longer than the drawing."""
    figure = Figure((WIDTH / 72, height / 72), dpi=72)
    box = (left / WIDTH, bottom / height, 1 - (left + right) / WIDTH, 1 - (top + bottom) / height)
    return figure, figure.add_axes(box)


def scale(axis: Axis, signed: bool = False, whole: bool = False) -> None:
    """A few round numbers, with grid lines."""
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(lambda value, _: _tick_label(value, signed))
    axis.grid(True)


def _tick_label(value: float, signed: bool) -> str:
    value = round(value, 6)
    return f"{value:+,g}" if signed and value else f"{value:z,g}"


def look(style: Style) -> dict[str, Any]:
    dashes = (0, (3, 2)) if style.marker else ":"
    return {
        "color": style.colour,
        "marker": style.marker,
        "linestyle": dashes if style.dashed else "-",
        "markerfacecolor": "white" if style.dashed else style.colour,
    }


def width_of(labels: Sequence[str]) -> float:
    """A guess, as the reader's font is unknown."""
    return _LETTER * max(sum(map(_letters, label)) for label in labels)


def shortened(label: str, most: float) -> str:
    """Without its middle, since labels that begin alike often end differently."""
    label = short = printable(label)
    keep = min(len(label) // 2, int(most / _LETTER))
    while width_of([short]) > most:
        short = f"{label[:keep]}…{label[len(label) - keep :]}"
        keep -= 1
    return short


def _letters(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 2
    return 1.25 if character.isupper() else 1
