"""One pass over a wave's respondents gives all that forecasts and their draws need."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums, in_threads, ratio
from bbcast.model.poll import Poll
from bbcast.model.sampling import Spread, spreads
from bbcast.model.sums import Block, Slice, Terms, slices


class Totals(NamedTuple):
    sums: Floats  # (term, 1, state)
    sizes: Floats  # (ratio, state): Σw
    squares: Floats  # (ratio, state): Σw²
    spreads: list[Spread]  # by state; empty without draws
    moments: Floats  # Σzzᵀ of the chosen terms, over all states


def add_up(
    terms_of: Callable[[Ints], Block], count: int, region: Ints, regions: int, draws: bool, chosen: slice = slice(0)
) -> Totals:
    def add_slice(piece: Slice) -> tuple[Ints, list[Floats], list[Spread], Floats]:
        block = terms_of(piece.rows)
        sums = [np.add.reduceat(part, piece.starts, axis=1) for part in (block.terms, block.sizes, block.sizes**2)]
        picked = block.terms[chosen if draws else slice(0)]
        return piece.states, sums, list(spreads(block, piece)) if draws else [], picked @ picked.T

    totals: list[Floats] = []
    by_state = [Spread() for _ in range(regions)] if draws else []
    moments = []
    for states, sums, new_spreads, moment in in_threads(add_slice, slices(region, regions, count)):
        totals = totals or [np.zeros((len(part), regions)) for part in sums]
        for total, part in zip(totals, sums, strict=True):
            total[:, states] += part
        for state, spread in zip(states, new_spreads, strict=False):
            by_state[state].add(spread)
        moments.append(moment)
    return Totals(totals[0][:, None], totals[1], totals[2], by_state, np.sum(moments, axis=0))


@dataclass(frozen=True)
class Summary:
    """Arrays with a leading axis of 2 are plain, then survey-weighted."""

    terms: Terms
    totals: Totals
    people: Floats  # (state,)
    answered: Floats  # (2, question, state)
    effective: Floats  # (2, question, state): Kish's effective size, turnout included
    covariance: Floats  # of complete respondents' answers within states; empty without draws


def summarise(poll: Poll, draws: bool) -> Summary:
    terms = Terms(poll)
    questions = len(poll.questions)
    totals = add_up(terms.of, terms.count, poll.region, poll.regions, draws, terms.answer_terms)
    people = group_sums(poll.region, poll.regions)
    weighted = None if poll.weight is None else poll.weight > 0

    def count(rows: Bools) -> Floats:
        return people - group_sums(poll.region[~rows], poll.regions)

    answered = [
        [count(each.answered if has_weight is None else each.answered & has_weight) for each in poll.questions.values()]
        for has_weight in (None, weighted)
    ]
    effective = ratio(totals.sizes**2, totals.squares, 0)[: 2 * questions].reshape(2, questions, -1)
    covariance = _within_states(terms, totals) if draws else np.zeros((0, 0))
    return Summary(terms, totals, people, np.array(answered), effective, covariance)


def _within_states(terms: Terms, totals: Totals) -> Floats:
    sums, n = totals.sums[terms.answer_terms, 0], terms.split(totals.sums).complete[0]
    if (freedom := np.maximum(n - 1, 0).sum()) > 0:
        return np.asarray((totals.moments - ratio(sums, n, 0) @ sums.T) / freedom)
    # No state has two people to compare, so assume the widest spread: each backs one option at random.
    questions, options = terms.shape
    return np.tile(np.eye(options) / options - 1 / options**2, (questions, questions))
