"""One pass over a wave's respondents, which gives all that forecasts and their draws need."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, Selection, is_sorted, sort_by
from bbcast.stats.sampling import StateSampler
from bbcast.stats.terms import Block

_SLICE_CELLS = 1 << 18  # small enough to stay in the processor's cache


class Totals(NamedTuple):
    sums: Floats  # (term, 1, state)
    sizes: Floats  # (size, state): Σw
    squares: Floats  # (size, state): Σw²
    samplers: list[StateSampler]  # by state; empty without draws
    products: Floats  # Σzzᵀ of the chosen terms z, over all states; only with draws


def add_up(
    terms_of: Callable[[Selection], Block],
    count: int,
    region: Ints,
    regions: int,
    draws: bool,
    chosen: slice = slice(0),
) -> Totals:
    """Each state's totals of the `count` terms that `terms_of` gives for any rows."""
    size_count = len(terms_of(slice(0)).sizes)
    sums = np.zeros((count, regions))
    sizes, squares = np.zeros((2, size_count, regions))
    samplers = [StateSampler() for _ in range(regions)] if draws else []
    products = []
    for rows, runs in _slices(region, regions, count):
        block = terms_of(rows)
        for state, run in runs:
            own_terms, own_sizes = block.terms[:, run], block.sizes[:, run]
            sums[:, state] += np.einsum("tn->t", own_terms)  # quicker than sum
            sizes[:, state] += np.einsum("tn->t", own_sizes)
            squares[:, state] += np.vecdot(own_sizes, own_sizes)
            if draws:
                samplers[state].add(own_terms, own_sizes)
        if draws:
            products.append(block.terms[chosen] @ block.terms[chosen].T)
    return Totals(sums[:, None], sizes, squares, samplers, np.sum(products, axis=0))


def _slices(region: Ints, regions: int, terms: int) -> Iterator[tuple[Selection, list[tuple[int, slice]]]]:
    """The rows in order of state, some at a time. With them, each of their states and its run among them."""
    order = None if is_sorted(region) else sort_by(region, regions)[0]  # a wave is sorted, so its rows need no copying
    in_order = region if order is None else region[order]
    size = max(_SLICE_CELLS // terms, 2048)
    for low in range(0, len(region), size):
        rows = slice(low, low + size)
        states = in_order[rows]
        starts = np.flatnonzero(states[1:] != states[:-1]) + 1
        runs = [(int(states[start]), slice(start, end)) for start, end in pairwise([0, *starts, len(states)])]
        yield (rows if order is None else order[rows]), runs
