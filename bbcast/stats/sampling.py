"""Draws of the sums, as if each respondent had an Exponential(1) multiplier."""

from dataclasses import dataclass, field

import numpy as np

from bbcast.arrays import Bools, Floats, Random

SMALL_STATE = 200
_MIN_LIGHT = 40  # puts 0 over six standard deviations away
_BATCH_CELLS = 1 << 21
# With at most 200, the arrays of 51 states stay in the processor's cache. Each size divides 200, so the first 200
# draws are the same however many follow.
_BATCH_SIZES = (200, 100, 50, 40, 25, 20)


@dataclass(eq=False, repr=False)
class StateSampler:
    """What the draws of one state need.

    Whoever holds over 1/200 of a sum gets a real multiplier. The rest are many and light, so their part is normal
    with covariance Σzzᵀ, and costs the same however many they are.
    """

    heavy: list[Floats] = field(default_factory=list)  # runs of (term, respondent)
    light: Floats | None = None

    def add(self, terms: Floats, sizes: Floats) -> None:
        """A run of the state's respondents, as in a Block."""
        is_few = terms.shape[1] <= len(terms)  # then their multipliers cost less than the normal's
        is_heavy = np.ones(terms.shape[1], bool) if is_few else _heavy(sizes)
        if np.count_nonzero(~is_heavy) <= len(terms):
            self.heavy.append(terms.copy())
            return
        light = terms
        if is_heavy.any():
            self.heavy.append(terms[:, is_heavy])
            light = terms[:, ~is_heavy]
        products = light @ light.T
        self.light = products if self.light is None else self.light + products


def _heavy(sizes: Floats) -> Bools:
    is_heavy = more = _holding(sizes, SMALL_STATE)
    while more.any():  # a normal in place of only a few light people could take their sum below 0
        more = _holding(sizes * ~is_heavy, _MIN_LIGHT)
        is_heavy = is_heavy | more
    return is_heavy


def _holding(sizes: Floats, parts: int) -> Bools:
    """Who holds one of so many parts of any sum, or more."""
    part = np.maximum(sizes.sum(1, keepdims=True), 1e-300) / parts
    return np.asarray((sizes >= part).any(0))


def batch_sizes(sums: Floats, draws: int) -> list[int]:
    """How many draws of these sums to make at a time, so that memory stays flat."""
    size = next((size for size in _BATCH_SIZES if size * sums.size <= _BATCH_CELLS), _BATCH_SIZES[-1])
    return [min(size, draws - done) for done in range(0, draws, size)]


def draw_threads(sums: Floats) -> int:
    """How many batches of these sums to draw at once. Two keep up with their use, and each more only costs memory."""
    is_oversized = _BATCH_SIZES[-1] * sums.size > _BATCH_CELLS  # as with thousands of regions
    return 1 if is_oversized else 2


class Resampler:
    """Makes draws of the `sums`, which are (term, 1, state). Several threads may use it at once."""

    def __init__(self, sums: Floats, states: list[StateSampler]) -> None:
        self._states = states
        self._roots = [None if state.light is None else matrix_root(state.light) for state in states]
        self._light_sums = sums.transpose(2, 0, 1).copy()  # (state, term, 1)
        for of_state, state in zip(self._light_sums, states, strict=True):
            for people in state.heavy:
                of_state -= people.sum(1, keepdims=True)

    def draw(self, count: int, rng: Random) -> Floats:
        """So many draws, by (term, draw, state)."""
        states, terms, _ = self._light_sums.shape
        drawn = np.empty((terms, count, states))
        for state, (total, root) in enumerate(zip(self._light_sums, self._roots, strict=True)):
            for people in self._states[state].heavy:
                multipliers = rng.standard_exponential((people.shape[1], count), np.float32)  # quicker than 64
                total = total + people @ multipliers.astype(np.float64)
            if root is not None:
                total = total + root @ rng.standard_normal((terms, count))
            drawn[..., state] = total
        return drawn


def matrix_root(covariance: Floats) -> Floats:
    """R with R Rᵀ = covariance. The symmetric root, since it barely moves when rounding does."""
    scale = np.sqrt(np.maximum(np.diag(covariance), 0))
    unit = np.where(scale > 0, scale, 1)
    values, vectors = np.linalg.eigh(covariance / unit / unit[:, None])
    return np.asarray(scale[:, None] * (vectors * np.sqrt(np.where(values > 1e-11, values, 0))) @ vectors.T)
