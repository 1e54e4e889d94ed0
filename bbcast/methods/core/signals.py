"""The two ways in which a poll measures the swing since a baseline. Arrays cover the regions of an area."""

import math

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Mixture
from bbcast.methods.core.refiling import Refiling
from bbcast.methods.core.sample import TINY, Sample
from bbcast.stats.fit import degrees_of_freedom
from bbcast.stats.mix import mix
from bbcast.stats.noise import small_state_scale
from bbcast.stats.swing import respondent_variance, signal
from bbcast.stats.terms import Sums

# Real polls recall the last margin up to 15 points off, besides their sampling error.
_RECALL_TOLERANCE, _RECALL_STANDARD_ERRORS = 0.25, 3


class Level:
    """What the poll gives now, less the baseline."""

    def __init__(self, sample: Sample, mixture: Mixture | None, inside: Bools, baseline: Floats) -> None:
        self._sample, self._mixture, self._inside, self._baseline = sample, mixture, inside, baseline
        weights = self._weights(Batch(sample, sample.sums))[:, 0]
        within = sample.moments.cross.sum((2, 3))[np.ix_(sample.positions, sample.positions)]
        scatter = np.einsum("is,ij,js->s", weights, within, weights)
        variance = respondent_variance(scatter, degrees_of_freedom(sample.complete))
        sizes = (weights * sample.sizes.weighted).sum(0)
        # A mix is worth as many people as the least of its questions.
        effective = np.where(weights > 0, sample.effective(weighted=True), np.inf).min(0)
        self.effective = np.where(sizes > 0, effective, 0)
        error = sample.settings.shared_error / 100
        self.signal = signal(sizes[inside], self.effective[inside], variance[inside], error)

    def swings(self, batch: Batch) -> Floats:
        """By (option, draw, region); meaningless where the signal has no size."""
        shares = mix(self._weights(batch), np.nan_to_num(batch.questions(weighted=True)))
        return np.asarray(shares[..., self._inside] - self._baseline[:, None])

    def has_the_regional_mix_of(self, other: "Level") -> bool:
        """Whether the regions' shares of the two samples are no further apart than chance often puts them."""
        shares, other_shares = (each.signal.sizes / each.signal.sizes.sum() for each in (self, other))
        by_chance = math.sqrt(1 / self.effective.sum() + 1 / other.effective.sum())
        return bool(np.linalg.norm(shares - other_shares) <= 1.25 * by_chance)

    def _weights(self, batch: Batch) -> Floats:
        """On the questions asked, by draw and state. Where the mixture has none, those at hand count equally."""
        answered = self._sample.has_answers(weighted=True)
        equal = ratio(answered, answered.sum(0), 0)[:, None]
        if self._mixture is None:
            return equal
        mixed = answered.all(0) & (self._sample.complete > 0)
        return np.where(mixed, self._mixture.weights(batch)[self._sample.positions], equal)


class Recall:
    """Own intention less the recalled vote, among those who gave both."""

    def __init__(self, sample: Sample, inside: Bools, baseline: Floats, error: float) -> None:
        sums, sizes = sample.sums, sample.sizes.recalled[inside]
        self._inside = inside
        self._effective = ratio(sizes**2, sample.squares.recalled[inside], 0)
        switched = sums.switched[:, 0, inside]
        by_region = ratio(sums.switched_squares[0, 0, inside], sizes, 0) - (ratio(switched, sizes, 0) ** 2).sum(0)
        self._variance = respondent_variance(by_region @ self._effective, degrees_of_freedom(self._effective))
        self.signal = signal(sizes, self._effective, self._variance, error)
        self.baseline = baseline @ sizes / sizes.sum()
        self._people = float(sizes.sum() ** 2 / sample.squares.recalled[inside].sum())

        as_given = sums.recalled[:, 0, inside].sum(1) / sizes.sum()
        self.refiling = Refiling(sample.election.options, as_given, self.baseline, baseline, self._people)
        recalled, _ = self._refiled(sums)
        self.recalled = recalled.sum((1, 2)) / sizes.sum()

    def _refiled(self, sums: Sums) -> tuple[Floats, Floats]:
        """The sums of the recalled votes, and of the changes since, with the baseline's options."""
        recalled, switched = sums.recalled[..., self._inside], sums.switched[..., self._inside]
        outside = switched.sum(0)  # a change between two of the poll's options adds up to 0
        gains = self.refiling.gains(recalled, outside)
        return recalled + gains, switched - gains

    @staticmethod
    def is_given(sample: Sample, inside: Bools) -> bool:
        return bool((sample.sizes.recalled[inside] > TINY).any())

    @property
    def gap(self) -> float:
        """The widest gap between the recalled vote and the baseline, on the margin of any two options."""
        return float(np.ptp(self.recalled - self.baseline)) / max(1 - self.refiling.spread, TINY)

    @property
    def is_plausible(self) -> bool:
        """Otherwise the past votes must be miscoded, partial or of another election."""
        tolerance = _RECALL_TOLERANCE + _RECALL_STANDARD_ERRORS / math.sqrt(self._people)
        return self.gap <= tolerance and not (self.refiling.lacks_voters or self.refiling.is_mostly_spread)

    def swings(self, batch: Batch) -> Floats:
        """By (option, draw, region); meaningless where the signal has no size."""
        recalled, switched = self._refiled(batch.sums)
        swings = ratio(switched, recalled.sum(0))
        if batch.rng is None:
            return swings
        # As for the questions: resampling a handful of people is too narrow.
        noise = batch.rng.standard_normal(swings.shape)
        noise -= noise.mean(0)
        scale = np.sqrt(self._variance / 2 / (len(swings) - 1)) * small_state_scale(self._effective)
        return np.asarray(swings + scale * noise)
