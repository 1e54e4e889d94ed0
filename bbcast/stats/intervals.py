"""Central intervals from draws."""

import math

import numpy as np

from bbcast.arrays import Floats

_FEW_CELLS = 1 << 19  # so many draws are simply all kept


def interval(draws: Floats, level: float, whole: bool = False) -> tuple[Floats, Floats]:
    """The low and high ends, over the first axis. With `whole` they are draws themselves, so that votes stay whole."""
    place = _tail(len(draws), level)
    return _ends(np.sort(draws, axis=0), round(place) if whole else place)


class Tails:
    """The same interval, from up to `draws` draws that come in batches. Only the lowest and highest are kept."""

    def __init__(self, shape: tuple[int, ...], draws: int, level: float) -> None:
        self._level = level
        self._each_side = int(_tail(draws, level)) + 2
        room = min(draws, max(5 * self._each_side // 2, _FEW_CELLS // math.prod(shape)))
        self._kept = np.empty((*shape, room))
        self._filled = self._seen = 0

    def add(self, batch: Floats) -> None:
        """More draws, along the last axis."""
        self._seen += batch.shape[-1]
        room = self._kept.shape[-1]
        while batch.shape[-1]:
            if self._filled == room:
                self._drop_the_middle()
            count = min(batch.shape[-1], room - self._filled)
            self._kept[..., self._filled : self._filled + count] = batch[..., :count]
            self._filled += count
            batch = batch[..., count:]

    def interval(self) -> tuple[Floats, Floats]:
        kept = self._kept[..., : self._filled]
        kept.sort()
        return _ends(np.moveaxis(kept, -1, 0), _tail(self._seen, self._level))

    def _drop_the_middle(self) -> None:
        side = self._each_side
        self._kept.sort()
        self._kept[..., side : 2 * side] = self._kept[..., -side:]
        self._filled = 2 * side


def _tail(draws: int, level: float) -> float:
    """How many draws from either end the interval stops."""
    return (draws - 1) * (1 - level / 100) / 2


def _ends(ordered: Floats, place: float) -> tuple[Floats, Floats]:
    return _at(ordered, place), _at(ordered[::-1], place)


def _at(ordered: Floats, place: float) -> Floats:
    """The value at a place that may lie between two draws."""
    index = int(place)
    below, above = ordered[index], ordered[min(index + 1, len(ordered) - 1)]
    return np.asarray(below + (place - index) * (above - below))
