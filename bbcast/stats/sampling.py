"""Draws of the sums, as if each respondent had an Exponential(1) multiplier."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bbcast.arrays import Bools, Floats, Random

SMALL_STATE = 200
_MIN_LIGHT = 40  # puts 0 over six standard deviations away
_BATCH_CELLS = 1 << 21
_MAX_IN_A_BATCH = 200  # the arrays of 51 states then stay in the processor's cache


@dataclass
class StateSampler:
    """What the draws of one state need.

    Whoever holds over 1/200 of a sum gets a real multiplier. The rest are many and light, so their part is normal
    with covariance Σzzᵀ, and costs the same however many they are.
    """

    heavy: list[Floats] = field(default_factory=list)  # runs of (term, respondent)
    light: Floats | None = None

    def add(self, terms: Floats, sizes: Floats) -> None:
        """A run of the state's respondents, as in a Block."""
        is_heavy = _heavy(sizes)
        if np.count_nonzero(~is_heavy) <= len(terms):
            self.heavy.append(terms.copy())
            return
        self.heavy.append(terms[:, is_heavy])
        light = terms[:, ~is_heavy] if is_heavy.any() else terms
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
    return np.asarray((sizes * parts >= np.maximum(sizes.sum(1, keepdims=True), 1e-300)).any(0))


def batch_sizes(sums: Floats, draws: int) -> list[int]:
    """How many draws of these sums to make at a time, so that memory stays flat."""
    size = int(np.clip(_BATCH_CELLS // sums.size, 16, _MAX_IN_A_BATCH))
    return [min(size, draws - done) for done in range(0, draws, size)]


def draw_sums(sums: Floats, states: list[StateSampler], draws: int, rng: Random) -> Iterator[Floats]:
    """(term, draw, state), in batches of draws. `sums` is (term, 1, state)."""
    terms = len(sums)
    roots = [None if state.light is None else matrix_root(state.light) for state in states]
    light_sums = sums.transpose(2, 0, 1).copy()  # (state, term, 1)
    for of_state, state in zip(light_sums, states, strict=True):
        for people in state.heavy:
            of_state -= people.sum(1, keepdims=True)
    for count in batch_sizes(sums, draws):
        drawn = np.empty((terms, count, len(states)))
        for position, (total, state, root) in enumerate(zip(light_sums, states, roots, strict=True)):
            for people in state.heavy:
                multipliers = rng.standard_exponential((people.shape[1], count), np.float32)  # twice as fast to draw
                total = total + people @ multipliers.astype(np.float64)
            if root is not None:
                total = total + root @ rng.standard_normal((terms, count))
            drawn[..., position] = total
        yield drawn


def matrix_root(covariance: Floats) -> Floats:
    """R with R Rᵀ = covariance. The symmetric root, since it barely moves when rounding does."""
    scale = np.sqrt(np.maximum(np.diag(covariance), 0))
    unit = np.where(scale > 0, scale, 1)
    values, vectors = np.linalg.eigh(covariance / unit / unit[:, None])
    return np.asarray(scale[:, None] * (vectors * np.sqrt(np.where(values > 1e-11, values, 0))) @ vectors.T)
