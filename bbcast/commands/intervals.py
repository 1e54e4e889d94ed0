"""Central intervals from draws."""

import numpy as np

from bbcast.arrays import Floats


def interval(draws: Floats, level: float, whole: bool = False) -> tuple[Floats, Floats]:
    """Over the first axis. With `whole`, the ends are draws themselves, so that votes stay whole.

    This is `np.quantile`, whose first call would import numpy.ma and slow every small run.
    """
    ordered = np.sort(draws, axis=0)
    place = (len(draws) - 1) * (1 - level / 100) / 2
    index, beyond = (round(place), 0) if whole else (int(place), place % 1)

    def end(side: Floats) -> Floats:
        return np.asarray(side[index] + beyond * (side[min(index + 1, len(side) - 1)] - side[index]))

    return end(ordered), end(ordered[::-1])
