"""Each wave's forecasts by every method, in one shape, so that tables and scores are written once."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Random, ratio
from bbcast.commands.study import Study
from bbcast.elections.align import Shares
from bbcast.errors import BbcastError, listed
from bbcast.settings.method import METHODS
from bbcast.stats.methods import PLAIN, WEIGHTED, Forecaster, Plan
from bbcast.stats.nation import ENOUGH_COVERED, covered, is_enough
from bbcast.stats.poll import Answers, Poll
from bbcast.stats.summary import summarise
from bbcast.survey.wave import Wave

_BEST_FIRST = ("anchored", "bootstrap", "fixed", "winner", "social", "own")
_NEEDS = {
    "bootstrap": "the winner question and one other",
    "fixed": "the own and social questions without winner",
    "frozen": "--params, the winner question and one other",
    "anchored": f"a baseline by region, and a poll whose regions hold {ENOUGH_COVERED:.0%} of the population",
    "polls": "--polls, or an --election that has a poll average",
    "baseline": "--baseline, or an --election that has one",
}


class Forecast(NamedTuple):
    """Shares as fractions, NaN where there are none. The nation is one state."""

    method: str
    point: Floats  # (option, state)
    draws: Floats | None = None  # (option, draw, state)
    n: Floats | None = None
    covered: float | None = None
    recommended: bool = False


class WaveForecasts(NamedTuple):
    wave: Wave
    forecaster: Forecaster
    states: list[Forecast]
    nation: list[Forecast]
    methods: set[str]  # what --method keeps; all if empty

    def of(self, national: bool, kept: bool = True) -> list[Forecast]:
        forecasts, keep = self.nation if national else self.states, self.methods if kept else set()
        return [f for f in forecasts if not keep or f.method in keep or (f.recommended and "recommended" in keep)]


def forecaster_for(study: Study, wave: Wave, draws: bool = False) -> Forecaster:
    settings, election = study.settings, study.election
    summary = summarise(_poll(wave, len(study.regions)), draws)
    on_states = settings.weighting == "all" or (settings.weighting == "auto" and not study.is_national(summary.people))
    # A poll of one region says nothing of how a baseline's regions moved.
    baseline = None if election.baseline is None or study.regions.whole else election.baseline.states[:, None]
    plan = Plan(
        population=study.population(wave),
        weighted_states=on_states or wave.weight is None,
        sampled_population=election.population is None,
        pooled_slopes=settings.slopes == "pooled",
        frozen=study.frozen,
        baseline=baseline,
        swing_spread=settings.swing_spread / 100,
        shared_error=settings.shared_error / 100,
        state_error=0 if study.regions.whole else settings.state_error / 100,
    )
    return Forecaster(summary, plan)


def _poll(wave: Wave, regions: int) -> Poll:
    questions = {
        name: Answers(wave.boxes(name), wave.numbers(f"{name}_turnout")) for name in wave.questions if name != "winner"
    }
    if wave.asks("winner"):
        questions["winner"] = Answers(wave.boxes("winner"))
    past_vote = wave.codes("past_vote") if wave.asks("past_vote") and "own" in questions else None
    return Poll(wave.region, regions, questions, wave.weight, past_vote)


def random_numbers(study: Study) -> Random:
    """The same for every wave, so that adding or renaming a wave moves no other's intervals."""
    return np.random.Generator(np.random.SFC64(study.settings.seed))


def forecast_waves(study: Study, national: bool, wanted: Collection[str]) -> Iterator[WaveForecasts]:
    """One wave at a time, so that only its draws are held."""
    settings = study.settings
    draws = settings.draws > 0 and bool(set(wanted) - {"change"})  # that table makes its own
    seen: set[str] = set()
    for wave in study.each_wave("Forecasting"):
        forecaster = forecaster_for(study, wave, settings.draws > 0 and bool(wanted))
        drawn = _draws(study, forecaster, not national or "college" in wanted) if draws else ({}, {})
        states, nation = _methods(forecaster, *drawn)
        if not (nation if national else states):
            raise _no_forecast(wave, forecaster)
        for_states, for_nation = _yardsticks(study, wave, forecaster)
        made = WaveForecasts(
            wave, forecaster, _ranked(states + for_states), _ranked(nation + for_nation), settings.methods
        )
        _remark(
            study, made, national, [each.method for each in states if each.method not in {n.method for n in nation}]
        )
        seen |= {forecast.method for forecast in made.of(national)}
        yield made
    if method := min(settings.methods - seen - {"recommended"}, default=None):
        needs = _NEEDS.get(method, f"the {method}_<option> columns")
        raise BbcastError(
            f"there is no {method} forecast, which needs {needs}", "Supply that, or choose another --method"
        )


def _draws(study: Study, forecaster: Forecaster, keep_states: bool) -> tuple[dict[str, Floats], dict[str, Floats]]:
    states: dict[str, list[Floats]] = {}
    nation: dict[str, list[Floats]] = {}
    for batch in forecaster.draws(study.settings.draws, random_numbers(study), keep_states):
        for method, estimate in batch.items():
            nation.setdefault(method, []).append(estimate.nation)
            if keep_states:
                states.setdefault(method, []).append(estimate.states)
    return _joined(states), _joined(nation)


def _joined(batches: dict[str, list[Floats]]) -> dict[str, Floats]:
    return {method: np.concatenate(batches.pop(method), axis=1) for method in list(batches)}


def _methods(
    forecaster: Forecaster, state_draws: dict[str, Floats], national_draws: dict[str, Floats]
) -> tuple[list[Forecast], list[Forecast]]:
    states, nation = [], []
    for method, estimate in forecaster.point.items():
        if not np.isnan(estimate.states).all():
            n = forecaster.respondents(method, WEIGHTED if forecaster.plan.weighted_states else PLAIN)
            states.append(Forecast(method, estimate.states[:, 0], state_draws.get(method), n))
        fraction = covered(estimate.weighted, forecaster.plan.population)
        if is_enough(fraction):
            counted = ~np.isnan(estimate.weighted[0, 0]) & (forecaster.plan.population > 0)
            n = (forecaster.respondents(method, WEIGHTED) @ counted)[None]
            nation.append(Forecast(method, estimate.nation[:, 0], national_draws.get(method), n, fraction))
    return states, nation


def _yardsticks(study: Study, wave: Wave, forecaster: Forecaster) -> tuple[list[Forecast], list[Forecast]]:
    polled = ratio(forecaster.summary.people, forecaster.summary.people)
    tables: dict[str, Shares | None] = {
        "polls": study.election.polls_for(wave.label),
        "baseline": study.election.baseline,
    }
    return (
        [Forecast(method, shares.states * polled) for method, shares in tables.items() if shares],
        [Forecast(method, shares.nation[:, None]) for method, shares in tables.items() if shares],
    )


def _ranked(forecasts: list[Forecast]) -> list[Forecast]:
    """In order, with the recommended one marked."""
    by_method = {each.method: each for each in forecasts if not np.isnan(each.point).all()}
    best = next((method for method in _BEST_FIRST if method in by_method), None)
    return [by_method[m]._replace(recommended=m == best) for m in METHODS if m in by_method]


def _no_forecast(wave: Wave, forecaster: Forecaster) -> BbcastError:
    most = max(covered(each.weighted, forecaster.plan.population) for each in forecaster.point.values())
    if all(np.isnan(each.states).all() for each in forecaster.point.values()):
        return BbcastError(f"every turnout in wave {wave.label} is 0", "Check the turnout columns", wave.files)
    cause = f"wave {wave.label} covers {int(100 * most)}% of the population; the nation needs {ENOUGH_COVERED:.0%}"
    return BbcastError(cause, "Use bbcast forecast for its regions", wave.files)


def _remark(study: Study, made: WaveForecasts, national: bool, not_national: list[str]) -> None:
    if national and not_national:
        methods = listed(not_national)
        study.log.note(
            f"No national forecast by {methods} in wave {made.wave.label}: too little of the population is covered."
        )
    if study.settings.baseline is not None and "anchored" not in made.forecaster.point:
        study.log.note(f"No anchored forecast, which needs {_NEEDS['anchored']}.")
    elif "anchored" in made.forecaster.point:
        unanchored = np.isnan(made.forecaster.point["anchored"].states[0, 0]) & (made.forecaster.summary.people > 0)
        if unanchored.any():
            study.log.warn(f"Left out of the anchored forecast, having no baseline: {listed(study.names[unanchored])}.")
    if not national and not made.forecaster.plan.weighted_states:
        study.log.note("Survey weights were left off the states, as in the paper; --weighting all applies them.")
