"""The swing of the options besides the main two, which the history of margins says little about.

Polls overstate small third parties, so an ordinary one is shrunk toward its last result like any other option. But a
third party can also rise or collapse by 20 points in one election. Arrays are by option.
"""

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.stats.swing import Weighing

_SURPRISE = (3.0, 3.5)  # standard deviations, over which the poll takes over from the prior


class ThirdOptions:
    """`gap` is the poll's swing less the expected one, and `weighing` that of an ordinary poll."""

    def __init__(self, is_main: Bools, is_new: Bools, gap: Floats, weighing: Weighing, prior: float) -> None:
        self._is_main, self._gap = is_main, gap
        deviation = np.sqrt(prior + weighing.poll_variance) / 2  # of a share, which moves half as far as a margin
        self._contradicted = np.interp(np.abs(gap) / deviation, _SURPRISE, (0, 1)) * ~is_main
        self._freed = np.where(is_new & ~is_main, 1, self._contradicted)

    @property
    def margin_variance(self) -> float:
        """What a surge or a collapse adds to the prior: any part of it may fall on either main option."""
        return float(np.sum((self._contradicted * self._gap) ** 2) / 3)

    def extra_swing(self, untrusted: Floats) -> Floats:
        """What options that have no prior take of the `untrusted` part of the gap, by (option, draw, 1).

        The main two give it up equally, which keeps their margin.
        """
        extra = self._freed[:, None, None] * untrusted
        extra[self._is_main] = -extra.sum(0) / 2
        return np.asarray(extra)

    def errors(self, weighing: Weighing) -> Floats:
        """The standard deviation of each third option's share of the area; 0 for the main two.

        Unlike other errors it does not shrink with the share. It grows with the gap, as either source may be right.
        """
        trust = weighing.trust + self._freed * (1 - weighing.trust)
        variance = trust * weighing.poll_variance / 4 + trust * (1 - trust) * self._gap**2
        return np.asarray(np.sqrt(np.maximum(variance, 0)) * ~self._is_main)
