"""Each wave's point forecasts, with the refusals and remarks that they call for."""

from collections.abc import Iterator

import numpy as np

from bbcast.commands.study import Study
from bbcast.errors import BbcastError, listed, wave_name
from bbcast.io.problems import Log
from bbcast.methods import METHODS, RECOMMENDED
from bbcast.methods.core.forecast import WaveForecasts
from bbcast.methods.core.model import Model
from bbcast.stats.nation import ENOUGH_COVERED, covered


def point_forecasts(study: Study, national: bool, for_draws: bool = False) -> Iterator[WaveForecasts]:
    """One wave at a time. It refuses a wave that has no forecast of any state or, if `national`, of the nation."""
    seen = {RECOMMENDED}
    for wave in study.each_wave("Forecasting"):
        forecasts = WaveForecasts.of(Model(study.sample(wave, for_draws)))
        if not any(each.recommended.any() for each in forecasts.states):
            raise BbcastError(f"every turnout in {wave_name(wave.label)} is 0", "Check the turnout columns", wave.files)
        if national and (refusal := national_refusal(forecasts, study.log)):
            raise refusal
        _remark(study, forecasts.model, national)
        seen |= {forecast.method for forecast in forecasts.kept(national)}
        yield forecasts
    if absent := sorted(study.settings.methods - seen):
        cause = f"there is no {absent[0]} forecast, which needs {METHODS[absent[0]].needs}"
        raise BbcastError(cause, "Supply that, or choose another --method")


def national_refusal(forecasts: WaveForecasts, log: Log) -> BbcastError | None:
    """Why the wave has no national forecast, if it has none. If only some methods have none, a note says so."""
    model, wave = forecasts.model, forecasts.model.sample.wave
    name = wave_name(wave.label)
    if not any(each.recommended.any() for each in forecasts.nation):
        estimates = [estimate for method, estimate in model.point.items() if not METHODS[method].yardstick]
        most = max(covered(each.weighted, model.sample.region_sizes) for each in estimates)
        cause = f"{name} covers {int(100 * most)}% of the population; the nation needs {ENOUGH_COVERED:.0%}"
        cure = "Use bbcast forecast for its regions"
        election = model.sample.election
        if election.population is None and election.baseline and election.baseline.votes is None:
            cure += ", or give --population, since a baseline in shares does not show their sizes"
        return BbcastError(cause, cure, wave.files)
    in_nation = {each.method for each in forecasts.nation}
    lacking = [each.method for each in forecasts.states if each.n is not None and each.method not in in_nation]
    if lacking:
        log.note(f"No national forecast by {listed(lacking)} in {name}: too little of the population is covered.")
    return None


def _remark(study: Study, model: Model, national: bool) -> None:
    log, label = study.log, model.sample.wave.label
    if study.settings.baseline is not None and model.swing is None:
        _require_usable_baseline(study)
        log.warn(f"--baseline moves no forecast of {wave_name(label)}, as it has none of the polled regions.")
    for estimator in model.estimators.values():
        estimator.review(log)
    if not national and not model.sample.weighted_states:
        log.note("As in the paper, its methods forecast states without survey weights. --weighting all applies them.")


def _require_usable_baseline(study: Study) -> None:
    """Refuses a baseline that could anchor no wave."""
    baseline = study.election.baseline
    if baseline is None or not np.isnan(baseline.states).all():
        return
    if study.regions.whole:
        cause = "--baseline gives no national figure, and the poll has no state column"
        cure = "Give every region's votes, a row named Total, or --population. For a poll of one region, give --state"
    else:
        cause = "--baseline has no result for any region, and the poll has regions"
        cure = "Give a row for each region. To anchor only the nation, list the state column under ignore in a codebook"
    study.log.refuse(BbcastError(cause, cure))
