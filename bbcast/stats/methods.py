"""Every method's shares from a wave's sums. The point forecast and the draws are the same call."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Random, ratio
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.anchor import Anchor, trust
from bbcast.stats.fit import Fit, Slopes, degrees_of_freedom, fit, moments, needs_pooling
from bbcast.stats.mix import FIXED_WEIGHTS, mix, question_weights
from bbcast.stats.nation import covered, is_enough, population_mean
from bbcast.stats.noise import normalised, small_state_scale, with_error
from bbcast.stats.sampling import draw_sums, matrix_root
from bbcast.stats.summary import Summary
from bbcast.stats.sums import Sums

PLAIN, WEIGHTED = 0, 1
_TINY = 1e-150  # a sum of weights whose square would round to 0


class Plan(NamedTuple):
    """What a wave's forecasts depend on besides its answers. Errors are fractions."""

    population: Floats
    weighted_states: bool
    sampled_population: bool  # it is the sum of survey weights, so a draw redoes it
    pooled_slopes: bool
    frozen: Slopes | None
    baseline: Floats | None  # (option, 1, state)
    swing_spread: float
    shared_error: float
    state_error: float


class Shares(NamedTuple):
    """One method's states, by (option, draw, state)."""

    states: Floats  # as the state table has them
    weighted: Floats  # for the nation


class Errors(NamedTuple):
    """What no sample size removes, per option and draw."""

    shared: Floats
    by_state: Floats  # standard normals


class Estimate(NamedTuple):
    """Shares by (option, draw, state); NaN where there is no forecast."""

    states: Floats
    weighted: Floats  # the survey-weighted states that make the nation
    nation: Floats


class Forecaster:
    def __init__(self, summary: Summary, plan: Plan) -> None:
        self.summary, self.plan = summary, plan
        self.asked = list(summary.terms.poll.questions)
        self._positions = [QUESTIONS.index(question) for question in self.asked]
        self._state_weighting = WEIGHTED if plan.weighted_states else PLAIN
        sums = summary.terms.split(summary.totals.sums)
        self.n = sums.complete[0]
        self._exists = np.array([sums.plain.sum(1), sums.weighted.sum(1)]) > _TINY
        self._recalls = sums.recalled.sum(0) > _TINY

        point = moments(sums, self.asked, self.n)
        self.fit: Fit | None = None
        if "winner" in self.asked and len(self.asked) > 1:
            self.fit = fit(point, self.n, needs_pooling(point.cross, self.asked, self.n) | plan.pooled_slopes)
        self.main = "bootstrap" if self.fit else "fixed" if len(self.asked) == 2 else self.asked[0]

        self._point_shares = self._shares(sums)
        self._anchor = self._make_anchor(sums, point.cross)
        self.point = self._estimates(sums, self._point_shares)

    def _make_anchor(self, sums: Sums, cross: Floats) -> Anchor | None:
        plan, main = self.plan, self._point_shares[self.main]
        if plan.baseline is None or not is_enough(covered(main.weighted - plan.baseline, plan.population)):
            return None
        covariance = ratio(cross.sum((2, 3)), degrees_of_freedom(self.n), 1)
        weights = self.mixes(sums).get(self.main, np.eye(3)[self._positions[0], :, None, None])
        trusted = trust(weights, covariance, self.n, plan.swing_spread, plan.state_error)
        return Anchor(plan.baseline, np.where(np.isnan(main.states[0]), 0, trusted), plan.swing_spread)

    def mixes(self, sums: Sums) -> dict[str, Floats]:
        """Each mixed method's weights on own, social and winner."""
        if self.fit is None:
            return {"fixed": FIXED_WEIGHTS[:, None, None] * ratio(self.n, self.n)} if self.main == "fixed" else {}
        refit = fit(moments(sums, self.asked, self.n), self.n, self.fit.pooled)
        mixes = {"bootstrap": question_weights(refit.slopes, self.n)}
        if frozen := self.plan.frozen:
            usable = Slopes(
                frozen.own * ("own" in self.asked), frozen.social * ("social" in self.asked), frozen.independent
            )
            mixes["frozen"] = question_weights(usable, self.n)
        return mixes

    def respondents(self, method: str, weighting: int) -> Floats:
        """How many people each state's forecast rests on."""
        method = self.main if method == "anchored" else method
        return np.asarray(
            self.summary.answered[weighting, self.asked.index(method)] if method in self.asked else self.n
        )

    def effective(self, method: str, national: bool) -> Floats:
        """Kish's effective number of people behind each state's forecast, or the nation's. A mix takes its least."""
        national = national or method == "anchored"  # mostly the national swing
        sizes = self.summary.effective[WEIGHTED if national else self._state_weighting]
        by_state = sizes[self.asked.index(method)] if method in self.asked else sizes.min(0)
        return np.asarray(by_state.sum(keepdims=True) if national else by_state)

    def draws(self, count: int, rng: Random, for_states: bool) -> Iterator[dict[str, Estimate]]:
        """Batches of draws with all three parts of the uncertainty. Unless `for_states`, only the nation's count."""
        totals, plan = self.summary.totals, self.plan
        for drawn in draw_sums(totals.sums, totals.spreads, count, rng):
            sums = self.summary.terms.split(drawn)
            shape = sums.plain.shape[1:]
            shared = plan.shared_error * rng.standard_normal((*shape[:2], 1))
            yield self._estimates(sums, self._shares(sums, rng, for_states), Errors(shared, rng.standard_normal(shape)))

    def resampled(self, drawn: Floats, rng: Random) -> dict[str, Estimate]:
        """Draws with sampling noise alone, in the anchored forecast's local swing too: what can differ by wave."""
        sums = self.summary.terms.split(drawn)
        return self._estimates(sums, self._shares(sums, rng))

    def _shares(self, sums: Sums, rng: "Random | None" = None, plain_too: bool = True) -> dict[str, Shares]:
        """With `rng`, small states get their extra noise."""
        noise = None
        if rng:
            root = matrix_root(self.summary.covariance)
            noise = (root @ rng.standard_normal((len(root), sums.complete.size))).reshape(sums.plain.shape)
        mixes = self.mixes(sums)

        def under(weighting: int) -> dict[str, Floats]:
            totals = sums.weighted if weighting == WEIGHTED else sums.plain
            questions = totals * ratio(1, totals.sum(1) * self._exists[weighting])[:, None]
            if noise is not None:
                questions += noise * small_state_scale(self.summary.effective[weighting])[:, None, None]
            mixed = {method: mix(weights[self._positions], questions) for method, weights in mixes.items()}
            return {
                method: normalised(shares)
                for method, shares in [*zip(self.asked, questions, strict=True), *mixed.items()]
            }

        weighted = under(WEIGHTED)
        for_states = under(PLAIN) if plain_too and self._state_weighting == PLAIN else weighted
        return {method: Shares(for_states[method], weighted[method]) for method in weighted}

    def _estimates(self, sums: Sums, shares: dict[str, Shares], errors: Errors | None = None) -> dict[str, Estimate]:
        population = sums.weight if self.plan.sampled_population else self.plan.population
        both = None if errors is None else errors.shared + self.plan.state_error * errors.by_state
        estimates = {}
        for method, each in shares.items():
            weighted = _disturbed(each.weighted, both)
            states = weighted if each.states is each.weighted else _disturbed(each.states, both)
            estimates[method] = Estimate(states, weighted, population_mean(weighted, population))
        if self._anchor:
            states = self._anchored(self._anchor, sums, shares, population, errors)
            estimates["anchored"] = Estimate(states, states, population_mean(states, population))
        return estimates

    def _anchored(
        self, anchor: Anchor, sums: Sums, shares: dict[str, Shares], population: Floats, errors: Errors | None
    ) -> Floats:
        shared, by_state = errors or (None, None)
        since_recalled = None
        if self._recalls.any():
            recalled = sums.recalled * ratio(1, sums.recalled.sum(0) * self._recalls)
            since_recalled = _disturbed(shares["own"].weighted, shared) - recalled
        swing = anchor.national_swing(_disturbed(shares[self.main].weighted, shared), since_recalled, population)
        if errors is None:
            return anchor.shares(swing + anchor.local_swing(shares[self.main].states, population), None)
        # A draw's state error already holds the noise of the local swing, so that keeps its point value.
        local = anchor.local_swing(self._point_shares[self.main].states, self.plan.population)
        return anchor.shares(swing + local, by_state)


def _disturbed(shares: Floats, errors: Floats | None) -> Floats:
    return shares if errors is None else with_error(shares, errors)
