"""The anchored forecast: the last result, moved by the national swing and a little by the state's own poll."""

import numpy as np

from bbcast.arrays import Bools, Floats, ratio
from bbcast.errors import listed
from bbcast.io.problems import Log
from bbcast.methods import bootstrap, fixed
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Average, Estimate, Estimator, Mixture, Question
from bbcast.methods.core.sample import Sample
from bbcast.stats.anchor import Anchor, trust
from bbcast.stats.fit import degrees_of_freedom
from bbcast.stats.nation import covered, is_enough, population_mean
from bbcast.stats.noise import normalised, with_error


class Anchored(Estimator):
    def __init__(self, sample: Sample, main: Average, baseline: Floats) -> None:
        super().__init__(sample)
        self._main, point = main, Batch(sample, sample.sums)
        self._point = normalised(main.shares(point, sample.weighted_states))
        covariance = ratio(sample.moments.cross.sum((2, 3)), degrees_of_freedom(sample.complete), 1)
        weights = main.weights(point) if isinstance(main, Mixture) else np.eye(3)[sample.positions[0], :, None, None]
        spread = sample.settings.swing_spread / 100
        trusted = trust(weights, covariance, sample.complete, spread, sample.state_error)
        self._anchor = Anchor(baseline, np.where(np.isnan(self._point[0]), 0, trusted), spread)

    def estimate(self, batch: Batch) -> Estimate:
        sample, anchor, errors = self.sample, self._anchor, batch.errors

        def disturbed(shares: Floats) -> Floats:
            shares = normalised(shares)
            return with_error(shares, errors.shared * sample.settings.shared_error / 100) if errors else shares

        since_recalled = None
        if (recalls := sample.sizes.recalled > 1e-150).any():
            recalled = batch.sums.recalled * ratio(1, batch.sums.recalled.sum(0) * recalls)
            since_recalled = disturbed(batch.questions(True)[0]) - recalled
        swing = anchor.national_swing(disturbed(self._main.shares(batch, True)), since_recalled, batch.population)
        if errors:
            states = anchor.shares(swing + anchor.local_swing(self._point, sample.population), errors.by_state)
        else:
            local = normalised(self._main.shares(batch, sample.weighted_states))
            states = anchor.shares(swing + anchor.local_swing(local, batch.population), None)
        return Estimate(states, states, population_mean(states, batch.population))

    def respondents(self, weighted: bool) -> Floats:
        return self._main.respondents(weighted)

    def effective(self, weighted: bool, pooled: Bools | None = None) -> Floats:
        return np.full(self.sample.poll.regions, super().effective(True).sum())

    def remark(self, log: Log) -> None:
        lacking = np.isnan(self._anchor.baseline[0, 0]) & (self.sample.people > 0)
        if lacking.any():
            log.warn(
                f"Left out of the anchored forecast, having no baseline: {listed(self.sample.election.names[lacking])}."
            )


def estimator(sample: Sample) -> Anchored | None:
    if sample.election.baseline is None or sample.election.regions.whole:
        return None
    baseline = sample.election.baseline.states[:, None]
    main = bootstrap.estimator(sample) or fixed.estimator(sample) or Question(sample, sample.asked[0])
    moved = main.shares(Batch(sample, sample.sums), True) - baseline
    return Anchored(sample, main, baseline) if is_enough(covered(moved, sample.population)) else None
