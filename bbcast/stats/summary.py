"""One pass over a wave's respondents gives all that forecasts and their draws need."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums, ratio
from bbcast.stats.fit import degrees_of_freedom
from bbcast.stats.poll import Poll
from bbcast.stats.sampling import Spread
from bbcast.stats.sums import Block, Sizes, Terms, slices


class Totals(NamedTuple):
    sums: Floats  # (term, 1, state)
    sizes: Floats  # (ratio, state): Σw
    squares: Floats  # (ratio, state): Σw²
    spreads: list[Spread]  # by state; empty without draws
    moments: Floats  # Σzzᵀ of the chosen terms, over all states


def add_up(
    terms_of: Callable[[Ints], Block], count: int, region: Ints, regions: int, draws: bool, chosen: slice = slice(0)
) -> Totals:
    totals: list[Floats] = []
    by_state = [Spread() for _ in range(regions)] if draws else []
    moments = []
    for piece in slices(region, regions, count):
        block = terms_of(piece.rows)
        parts = block.terms, block.sizes, block.sizes**2
        totals = totals or [np.zeros((len(part), regions)) for part in parts]
        for total, part in zip(totals, parts, strict=True):
            total[:, piece.states] += np.add.reduceat(part, piece.starts, axis=1)
        if draws:
            moments.append(block.terms[chosen] @ block.terms[chosen].T)
            for state, start, end in zip(piece.states, piece.starts, [*piece.starts[1:], None], strict=True):
                by_state[state].add(block.terms[:, start:end], block.sizes[:, start:end])
    return Totals(totals[0][:, None], totals[1], totals[2], by_state, np.sum(moments, axis=0))


class Summary(NamedTuple):
    """Arrays with a leading axis of 2 are plain, then survey-weighted."""

    terms: Terms
    totals: Totals
    people: Floats  # (state,)
    answered: Floats  # (2, question, state)
    effective: Floats  # (2, question, state): Kish's effective size, turnout included
    covariance: Floats  # of complete respondents' answers within states; empty without draws


def summarise(poll: Poll, draws: bool) -> Summary:
    terms = Terms(poll)
    totals = add_up(terms.of, terms.count, poll.region, poll.regions, draws, terms.answer_terms)
    people = group_sums(poll.region, poll.regions)

    def count(who: Bools) -> Floats:
        return people - group_sums(poll.region[~who], poll.regions)

    has_weight = True if poll.weight is None else poll.weight > 0
    given = [np.logical_or.reduce([box > 0 for box in each.boxes]) for each in poll.questions.values()]
    answered = [[count(who) for who in given], [count(who & has_weight) for who in given]]
    kish = Sizes.split(ratio(totals.sizes**2, totals.squares, 0))
    effective = np.array([kish.plain, kish.weighted])
    covariance = _within_states(terms, totals) if draws else np.zeros((0, 0))
    return Summary(terms, totals, people, np.array(answered), effective, covariance)


def _within_states(terms: Terms, totals: Totals) -> Floats:
    sums, n = totals.sums[terms.answer_terms, 0], terms.split(totals.sums).complete[0]
    if (freedom := degrees_of_freedom(n)) > 0:
        return np.asarray((totals.moments - ratio(sums, n, 0) @ sums.T) / freedom)
    # No state has two people to compare, so assume the widest spread: each backs one option at random.
    questions, options = terms.shape
    return np.tile(np.eye(options) / options - 1 / options**2, (questions, questions))
