"""Every forecast is a function of a few dozen sums per state. These are their terms: what each respondent adds."""

import math
from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Selection, ratio
from bbcast.stats.poll import Poll


class Sums(NamedTuple):
    """The terms by name. Each ends in (respondent), or once added up in (draw, state)."""

    plain: Floats  # (question, option): turnout × share
    weighted: Floats  # the same with survey weights
    answers: Floats  # (question, option): the shares of those who answered every question
    products: Floats  # (pair of questions): their shares multiplied, summed over options
    complete: Floats  # how many they are
    weight: Floats  # everyone's survey weights
    recalled: Floats  # (option): weight × turnout of those who recall that vote and gave an own answer
    switched: Floats  # (option): their own shares less that vote, weighted alike
    switched_squares: Floats  # (1): the same squared, summed over options. All three are empty without past votes


class Sizes(NamedTuple):
    """What each respondent adds to the denominator of each mean."""

    plain: Floats  # (question)
    weighted: Floats  # (question)
    complete: Floats
    weight: Floats
    recalled: Floats


class Block(NamedTuple):
    """Some respondents' terms and sizes, packed."""

    terms: Floats  # (term, respondent)
    sizes: Floats  # (size, respondent)


class Packing:
    """Named arrays stacked along the first axis of one, so that a single product adds up or resamples them all."""

    def __init__(self, shapes: Mapping[str, tuple[int, ...]]) -> None:
        self._shapes = shapes
        self.rows: dict[str, slice] = {}
        self.count = 0
        for name, shape in shapes.items():
            self.rows[name] = slice(self.count, self.count + math.prod(shape))
            self.count += math.prod(shape)

    def unpack(self, packed: Floats) -> dict[str, Floats]:
        """A view of each named array."""
        return {name: packed[rows].reshape(*self._shapes[name], *packed.shape[1:]) for name, rows in self.rows.items()}


class Terms:
    """Works out what any respondents of a poll add to the sums of their state."""

    def __init__(self, poll: Poll) -> None:
        self.poll = poll
        questions, options = len(poll.questions), poll.options
        recalls = poll.past_vote is not None
        self._pairs = list(combinations_with_replacement(range(questions), 2))
        self._sums = Packing(
            {
                "plain": (questions, options),
                "weighted": (0 if poll.weight is None else questions, options),
                "answers": (questions, options),
                "products": (len(self._pairs),),
                "complete": (),
                "weight": (),
                "recalled": (options if recalls else 0,),
                "switched": (options if recalls else 0,),
                "switched_squares": (1 if recalls else 0,),
            }
        )
        self._sizes = Packing(
            {"plain": (questions,), "weighted": (questions,), "complete": (), "weight": (), "recalled": ()}
        )
        self.count = self._sums.count
        self.answer_rows = self._sums.rows["answers"]

    def sums(self, packed: Floats) -> Sums:
        """Packed terms, or their sums, by name."""
        named = self._sums.unpack(packed)
        if self.poll.weight is None:
            named["weighted"] = named["plain"]
        return Sums(**named)

    def sizes(self, packed: Floats) -> Sizes:
        """Packed sizes, or their sums, by name."""
        return Sizes(**self._sizes.unpack(packed))

    def of(self, rows: Selection) -> Block:
        """The terms and sizes of the respondents in these rows."""
        people = len(self.poll.region[rows])
        block = Block(np.empty((self.count, people)), np.empty((self._sizes.count, people)))
        terms, sizes = self.sums(block.terms), self.sizes(block.sizes)
        terms.weight[:] = sizes.weight[:] = 1 if self.poll.weight is None else self.poll.weight[rows]

        for answers, boxes, turnout in zip(self.poll.questions.values(), terms.answers, sizes.plain, strict=True):
            for written, box in zip(answers.boxes, boxes, strict=True):
                box[:] = written[rows]
            turnout[:] = 1 if answers.turnout is None else answers.turnout[rows]
        totals = terms.answers.sum(1)
        answered = totals > 0
        np.multiply(terms.answers, ratio(1, totals, 0)[:, None], out=terms.answers)
        sizes.plain[~answered] = 0
        np.multiply(sizes.plain, sizes.weight, out=sizes.weighted)
        np.multiply(terms.answers, sizes.plain[:, None], out=terms.plain)
        if self.poll.weight is not None:
            np.multiply(terms.plain, sizes.weight, out=terms.weighted)

        sizes.recalled[:] = 0
        if self.poll.past_vote is not None:  # then own is asked, and comes first
            past_vote = self.poll.past_vote[rows]
            np.multiply(sizes.weighted[0], past_vote >= 0, out=sizes.recalled)
            recalled = past_vote == np.arange(self.poll.options)[:, None]
            np.multiply(recalled, sizes.recalled, out=terms.recalled)
            switched = terms.answers[0] - recalled
            np.multiply(switched, sizes.recalled, out=terms.switched)
            np.einsum("kn,kn->n", switched, terms.switched, out=terms.switched_squares[0])

        complete = answered.all(0)
        terms.complete[:] = sizes.complete[:] = complete
        terms.answers[:, :, np.flatnonzero(~complete)] = 0
        for (i, j), product in zip(self._pairs, terms.products, strict=True):
            np.einsum("kn,kn->n", terms.answers[i], terms.answers[j], out=product)
        return block
