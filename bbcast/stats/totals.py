"""One pass over a wave's respondents, which gives all that forecasts and their draws need."""

from collections.abc import Callable, Iterator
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


class _Slice(NamedTuple):
    """Rows in order of state: a run of each of `states`, beginning at `starts`."""

    rows: Selection
    states: Ints
    starts: Ints


def add_up(
    terms_of: Callable[[Selection], Block],
    count: int,
    region: Ints,
    regions: int,
    draws: bool,
    chosen: slice = slice(0),
) -> Totals:
    """Each state's totals of the `count` terms that `terms_of` gives for any rows."""
    totals: list[Floats] = []
    samplers = [StateSampler() for _ in range(regions)] if draws else []
    products = []
    for piece in _slices(region, regions, count):
        block = terms_of(piece.rows)
        parts = block.terms, block.sizes, block.sizes**2
        if not totals:
            totals = [np.zeros((len(part), regions)) for part in parts]
        for total, part in zip(totals, parts, strict=True):
            total[:, piece.states] += np.add.reduceat(part, piece.starts, axis=1)
        if draws:
            products.append(block.terms[chosen] @ block.terms[chosen].T)
            ends = [*piece.starts[1:], None]
            for state, start, end in zip(piece.states, piece.starts, ends, strict=True):
                samplers[state].add(block.terms[:, start:end], block.sizes[:, start:end])
    sums, sizes, squares = totals
    return Totals(sums[:, None], sizes, squares, samplers, np.sum(products, axis=0))


def _slices(region: Ints, regions: int, terms: int) -> Iterator[_Slice]:
    order, starts = sort_by(region, regions)
    in_order = is_sorted(region)  # as a wave is, so its rows need no copying
    size = max(_SLICE_CELLS // terms, 2048)
    for low in range(0, len(order), size):
        bounds = np.clip(starts, low, low + size) - low
        states = np.flatnonzero(np.diff(bounds))
        rows = slice(low, low + size)
        yield _Slice(rows if in_order else order[rows], states, bounds[states])
