"""A forecast as rows: its margin with interval and score, its shares, and its draws."""

from typing import Any

import numpy as np

from bbcast.arrays import Ints
from bbcast.elections.election import Election
from bbcast.methods.core.forecast import Forecast
from bbcast.methods.core.swing import Swing
from bbcast.outcomes.leaders import leader_columns
from bbcast.outcomes.scoring import share_error
from bbcast.stats.intervals import interval

Columns = dict[str, Any]


def main_columns(forecast: Forecast, shown: Ints, election: Election, level: float) -> Columns:
    """A row for each state `shown`. The nation is the state 0 of a national forecast."""
    point = forecast.point[:, shown]
    columns: Columns = {
        "state": election.names[shown],
        "recommended": forecast.recommended[shown],
        "n": None if forecast.n is None else forecast.n[shown],
        "effective_n": None if forecast.effective_n is None else forecast.effective_n[shown],
        "weighted": forecast.weighted,
        "population_covered": forecast.covered,
        "margin": 100 * election.margin_of(point),
    }
    for option, shares in zip(election.options, point, strict=True):
        columns[f"share_{option}"] = 100 * shares
    if forecast.draws is not None and election.margin:
        margins = 100 * election.margin_of(forecast.draws)[:, shown]
        columns["margin_low"], columns["margin_high"] = interval(margins, level)
        columns["p_lead"] = (margins > 0).mean(0)
    return columns | leader_columns(forecast, shown, election)


def score_columns(forecast: Forecast, shown: Ints, election: Election, national: bool) -> Columns:
    """The result's margin and the forecast's errors, if the election has been held."""
    results = election.results
    if results is None:
        return {}
    point = forecast.point[:, shown]
    actual = results.nation[:, None] if national else results.states[:, shown]
    actual_margin = 100 * election.margin_of(actual)
    return {
        "actual_margin": actual_margin,
        "margin_error": 100 * election.margin_of(point) - actual_margin,
        "share_error": 100 * share_error(point, actual, election.options, results.lacks),
    }


def share_columns(forecast: Forecast, shown: Ints, election: Election, level: float) -> Columns:
    """A row for each state and option."""
    columns = {
        "state": election.names[shown].repeat(len(election.options)),
        "option": np.tile(np.array(election.options, object), len(shown)),
        "share": 100 * forecast.point[:, shown].T.ravel(),
    }
    if forecast.draws is not None:
        low, high = interval(forecast.draws[:, :, shown].transpose(1, 2, 0), level)
        columns["low"], columns["high"] = 100 * low.ravel(), 100 * high.ravel()
    return columns


def swing_columns(swing: Swing, election: Election) -> Columns:
    """A row for each source of the swing, in points of margin."""
    return {
        "source": [source.name for source in swing.sources],
        "swing": [100 * float(election.margin_of(source.swing)) for source in swing.sources],
        "error": [100 * source.error for source in swing.sources],
        "weight": [source.weight for source in swing.sources],
    }


def draw_columns(forecast: Forecast, shown: Ints, election: Election) -> Columns:
    """A row for each state and draw."""
    assert forecast.draws is not None
    count = forecast.draws.shape[1]
    columns = {"state": election.names[shown].repeat(count), "draw": np.tile(np.arange(count) + 1, len(shown))}
    for option, draws in zip(election.options, forecast.draws, strict=True):
        columns[f"share_{option}"] = 100 * draws[:, shown].T.ravel()
    return columns
