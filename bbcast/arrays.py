"""Array types, and the few array helpers that every layer uses."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Selection: TypeAlias = Ints | slice  # of rows
Random: TypeAlias = "np.random.Generator"  # quoted, as a run without draws need not import it

Item = TypeVar("Item")
Output = TypeVar("Output")

LARGEST = 1e100  # of any number that is read, so that sums of squares stay finite
THREADS = min(os.cpu_count() or 1, 4)


def ratio(top: ArrayLike, bottom: ArrayLike, otherwise: float = np.nan) -> Floats:
    """top / bottom where bottom is positive."""
    bottom = np.asarray(bottom)
    with np.errstate(all="ignore"):
        out = np.asarray(np.divide(top, bottom, dtype=np.float64))
    if not (positive := bottom > 0).all():
        np.copyto(out, otherwise, where=~positive)
    return out


def first_true(mask: Bools) -> int | None:
    return int(mask.argmax()) if mask.any() else None


def group_sums(group: Ints, groups: int, values: Floats | Bools | None = None) -> Floats:
    """Per group, the sum of the values, or the number of members."""
    if groups == 1:  # much quicker
        return np.array([len(group) if values is None else values.sum()], np.float64)
    return np.bincount(group, values, minlength=groups).astype(np.float64)


def is_sorted(values: Ints) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def sort_by(group: Ints, groups: int) -> tuple[Ints, Ints]:
    """The rows in order of group, and where each group starts (with the end last)."""
    small = group.astype(np.min_scalar_type(groups), copy=False)  # NumPy sorts 16 bits or fewer in linear time
    order = np.arange(len(small)) if is_sorted(small) else np.argsort(small, kind="stable")
    return order, np.searchsorted(small, np.arange(groups + 1, dtype=small.dtype), sorter=order)


def in_threads(work: Callable[[Item], Output], items: Iterable[Item], threads: int = THREADS) -> Iterator[Output]:
    """Like map, in threads that work a few items ahead at most, so that memory stays flat."""
    items = iter(items)
    first_two = list(islice(items, 2))
    if len(first_two) < 2:  # starting threads would cost more than it gains
        yield from map(work, first_two)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: list[Future[Output]] = []
        for item in chain(first_two, items):
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.pop(0).result()
        while pending:
            yield pending.pop(0).result()
