"""Central intervals from draws."""

import numpy as np

from bbcast.arrays import Floats


def interval(draws: Floats, level: float, whole: bool = False) -> tuple[Floats, Floats]:
    """The low and high ends, over the first axis. With `whole` they are draws themselves, so that votes stay whole."""
    tail = (1 - level / 100) / 2
    low, high = np.quantile(draws, [tail, 1 - tail], axis=0, method="nearest" if whole else "linear")
    return low, high
