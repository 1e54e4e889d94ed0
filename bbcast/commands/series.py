"""Which waves follow which. Waves that share no region are separate polls, and so are waves of unknown order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import group_sums
from bbcast.survey.wave import Wave


class Series(NamedTuple):
    previous: dict[str, str]  # for each wave that has one, the last before it that shares a region
    polls: list[list[str]]  # the waves of each separate poll, ending in its latest

    @property
    def latest(self) -> set[str]:
        """The last wave of each poll."""
        return {poll[-1] for poll in self.polls}

    def since(self, label: str) -> dict[str, str]:
        """Like `previous`, but with this wave for every later one of its poll."""
        later: list[str] = []
        for poll in self.polls:
            if label in poll:
                later += poll[poll.index(label) + 1 :]
        return dict.fromkeys(later, label)


def series_of(waves: Sequence[Wave], regions: int, ordered: bool) -> Series:
    labels = [wave.label for wave in waves]
    if not ordered or len(waves) == 1:
        return Series({}, [[label] for label in labels])
    previous, followed = {}, set()
    last_in_region = np.full(regions, -1)
    for index, wave in enumerate(waves):
        polled = group_sums(wave.region, regions) > 0
        earlier = set(last_in_region[polled].tolist()) - {-1}
        if earlier:
            previous[wave.label] = labels[max(earlier)]
            followed |= earlier
        last_in_region[polled] = index

    latest = [label for index, label in enumerate(labels) if index not in followed]
    if len(latest) == 1:
        return Series(previous, [labels])
    return Series(previous, [_leading_up_to(label, previous) for label in latest])


def _leading_up_to(latest: str, previous: dict[str, str]) -> list[str]:
    waves = [latest]
    while waves[-1] in previous:
        waves.append(previous[waves[-1]])
    return waves[::-1]
