"""The tables of `forecast` and `national`, which differ in little but a state column."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
import polars as pl

from bbcast.arrays import Floats
from bbcast.commands.study import Study
from bbcast.errors import BbcastError, listed
from bbcast.methods import METHODS, RECOMMENDED
from bbcast.methods.core.forecast import Draws, WaveForecasts, draws_of
from bbcast.methods.core.model import Model
from bbcast.outcomes.change import change_rows
from bbcast.outcomes.college import college_rows, drawn_votes
from bbcast.outcomes.scoring import NEEDS_RESULTS, national_accuracy, state_accuracy
from bbcast.outcomes.tables import draw_columns, main_columns, score_columns, share_columns, swing_columns
from bbcast.result import Result, Rows, Schema, columns, frame
from bbcast.stats.nation import ENOUGH_COVERED, covered


def forecast_tables(study: Study, wanted: Collection[str], national: bool) -> Result:
    """The `wanted` tables, of the nation or of each state."""
    election, level = study.election, study.settings.level
    missing = _missing(study)
    making = [name for name in wanted if name not in missing]
    rows: dict[str, Rows] = defaultdict(list)
    series = study.series
    next_waves = {earlier: wave for wave, earlier in series.previous.items()}
    awaiting: dict[str, Model] = {}  # the waves that a later one will be compared with
    college_draws: dict[str, dict[str, Floats]] = {}
    swings = {}
    for forecasts in forecast_waves(study, national, making):
        if swing := forecasts.model.swing:
            swings[forecasts.label] = swing
            rows["swing"].append({"wave": forecasts.label} | swing_columns(swing, election))
        _add_forecast_rows(rows, study, forecasts, making, national)
        if "change" in making:
            if earlier := series.previous.get(forecasts.label):
                rows["change"] += change_rows(awaiting[earlier], forecasts, national, study.log)
                if next_waves[earlier] == forecasts.label:
                    del awaiting[earlier]
            if forecasts.label in next_waves:
                awaiting[forecasts.label] = forecasts.model
        if "college" in making:
            won = drawn_votes(forecasts, study.log)
            rows["college"] += college_rows(forecasts.label, won, election.options, level)
            if any(poll[-1] == forecasts.label for poll in series.polls):
                college_draws[forecasts.label] = won

    tables = {}
    for name, schema in _schemas(election.options, national).items():
        if name == "main" or name in wanted:
            tables[name] = _by_state(study, frame(schema, rows[name]))
    tables["national" if national else "states"] = tables["main"]
    if "accuracy" in wanted:
        tables["accuracy"] = national_accuracy(tables["main"]) if national else state_accuracy(tables["main"])
    if not swings:
        missing["swing"] = METHODS["baseline"].needs
    details = study.details()._replace(college_draws=college_draws, swings=swings)
    return study.result({name: tables[name] for name in wanted}, missing, details)


def forecast_waves(study: Study, national: bool, wanted: Collection[str]) -> Iterator[WaveForecasts]:
    """Each wave's forecasts, with the draws that the `wanted` tables need. Only one wave's are held at a time."""
    settings = study.settings
    resampled = settings.draws > 0 and bool(wanted)
    needs_draws = resampled and bool(set(wanted) - {"change", "swing"})  # change makes its own
    seen = {RECOMMENDED}
    for wave in study.each_wave("Forecasting"):
        model = Model(study.sample(wave, resampled))
        draws = draws_of(model, for_states=not national or "college" in wanted) if needs_draws else Draws()
        forecasts = WaveForecasts.of(model, draws)
        if not any(each.recommended.any() for each in (forecasts.nation if national else forecasts.states)):
            raise _no_forecast(model)
        _remark(study, forecasts, national)
        seen |= {forecast.method for forecast in forecasts.kept(national)}
        yield forecasts
    if absent := sorted(settings.methods - seen):
        cause = f"there is no {absent[0]} forecast, which needs {METHODS[absent[0]].needs}"
        raise BbcastError(cause, "Supply that, or choose another --method")


def _add_forecast_rows(
    rows: dict[str, Rows], study: Study, forecasts: WaveForecasts, making: Collection[str], national: bool
) -> None:
    election, level = study.election, study.settings.level
    for forecast in forecasts.kept(national):
        shown = np.zeros(1, int) if national else election.in_order(forecast.kept(study.settings.methods))
        keys = {"wave": forecasts.label, "method": forecast.method}
        scores = score_columns(forecast, shown, election, national)
        rows["main"].append(keys | main_columns(forecast, shown, election, level) | scores)
        if "shares" in making:
            rows["shares"].append(keys | share_columns(forecast, shown, election, level))
        if "draws" in making and forecast.draws is not None:
            rows["draws"].append(keys | draw_columns(forecast, shown, election))


def _missing(study: Study) -> dict[str, str]:
    """What each table that cannot be made needs."""
    election, missing = study.election, {}
    if election.results is None:
        missing["accuracy"] = NEEDS_RESULTS
    if election.margin is None:
        missing["change"] = "--margin, to say whose lead to follow"
    elif len(study.waves) < 2:
        missing["change"] = "two waves or more"
    elif not study.series.previous:
        missing["change"] = "waves that share a region" if study.survey.ordered else "waves whose order is known"
    if not study.settings.draws:
        missing["draws"] = missing["college"] = "--draws above 0"
    if election.electoral_votes is None:
        missing["college"] = "a state column, and --electoral-votes or an --election for president from 2012 on"
    return missing


def _schemas(options: Collection[str], national: bool) -> dict[str, Schema]:
    state = [] if national else ["state"]
    shares = [f"share_{option}" for option in options]
    scores = ["margin", "margin_low", "margin_high", "p_lead", "actual_margin", "margin_error", "share_error"]
    more = columns("weighted", "effective_n") | {"leader": pl.String} | columns("leader_margin", "p_leader")
    counts = ["n", "population_covered"] if national else ["n"]
    return {
        "main": columns("wave", *state, "method", "recommended", *counts, *shares, *scores) | more,
        "shares": columns("wave", *state, "method", "option", "share", "low", "high"),
        "change": columns("wave", "previous", *state, "method", "change", "se", "p", "overlap"),
        "draws": columns("wave", "state", "method", "draw", *shares),
        "college": columns("wave", "method", "option", "votes", "low", "high", "p_majority"),
        "swing": columns("wave", "source", "swing", "error", "weight"),
    }


def _by_state(study: Study, table: pl.DataFrame) -> pl.DataFrame:
    """The table with each state's rows together, within each wave."""
    if "state" not in table.columns or table.is_empty():
        return table
    order = study.names[study.in_order(np.ones(len(study.regions), bool))].tolist()
    return table.sort(pl.col("wave").rle_id(), pl.col("state").cast(pl.Enum(order)), maintain_order=True)


def _no_forecast(model: Model) -> BbcastError:
    wave = model.sample.wave
    estimates = [estimate for method, estimate in model.point.items() if not METHODS[method].yardstick]
    if all(np.isnan(each.states).all() for each in estimates):
        return BbcastError(f"every turnout in wave {wave.label} is 0", "Check the turnout columns", wave.files)
    most = max(covered(each.weighted, model.sample.population) for each in estimates)
    cause = f"wave {wave.label} covers {int(100 * most)}% of the population; the nation needs {ENOUGH_COVERED:.0%}"
    return BbcastError(cause, "Use bbcast forecast for its regions", wave.files)


def _remark(study: Study, forecasts: WaveForecasts, national: bool) -> None:
    log, model = study.log, forecasts.model
    in_nation = {each.method for each in forecasts.nation}
    lacking = [each.method for each in forecasts.states if each.n is not None and each.method not in in_nation]
    if national and lacking:
        log.note(
            f"No national forecast by {listed(lacking)} in wave {forecasts.label}: "
            "too little of the population is covered."
        )
    if study.settings.baseline is not None and model.swing is None:
        log.note(f"--baseline moves no forecast of wave {forecasts.label}, as it has none of the polled regions.")
    for estimator in model.estimators.values():
        estimator.review(log)
    if not national and not model.sample.weighted_states:
        log.note("Survey weights were left off the states where weighted is false, as in the paper; see --weighting.")
