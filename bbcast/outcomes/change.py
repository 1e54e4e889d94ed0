"""Whether a move between two waves is more than noise."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, group_sums, ratio
from bbcast.io.problems import Log
from bbcast.methods import METHODS
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.forecast import Forecast, national_forecasts, state_forecasts
from bbcast.methods.core.model import Model, random_numbers
from bbcast.outcomes.comparable import comparable
from bbcast.stats.paired import paired_sums
from bbcast.stats.statistics import holm, two_sided_p
from bbcast.survey.people import Matches, match

_DRAWS_FOR_NOISE = 200  # smoothing needs the size of the noise only roughly


class Move(NamedTuple):
    """Of one method's margin, in points, by state or with the nation as one state."""

    change: Floats
    se: Floats
    freedom: Floats
    overlap: Floats
    noise: Floats  # the later wave's part of the move's variance
    earlier_noise: Floats
    asked_the_same: bool  # if not, the move is of what both waves asked

    def columns(self, shown: Ints) -> dict[str, Any]:
        t = ratio(self.change, self.se)
        t[(self.change == 0) & (self.se == 0)] = 0
        p = holm(two_sided_p(t, self.freedom))
        return {"change": self.change[shown], "se": self.se[shown], "p": p[shown], "overlap": self.overlap[shown]}


def moves_between(
    before: Model, after: Model, methods: Collection[str], national: bool, log: Log, for_test: bool = True
) -> dict[str, Move]:
    """The move by each of these methods that forecasts both waves. Unless `for_test`, its `se` is only rough."""
    matches = match(before.sample.wave, after.sample.wave)
    if matches.doubt:
        log.note("Two waves share ids, but those seem to be of different people, so they count as separate samples.")
    models = comparable(before, after, matches)
    asked_the_same = models is not None and models[0].sample.poll is before.sample.poll and models[1] is after
    if not asked_the_same:
        text = "Where two waves differ in their questions or regions, their move is measured on what both asked."
        log.note(text, f"{before.sample.wave.label} and {after.sample.wave.label}")
    if models is None:
        return {}
    before, after = models
    election = after.sample.election
    overlap = group_sums(before.sample.poll.region[matches.rows], len(election.regions))
    old, new = _forecasts(before, national), _forecasts(after, national)
    in_both = [method for method in methods if method in old and method in new]
    drawn = _drawn_moves(before, after, matches, in_both, national, for_test)

    moves = {}
    for method in in_both:
        change = np.round(100 * election.margin_of(new[method].point) - 100 * election.margin_of(old[method].point), 10)
        se = variance = np.full(len(change), np.nan)
        if method in drawn:
            se = drawn[method].std(0, ddof=1)
            variance = drawn[method][:_DRAWS_FOR_NOISE].var(0, ddof=1)
        earlier_size, size = _freedom(before, method, national), _freedom(after, method, national)
        noise = variance * ratio(earlier_size, earlier_size + size)  # the smaller wave is the noisier
        shared = overlap.sum(keepdims=True) if national else overlap
        moves[method] = Move(change, se, earlier_size + size, shared, noise, variance - noise, asked_the_same)
    return moves


def _forecasts(model: Model, national: bool) -> dict[str, Forecast]:
    """By each method that rests on the poll."""
    forecasts = national_forecasts(model) if national else state_forecasts(model)
    return {each.method: each for each in forecasts if not METHODS[each.method].yardstick}


def _drawn_moves(
    before: Model, after: Model, matches: Matches, methods: list[str], national: bool, for_test: bool
) -> dict[str, Floats]:
    """In points, by (draw, state). Errors that both waves share cancel, so only sampling is drawn."""
    election, settings = after.sample.election, after.sample.settings
    if not settings.draws or not methods:
        return {}
    draws = settings.draws if for_test else min(settings.draws, _DRAWS_FOR_NOISE)
    sampling_rng, noise_rng = random_numbers(settings.seed).spawn(2)
    matched = matches.rows, matches.other_rows
    batches: dict[str, list[Floats]] = {method: [] for method in methods}
    for old_sums, new_sums in paired_sums(before.sample.terms, after.sample.terms, matched, draws, sampling_rng):
        old_rng, new_rng = noise_rng.spawn(2)
        old_batch = Batch(before.sample, old_sums, old_rng, for_states=not national)
        new_batch = Batch(after.sample, new_sums, new_rng, for_states=not national)
        for method in methods:
            old, new = before.estimators[method].estimate(old_batch), after.estimators[method].estimate(new_batch)
            moved = new.nation - old.nation if national else new.states - old.states
            batches[method].append(100 * election.margin_of(moved))
    return {method: np.concatenate(batches.pop(method)) for method in methods}


def _freedom(model: Model, method: str, national: bool) -> Floats:
    """The degrees of freedom that a wave adds to the test of each state's move, or the nation's."""
    estimator = model.estimators[method]
    if national:
        return np.asarray(estimator.effective(weighted=True).sum(keepdims=True))
    return estimator.degrees_of_freedom()
