"""The anchored forecast: the last result, moved by a swing that weighs each source by how wrong it has been.

docs/anchored.md has the formulas and the reasons for the defaults.
"""

import math
from copy import copy
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.elections.align import Shares
from bbcast.errors import listed, wave_name
from bbcast.io.problems import Log
from bbcast.methods import bootstrap, fixed
from bbcast.methods.core.batch import Batch, Errors
from bbcast.methods.core.estimator import Estimate, Estimator
from bbcast.methods.core.priors import LEAST_SPREAD, expected_swing, main_options, priors_of
from bbcast.methods.core.sample import Sample
from bbcast.methods.core.signals import Level, Recall
from bbcast.methods.core.swing import Source, Swing
from bbcast.stats.nation import is_enough
from bbcast.stats.noise import normalised, off_the_ends, with_error
from bbcast.stats.regional import RegionalSwings, area_variance, is_regional, measured_spread, swing_scale
from bbcast.stats.swing import weigh
from bbcast.stats.third_options import ThirdOptions


class Area(NamedTuple):
    """The regions that are forecast: the nation's if the poll covers enough of it, and otherwise the polled ones."""

    inside: Bools
    shares: Floats  # of the regions inside, adding up to 1
    is_nation: bool


class Anchored(Estimator):
    """Its private arrays cover only the area's regions."""

    resamples = False

    def __init__(self, sample: Sample, baseline: Shares, area: Area) -> None:
        super().__init__(sample)
        priors = priors_of(sample)
        self._area = area
        self._lacking = np.isnan(baseline.states[0]) & (sample.people > 0)
        self._no_column = baseline.lacks
        self._baseline = baseline.states[:, area.inside]
        self._expected = expected_swing(sample, priors.pull)
        self._measure(sample)
        self._signals = {name: measure.signal for name, measure in self._measures.items()}
        self._precisions = {name: 1 / (each.sampling + sample.state_error**2) for name, each in self._signals.items()}
        self._noise = ratio(1, sum(self._precisions.values()), np.inf)

        point = self._swings(Batch(sample, sample.sums))
        sizes = self._level.signal.sizes
        self._scale = swing_scale(self._baseline, area.shares, point["level"][:, 0], sizes / sizes.sum())[:, None]
        means, departures = self._split(point)
        spread = priors.swing_spread
        if spread is None:
            spread = max(measured_spread(departures[:, 0], self._noise), LEAST_SPREAD)
        traits = sample.election.traits[:, area.inside]
        self._regions = RegionalSwings(area.shares, traits, self._baseline, self._noise, spread)
        self._weigh(means, priors.swing_error**2 + area_variance(area.shares, traits, spread))

        # An option stays out of a region where it did not stand, unless the poll finds it there now.
        found = (point["level"] > 0) & (sizes > 0)
        self._stands = (self._scale > 0) | (self._baseline[:, None] > 0) | found
        self._point = self._shares(point)
        self.swing = self._account(means)

    def _measure(self, sample: Sample) -> None:
        """Sets up the signals that this sample allows."""
        inside = self._area.inside
        mixture = bootstrap.estimator(sample) or fixed.estimator(sample)
        self._level = Level(sample, mixture, inside, self._baseline)
        self._measures: dict[str, Level | Recall] = {"level": self._level}
        self._recall = None
        if Recall.is_given(sample, inside):
            self._recall = Recall(sample, inside, self._baseline, priors_of(sample).recall_error)
            if self._recall.is_plausible:
                self._measures["recall"] = self._recall
        self.uses_past_vote = "recall" in self._measures

    def _weigh(self, means: dict[str, Floats], prior: float) -> None:
        """Settles how much each source counts in the area's swing, whose variance before any poll is `prior`."""
        sample, shares = self.sample, self._area.shares
        regional = sample.state_error**2 * float(shares @ shares)
        ordinary = weigh(self._signals, regional, prior, sample.drift)
        last = self._baseline @ shares
        gap = ordinary.poll(means).ravel() - self._expected
        self._third = ThirdOptions(main_options(sample, last), last == 0, gap, ordinary, prior)
        self._prior = prior + self._third.margin_variance
        self._weighing = weigh(self._signals, regional, self._prior, sample.drift)

    def weighed_like(self, other: Estimator) -> Estimator:
        assert isinstance(other, Anchored)
        twin = copy(other)
        twin.sample = self.sample
        twin._measure(self.sample)
        # A mean by the other's regional sizes keeps an oversample from being a move, but otherwise only adds noise.
        if twin._level.has_the_regional_mix_of(other._level):
            twin._signals = {name: measure.signal for name, measure in twin._measures.items()}
        return twin

    def estimate(self, batch: Batch) -> Estimate:
        shares = self._drawn(batch.errors) if batch.errors else self._shares(self._swings(batch))
        states = np.full((*shares.shape[:2], len(self._area.inside)), np.nan)
        states[..., self._area.inside] = shares
        nation = (shares @ self._area.shares)[..., None]
        return Estimate(states, states, nation if self._area.is_nation else np.full_like(nation, np.nan))

    def _drawn(self, normals: Errors) -> Floats:
        """The weights allow for sampling already, so a full draw is the point forecast and what it leaves unknown."""
        errors = self._regions.errors(normals.by_state[..., self._area.inside], normals.rng)
        errors += math.sqrt(self._area_variance) * normals.shared
        shares = self._point
        if math.isfinite(self._prior):
            third_errors = self._third.errors(self._weighing)[:, None, None]
            moves = third_errors * normals.rng.standard_normal(normals.shared.shape)
            shares = normalised(shares + moves * self._scale)
        return with_error(shares, errors, self._error_sizes)

    @cached_property
    def _area_variance(self) -> float:
        """Errors shrink in a lopsided race. The sampling variance has done so already, so that is undone first."""
        shares = off_the_ends(self._point[:, 0] @ self._area.shares, 1 / self._level.effective.sum())
        shrinkage = min(2 * (1 - float(shares @ shares)), 1)
        return self._weighing.variance + self._weighing.sampling * (1 / shrinkage - 1)

    @cached_property
    def _error_sizes(self) -> Floats:
        """The shares that errors scale with. Only a regional party is sure to stay out of a contested region."""
        national = ~is_regional(self._baseline, self._area.shares)[:, None, None]
        uncontested = self._stands.sum(0) < 2
        variance = self._area_variance + self._regions.variance
        return off_the_ends(self._point, variance * (self._stands | national | uncontested))

    def _swings(self, batch: Batch) -> dict[str, Floats]:
        return {name: measure.swings(batch) for name, measure in self._measures.items()}

    def _split(self, swings: dict[str, Floats]) -> tuple[dict[str, Floats], Floats]:
        """Each signal's overall mean, and how far each region departs from those means, over both signals."""
        means = {name: signal.mean(swings[name]) for name, signal in self._signals.items()}
        total = np.zeros(swings["level"].shape)
        for name, precision in self._precisions.items():
            total += precision * np.nan_to_num(swings[name] - means[name] * self._scale)
        return means, total * np.where(np.isfinite(self._noise), self._noise, 0)

    def _area_swing(self, means: dict[str, Floats]) -> Floats:
        expected, trust = self._expected[:, None, None], self._weighing.trust
        gap = self._weighing.poll(means) - expected
        return expected + trust * gap + self._third.extra_swing((1 - trust) * gap)

    def _shares(self, swings: dict[str, Floats]) -> Floats:
        means, departures = self._split(swings)
        moved = self._area_swing(means) * self._scale + self._regions.expected(departures)
        return normalised((self._baseline[:, None] + moved) * self._stands)

    def _account(self, means: dict[str, Floats]) -> Swing:
        weighing, sources = self._weighing, []
        if math.isfinite(self._prior):
            sources.append(Source("expected", self._expected, math.sqrt(self._prior), 1 - weighing.trust))
        for name, mean in means.items():
            sources.append(Source(name, mean.ravel(), math.sqrt(weighing.variances[name]), weighing.weights[name]))
        sources.append(Source("anchored", self._area_swing(means).ravel(), math.sqrt(weighing.variance), 1))
        baseline = self._baseline @ self._area.shares
        return Swing(
            "anchored",
            sources,
            weighing.trust,
            baseline,
            poll=normalised(baseline[:, None] + means["level"][:, 0])[:, 0],
            forecast=self._point[:, 0] @ self._area.shares,
            recalled=self._recall.recalled if self._recall else None,
            recalled_baseline=self._recall.baseline if self._recall else None,
        )

    @property
    def weighted_states(self) -> bool:
        return True

    def respondents(self, weighted: bool) -> Floats:
        answered = self.sample.answered(weighted).max(0)
        complete: Floats = np.minimum(self.sample.complete, answered)
        return np.where(complete > 0, complete, answered)

    def effective(self, weighted: bool, pooled: Bools | None = None) -> Floats:
        return np.asarray(self._level.effective if pooled is None else super().effective(weighted, pooled))

    def degrees_of_freedom(self) -> Floats:
        """A state's move is mostly the whole area's."""
        return np.full(len(self._area.inside), self._level.effective.sum())

    def review(self, log: Log) -> None:
        election = self.sample.election
        if election.regions.us and not self.sample.settings.election and {"dem", "rep"} <= set(election.options):
            log.note(
                "The anchored forecast has its defaults for any race. A presidential race does better with its own: "
                "add --election us-president-2028, or the poll's year. With --baseline, that serves any year."
            )
        if self._lacking.any():
            names = self.sample.election.names[self._lacking]
            log.warn(f"Left out of the anchored forecast, having no baseline: {listed(names)}.")
        if self._recall:
            self._review_recall(self._recall, log)

    def _review_recall(self, recall: Recall, log: Log) -> None:
        options, refiling = self.sample.election.options, recall.refiling
        unlisted = listed(compress(options, refiling.unlisted))
        strange = [option for option in compress(options, refiling.not_in_baseline) if option in self._no_column]
        if strange and self.sample.settings.baseline is not None:
            log.warn(
                f"People recall voting for {listed(strange)}, which the baseline lacks. If it has those votes under "
                "another name, rename that column as the poll does."
            )
        if not recall.is_plausible:
            cause = f"the recalled margin is {100 * recall.gap:.0f} points from the baseline's"
            if refiling.lacks_voters:
                cause = f"hardly anyone recalls voting for {unlisted}"
            elif refiling.is_mostly_spread:
                cause = "most people recall a party that the baseline or the poll lacks"
            log.warn(
                f"Left out past_vote in {wave_name(self.sample.wave.label)}: {cause}. Check that it is coded for every "
                "option, and that it asks about the baseline's election."
            )
        elif unlisted and refiling.has_other:
            log.note(f"Hardly anyone recalls voting for {unlisted}, so its voters are taken to have answered other.")


def _area(sample: Sample, baseline: Shares) -> Area | None:
    """None if no polled region has a baseline."""
    known = ~np.isnan(baseline.states[0])
    polled = known & sample.has_answers(weighted=True).any(0)
    if not polled.any():
        return None
    sizes = sample.region_sizes
    if baseline.votes is not None:
        sizes = np.nan_to_num(baseline.votes)
        if sample.election.population is not None:
            sizes = sizes * (sample.election.population > 0)
    if not sizes[polled].any():
        sizes = sample.sizes.weight
    is_nation = is_enough(float(sizes[polled].sum() / sizes.sum()))
    inside = known if is_nation else polled
    if baseline.votes is None and sample.election.population is None:
        sizes = sample.population  # a guess at an unpolled region's size serves only to judge the coverage
    return Area(inside, sizes[inside] / sizes[inside].sum(), is_nation)


def estimator(sample: Sample) -> Anchored | None:
    baseline = sample.election.baseline
    area = _area(sample, baseline) if baseline else None
    return Anchored(sample, baseline, area) if baseline and area else None
