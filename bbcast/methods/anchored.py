"""The anchored forecast: the last result, moved by a swing that weighs each source by how wrong it has been.

docs/anchored.md has the formulas and the reasons for the defaults.
"""

import math
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.elections.align import Shares
from bbcast.errors import listed
from bbcast.io.problems import Log
from bbcast.methods import bootstrap, fixed
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Estimate, Estimator
from bbcast.methods.core.sample import Sample
from bbcast.methods.core.signals import Level, Recall
from bbcast.methods.core.swing import Source, Swing
from bbcast.stats.nation import is_enough
from bbcast.stats.noise import normalised, with_error
from bbcast.stats.regional import RegionalSwings, area_variance, measured_spread, swing_scale
from bbcast.stats.swing import weigh

_LEAST_SPREAD = 0.04


class Priors(NamedTuple):
    """What is known of swings before any poll, as fractions of a margin."""

    recall_error: float
    swing_error: float
    swing_spread: float | None  # None to measure it from the poll
    pull: float  # how much of the last national margin is expected to fade


_US_PRESIDENT = Priors(recall_error=0.05, swing_error=0.06, swing_spread=_LEAST_SPREAD, pull=0.75)
_ELSEWHERE = Priors(recall_error=0.10, swing_error=math.inf, swing_spread=None, pull=0)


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
        priors = _priors(sample)
        self._area = area
        self._lacking = np.isnan(baseline.states[0]) & (sample.people > 0)
        self._baseline = baseline.states[:, area.inside]
        self._scale = swing_scale(self._baseline, area.shares)[:, None]
        self._expected = _expected_swing(sample, baseline, priors.pull)

        mixture = bootstrap.estimator(sample) or fixed.estimator(sample)
        self._level = Level(sample, mixture, area.inside, self._baseline)
        self._measures: dict[str, Level | Recall] = {"level": self._level}
        self._recall = None
        if Recall.is_given(sample, area.inside):
            self._recall = Recall(sample, area.inside, self._baseline, priors.recall_error)
            if self._recall.is_plausible:
                self._measures["recall"] = self._recall
        self.uses_past_vote = "recall" in self._measures
        signals = {name: measure.signal for name, measure in self._measures.items()}
        self._precisions = {name: 1 / (each.sampling + sample.state_error**2) for name, each in signals.items()}
        self._noise = ratio(1, sum(self._precisions.values()), np.inf)

        point = self._swings(Batch(sample, sample.sums))
        means, departures = self._split(point)
        spread = priors.swing_spread
        if spread is None:
            spread = max(measured_spread(departures[:, 0], self._noise), _LEAST_SPREAD)
        traits = sample.election.traits[:, area.inside]
        self._regions = RegionalSwings(area.shares, traits, self._baseline, self._noise, spread)
        self._prior = priors.swing_error**2 + area_variance(area.shares, traits, spread)
        regional = sample.state_error**2 * float(area.shares @ area.shares)
        self._weighing = weigh(signals, regional, self._prior, sample.drift)

        # An option stays out of a region where it did not stand, unless the poll finds it there now.
        found = (point["level"] > 0) & (self._level.signal.sizes > 0)
        self._stands = (self._scale > 0) | (self._baseline[:, None] > 0) | found
        self._point = self._shares(point)
        self.swing = self._account(means)

    def estimate(self, batch: Batch) -> Estimate:
        if batch.errors is not None:
            # The weights allow for sampling already, so a full draw is the point forecast and what it leaves unknown.
            errors = self._regions.errors(batch.errors.by_state[..., self._area.inside], batch.errors.rng)
            errors += np.sqrt(self._weighing.variance) * batch.errors.shared
            shares = with_error(self._point, errors)
        else:
            shares = self._shares(self._swings(batch))
        states = np.full((*shares.shape[:2], len(self._area.inside)), np.nan)
        states[..., self._area.inside] = shares
        nation = (shares @ self._area.shares)[..., None]
        return Estimate(states, states, nation if self._area.is_nation else np.full_like(nation, np.nan))

    def _swings(self, batch: Batch) -> dict[str, Floats]:
        return {name: measure.swings(batch) for name, measure in self._measures.items()}

    def _split(self, swings: dict[str, Floats]) -> tuple[dict[str, Floats], Floats]:
        """Each signal's overall mean, and how far each region departs from those means, over both signals."""
        means = {name: measure.signal.mean(swings[name]) for name, measure in self._measures.items()}
        total = np.zeros(swings["level"].shape)
        for name, precision in self._precisions.items():
            total += precision * np.nan_to_num(swings[name] - means[name] * self._scale)
        return means, total * np.where(np.isfinite(self._noise), self._noise, 0)

    def _area_swing(self, means: dict[str, Floats]) -> Floats:
        swing = (1 - self._weighing.trust) * self._expected[:, None, None]
        for name, weight in self._weighing.weights.items():
            swing = swing + weight * means[name]
        return swing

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
        if self._lacking.any():
            names = self.sample.election.names[self._lacking]
            log.warn(f"Left out of the anchored forecast, having no baseline: {listed(names)}.")
        if self._recall and not self._recall.is_plausible:
            log.warn(
                f"Left out past_vote in wave {self.sample.wave.label}: the recalled margin is "
                f"{100 * self._recall.gap:.0f} points from the baseline's. Check that it is coded for every option, "
                "and that it asks about the baseline's election."
            )


def _priors(sample: Sample) -> Priors:
    """The defaults for this kind of election, unless the settings give others."""
    settings = sample.settings
    priors = _US_PRESIDENT if sample.election.presidential else _ELSEWHERE
    if settings.recall_error is not None:
        priors = priors._replace(recall_error=settings.recall_error / 100)
    if settings.swing_error is not None:
        priors = priors._replace(swing_error=settings.swing_error / 100)
    if settings.swing_spread is not None:
        priors = priors._replace(swing_spread=settings.swing_spread / 100)
    # A poll without regions is of the nation, which cannot swing apart from itself.
    return priors._replace(swing_spread=0) if sample.election.regions.whole else priors


def _expected_swing(sample: Sample, baseline: Shares, pull: float) -> Floats:
    """The swing before any poll, by option: part of the last national margin goes back toward a tie."""
    options = sample.election.options
    signs = np.array([{"dem": 1.0, "rep": -1.0}.get(option, 0) for option in options])
    margin = float(np.nan_to_num(signs @ baseline.nation))
    return np.asarray(-pull * margin / 2 * signs)


def _area(sample: Sample, baseline: Shares) -> Area | None:
    """None if no polled region has a baseline."""
    known = ~np.isnan(baseline.states[0])
    polled = known & sample.has_answers(weighted=True).any(0)
    if not polled.any():
        return None
    sizes = sample.population
    if baseline.votes is not None:
        sizes = np.nan_to_num(baseline.votes)
        if sample.election.population is not None:
            sizes = sizes * (sample.election.population > 0)
    if not sizes[polled].any():
        sizes = sample.sizes.weight
    is_nation = is_enough(float(sizes[polled].sum() / sizes.sum()))
    inside = known if is_nation else polled
    return Area(inside, sizes[inside] / sizes[inside].sum(), is_nation)


def estimator(sample: Sample) -> Anchored | None:
    baseline = sample.election.baseline
    area = _area(sample, baseline) if baseline else None
    return Anchored(sample, baseline, area) if baseline and area else None
