"""Draws of two waves at once, in which a respondent of both has the same multiplier in each."""

from collections.abc import Iterator

import numpy as np

from bbcast.arrays import Ints, Random
from bbcast.stats.methods import Estimate, Forecaster
from bbcast.stats.sampling import draw_sums
from bbcast.stats.summary import add_up
from bbcast.stats.sums import Block

_ABSENT = -1


def paired_changes(
    before: Forecaster, after: Forecaster, matched: tuple[Ints, Ints], draws: int, rng: Random
) -> Iterator[dict[str, Estimate]]:
    """Batches of draws of after − before. `matched` holds the rows, in each wave, of those who are in both."""
    first, second = before.summary.terms, after.summary.terms
    newcomers = np.delete(np.arange(len(second.poll.region)), matched[1])
    in_first = np.concatenate([np.arange(len(first.poll.region)), np.full(len(newcomers), _ABSENT)])
    in_second = np.concatenate([np.full(len(first.poll.region), _ABSENT), newcomers])
    in_second[matched[0]] = matched[1]
    region = np.concatenate([first.poll.region, second.poll.region[newcomers]])

    def side_by_side(people: Ints) -> Block:
        sides = [
            (terms.of(np.maximum(rows, 0)), rows != _ABSENT)
            for terms, rows in ((first, in_first[people]), (second, in_second[people]))
        ]
        return Block(*(np.vstack([block[part] * present for block, present in sides]) for part in range(2)))

    totals = add_up(side_by_side, first.count + second.count, region, first.poll.regions, draws=True)
    for drawn in draw_sums(totals.sums, totals.spreads, draws, rng):
        old, new = before.resampled(drawn[: first.count], rng), after.resampled(drawn[first.count :], rng)
        yield {
            method: Estimate(*(a - b for a, b in zip(new[method], old[method], strict=True)))
            for method in new
            if method in old
        }
