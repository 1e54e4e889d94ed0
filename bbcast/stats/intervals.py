"""Central intervals from draws."""

import numpy as np

from bbcast.arrays import Floats


def interval(draws: Floats, level: float, whole: bool = False) -> tuple[Floats, Floats]:
    """The low and high ends, over the first axis. With `whole` they are draws themselves, so that votes stay whole.

    This equals `np.quantile`, whose first call imports numpy.ma and adds 3% to a small run.
    """
    ordered = np.sort(draws, axis=0)
    tail = (len(draws) - 1) * (1 - level / 100) / 2
    place = round(tail) if whole else tail
    return _at(ordered, place), _at(ordered[::-1], place)


def _at(ordered: Floats, place: float) -> Floats:
    """The value at a place that may lie between two draws."""
    index = int(place)
    below, above = ordered[index], ordered[min(index + 1, len(ordered) - 1)]
    return np.asarray(below + (place - index) * (above - below))
