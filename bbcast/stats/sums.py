"""Every forecast is a function of a few dozen sums per state. This makes them, and names their parts."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, sort_by
from bbcast.stats.poll import Poll, shares_of

_SLICE_CELLS = 1 << 18  # small enough to stay in the processor's cache


class Sums(NamedTuple):
    """Views of the terms' sums, each ending in (draw, state)."""

    plain: Floats  # (question, option): turnout × share
    weighted: Floats  # the same with survey weights
    answers: Floats  # (question, option): the shares of those who answered every question
    products: Floats  # (pair of questions): their shares multiplied, summed over options
    complete: Floats  # how many they are
    weight: Floats  # everyone's survey weights
    recalled: Floats  # (option): the weights of those who recall that vote; empty without past votes


class Sizes(NamedTuple):
    """Views of what each respondent adds to the denominator of each ratio."""

    plain: Floats  # (question)
    weighted: Floats  # (question)
    complete: Floats
    weight: Floats
    recalled: Floats

    @staticmethod
    def split(array: Floats) -> "Sizes":
        plain, weighted = np.split(array[:-3], 2)
        return Sizes(plain, weighted, *array[-3:])


class Block(NamedTuple):
    """Some respondents' terms, and each one's weight in every ratio that the terms make."""

    terms: Floats  # (term, respondent)
    sizes: Floats  # (ratio, respondent)


class Terms:
    """What each respondent adds to the sums of their state."""

    def __init__(self, poll: Poll) -> None:
        self.poll = poll
        self.shape = len(poll.questions), len(next(iter(poll.questions.values())).boxes)
        self.pairs = list(combinations_with_replacement(range(self.shape[0]), 2))
        block = self.shape[0] * self.shape[1]
        has_weight, has_past = poll.weight is not None, poll.past_vote is not None
        self._ends = np.cumsum([0, block, block * has_weight, block, len(self.pairs), 2, self.shape[1] * has_past])
        self.count = int(self._ends[-1])
        self.answer_terms = slice(*self._ends[2:4])

    def split(self, array: Floats) -> Sums:
        plain, weighted, answers, products, counts, recalled = (array[a:b] for a, b in pairwise(self._ends))
        shape = (*self.shape, *array.shape[1:])
        weighted = weighted if len(weighted) else plain
        by_question = plain.reshape(shape), weighted.reshape(shape), answers.reshape(shape)
        return Sums(*by_question, products, counts[0], counts[1], recalled)

    def of(self, rows: Ints) -> Block:
        poll, questions = self.poll, self.shape[0]
        block = Block(np.empty((self.count, len(rows))), np.empty((2 * questions + 3, len(rows))))
        out, sizes = self.split(block.terms), Sizes.split(block.sizes)
        out.weight[:] = sizes.weight[:] = 1 if poll.weight is None else poll.weight.take(rows)
        answered = np.empty((questions, len(rows)), bool)
        for i, answers in enumerate(poll.questions.values()):
            boxes = np.array([box.take(rows) for box in answers.boxes], np.float64)
            shares_of(boxes, 0, out=out.answers[i])
            answered[i] = boxes.any(0)
            np.multiply(answered[i], 1 if answers.turnout is None else answers.turnout.take(rows), out=sizes.plain[i])
        np.multiply(sizes.plain, sizes.weight, out=sizes.weighted)
        np.multiply(out.answers, sizes.plain[:, None], out=out.plain)
        if poll.weight is not None:
            np.multiply(out.plain, sizes.weight, out=out.weighted)

        out.complete[:] = sizes.complete[:] = complete = answered.all(0)
        out.answers[:, :, np.flatnonzero(~complete)] = 0
        for (i, j), into in zip(self.pairs, out.products, strict=True):
            np.einsum("kn,kn->n", out.answers[i], out.answers[j], out=into)

        sizes.recalled[:] = 0
        if poll.past_vote is not None:  # then own is asked, and comes first
            past_vote = poll.past_vote.take(rows)
            sizes.recalled[:] = answered[0] * sizes.weight * (past_vote >= 0)
            np.multiply(past_vote == np.arange(self.shape[1])[:, None], sizes.recalled, out=out.recalled)
        return block


class Slice(NamedTuple):
    """Rows in order of state: a run of each of `states`, beginning at `starts`."""

    rows: Ints
    states: Ints
    starts: Ints


def slices(region: Ints, regions: int, terms: int) -> Iterator[Slice]:
    order, starts = sort_by(region, regions)
    size = max(_SLICE_CELLS // terms, 2048)
    for low in range(0, len(order), size):
        bounds = np.clip(starts, low, low + size) - low
        states = np.flatnonzero(np.diff(bounds))
        yield Slice(order[low : low + size], states, bounds[states])
