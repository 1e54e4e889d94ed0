"""A tracker's margin, smoothed over that wave and the earlier ones."""

from typing import Any

import numpy as np

from bbcast.arrays import Floats, Ints, ratio
from bbcast.outcomes.change import Move
from bbcast.outcomes.smoothing import Smoother
from bbcast.outcomes.summary import Summary


def smoothed(earlier: Smoother | None, margin: Floats, move: Move | None, drift: float) -> Smoother:
    """The smoother after one more wave. Margins are in points, and `drift` is their usual variance since the last."""
    if earlier is None or move is None:
        return Smoother.starting_at(margin)
    return earlier.updated(margin, move.noise, move.earlier_noise, drift)


def trend_columns(smoother: Smoother, margin: Floats, move: Move | None, drawn: Summary, shown: Ints) -> dict[str, Any]:
    """The smoothed margin, and the wave's own interval moved to it and narrowed.

    Only noise that is new in each wave averages out. The shared error stays, and so does a panel's own tilt.
    """
    assert drawn.margins is not None
    level, variance = smoother.estimate()
    narrowing = np.ones(len(margin))
    if move is not None:
        whole = 100**2 * drawn.margin_variance
        lasting = np.maximum(whole - move.noise, 0)
        narrowing = np.nan_to_num(np.sqrt(ratio(lasting + variance, whole)), nan=1)
    columns = {"margin": margin[shown], "smoothed": level[shown]}
    for name, end in zip(("low", "high"), drawn.margins.interval(), strict=True):
        columns[name] = np.clip(level + narrowing * (100 * end - margin), -100, 100)[shown]
    return columns
