"""Draws of two waves' sums at once, in which a respondent of both has the same multiplier in each."""

from collections.abc import Iterator

import numpy as np

from bbcast.arrays import Ints, Random, Selection, in_threads
from bbcast.stats.sampling import Resampler, batch_sizes, draw_threads
from bbcast.stats.terms import Block, Sums, Terms
from bbcast.stats.totals import add_up

_ABSENT = -1


def paired_sums(
    first: Terms, second: Terms, matched: tuple[Ints, Ints], draws: int, rng: Random
) -> Iterator[tuple[Sums, Sums]]:
    """Batches of draws of both waves' sums. `matched` holds the rows, in each wave, of those who are in both."""
    # Everyone in the first wave, then the newcomers to the second.
    veterans = len(first.poll.region)
    newcomers = np.delete(np.arange(len(second.poll.region)), matched[1])
    row_in_first = np.concatenate([np.arange(veterans), np.full(len(newcomers), _ABSENT)])
    row_in_second = np.concatenate([np.full(veterans, _ABSENT), newcomers])
    row_in_second[matched[0]] = matched[1]
    region = np.concatenate([first.poll.region, second.poll.region[newcomers]])

    def both_waves(people: Selection) -> Block:
        before = _terms_or_zeros(first, row_in_first[people])
        after = _terms_or_zeros(second, row_in_second[people])
        return Block(np.vstack([before.terms, after.terms]), np.vstack([before.sizes, after.sizes]))

    totals = add_up(both_waves, first.count + second.count, region, first.poll.regions, draws=True)
    resampler, sizes = Resampler(totals.sums, totals.samplers), batch_sizes(totals.sums, draws)
    jobs = zip(sizes, rng.spawn(len(sizes)), strict=True)
    for drawn in in_threads(lambda job: resampler.draw(*job), jobs, draw_threads(totals.sums)):
        yield first.sums(drawn[: first.count]), second.sums(drawn[first.count :])


def _terms_or_zeros(terms: Terms, rows: Ints) -> Block:
    block = terms.of(np.maximum(rows, 0))
    present = rows != _ABSENT
    return Block(block.terms * present, block.sizes * present)
