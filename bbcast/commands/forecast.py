"""The tables of `forecast` and `national`, which differ in little but a state column."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from bbcast.arrays import Floats, Ints
from bbcast.commands.change import change_rows
from bbcast.commands.college import college_rows, drawn_votes
from bbcast.commands.forecasts import Forecast, WaveForecasts, forecast_waves
from bbcast.commands.intervals import interval
from bbcast.commands.scoring import NEEDS_RESULTS, national_accuracy, share_error, state_accuracy
from bbcast.commands.study import Study
from bbcast.result import Result, Rows, columns, frame


def forecast_tables(study: Study, wanted: Collection[str], national: bool) -> Result:
    rows: dict[str, Rows] = {name: [] for name in ("main", "shares", "change", "draws", "college")}
    missing = _missing(study)
    making = [name for name in wanted if name not in missing]
    previous: WaveForecasts | None = None
    won: dict[str, Floats | None] = {}  # ends as the last wave's electoral votes, for the report's histogram
    for made in forecast_waves(study, national, making):
        for forecast in made.of(national):
            shown = np.zeros(1, int) if national else study.in_order(~np.isnan(forecast.point[0]))
            about = {"wave": made.wave.label, "state": study.names[shown], "method": forecast.method}
            rows["main"].append(about | _main_columns(study, forecast, shown, national))
            if "shares" in making:
                rows["shares"].append(_each(about, len(forecast.point)) | _share_columns(study, forecast, shown))
            if "draws" in making and forecast.draws is not None:
                rows["draws"].append(_each(about, study.settings.draws) | _draw_columns(study, forecast, shown))
        if "change" in making and previous:
            rows["change"] += change_rows(study, previous, made, national)
        if "college" in making:
            won = {each.method: drawn_votes(study, made.wave.label, each) for each in made.of(national=False)}
            rows["college"] += college_rows(study, made.wave.label, won)
        previous = made

    schemas = _schemas(study.election.options, national)
    tables = {name: _by_state(study, frame(schemas[name], rows[name])) for name in rows if name in ("main", *wanted)}
    tables["national" if national else "states"] = tables["main"]
    if "accuracy" in wanted:
        tables["accuracy"] = (national_accuracy if national else state_accuracy)(tables["main"])
    recalled = made.forecaster.summary.terms.poll.past_vote is not None
    return study.result({name: tables[name] for name in wanted}, missing, college_draws=won, recalled=recalled)


def _missing(study: Study) -> dict[str, str]:
    election, missing = study.election, {}
    if election.results is None:
        missing["accuracy"] = NEEDS_RESULTS
    if election.margin is None or len(study.waves) < 2:
        missing["change"] = "two waves or more" if election.margin else "--margin, to say whose lead to follow"
    if not study.settings.draws:
        missing["draws"] = missing["college"] = "--draws above 0"
    if election.electoral_votes is None:
        missing["college"] = "a state column, and --electoral-votes or a presidential --election"
    return missing


def _schemas(options: Collection[str], national: bool) -> dict[str, dict[str, type[pl.DataType]]]:
    state = [] if national else ["state"]
    shares = [f"share_{option}" for option in options]
    scores = ["margin", "margin_low", "margin_high", "p_lead", "actual_margin", "margin_error", "share_error"]
    counts = ["n", "population_covered"] if national else ["n"]
    return {
        "main": columns("wave", *state, "method", "recommended", *counts, *shares, *scores),
        "shares": columns("wave", *state, "method", "option", "share", "low", "high"),
        "change": columns("wave", "previous", *state, "method", "change", "se", "p", "overlap"),
        "draws": columns("wave", "state", "method", "draw", *shares),
        "college": columns("wave", "method", "option", "votes", "low", "high", "p_majority"),
    }


def _main_columns(study: Study, forecast: Forecast, shown: Ints, national: bool) -> dict[str, Any]:
    election, point = study.election, forecast.point[:, shown]
    made: dict[str, Any] = {f"share_{option}": 100 * row for option, row in zip(election.options, point, strict=True)}
    made["recommended"], made["population_covered"] = forecast.recommended, forecast.covered
    made["n"] = None if forecast.n is None else forecast.n[shown]
    made["margin"] = 100 * election.margin_of(point)
    if forecast.draws is not None and election.margin:
        margins = 100 * election.margin_of(forecast.draws)[:, shown]
        made["margin_low"], made["margin_high"] = interval(margins, study.settings.level)
        made["p_lead"] = (margins > 0).mean(0)
    if results := election.results:
        actual = results.nation[:, None] if national else results.states[:, shown]
        made["actual_margin"] = 100 * election.margin_of(actual)
        made["margin_error"] = made["margin"] - made["actual_margin"]
        made["share_error"] = 100 * share_error(point, actual, election.options, results.lacks)
    return made


def _each(about: dict[str, Any], times: int) -> dict[str, Any]:
    return about | {"state": about["state"].repeat(times)}


def _share_columns(study: Study, forecast: Forecast, shown: Ints) -> dict[str, Any]:
    made = {"option": np.tile(np.array(study.election.options, object), len(shown))}
    made["share"] = 100 * forecast.point[:, shown].T.ravel()
    if forecast.draws is not None:
        ends = interval(forecast.draws[:, :, shown].transpose(1, 2, 0), study.settings.level)
        made["low"], made["high"] = (100 * end.ravel() for end in ends)
    return made


def _draw_columns(study: Study, forecast: Forecast, shown: Ints) -> dict[str, Any]:
    assert forecast.draws is not None
    by_option = zip(study.election.options, forecast.draws, strict=True)
    made = {f"share_{option}": 100 * draws[:, shown].T.ravel() for option, draws in by_option}
    return made | {"draw": np.tile(np.arange(study.settings.draws) + 1, len(shown))}


def _by_state(study: Study, table: pl.DataFrame) -> pl.DataFrame:
    """Within each wave, a state's rows stand together."""
    if "state" not in table.columns or table.is_empty():
        return table
    order = study.names[study.in_order(np.ones(len(study.regions), bool))].tolist()
    return table.sort(pl.col("wave").rle_id(), pl.col("state").cast(pl.Enum(order)), maintain_order=True)
