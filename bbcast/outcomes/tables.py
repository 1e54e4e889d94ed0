"""A forecast as rows: its margin with interval and score, its leader, its shares, and its draws."""

from typing import Any

import numpy as np

from bbcast.arrays import Ints
from bbcast.elections.election import Election
from bbcast.methods.core.forecast import Forecast
from bbcast.methods.core.swing import Swing
from bbcast.outcomes.college import College
from bbcast.outcomes.scoring import share_error
from bbcast.outcomes.summary import Summary

Columns = dict[str, Any]

_TIE = 1e-11


def main_columns(forecast: Forecast, drawn: Summary | None, shown: Ints, election: Election) -> Columns:
    """A row for each state `shown`. The nation is the state 0 of a national forecast."""
    point = forecast.point[:, shown]
    columns: Columns = {
        "state": election.names[shown],
        "recommended": forecast.recommended[shown],
        "n": None if forecast.n is None else forecast.n[shown],
        "effective_n": None if forecast.effective_n is None else forecast.effective_n[shown],
        "weighted": forecast.weighted,
        "population_covered": forecast.covered,
    }
    for option, shares in zip(election.options, point, strict=True):
        columns[f"share_{option}"] = 100 * shares
    columns |= _margin_columns(forecast, drawn, shown, election)
    return columns | _leader_columns(forecast, drawn, shown, election)


def _margin_columns(forecast: Forecast, drawn: Summary | None, shown: Ints, election: Election) -> Columns:
    columns = {"margin": 100 * election.margin_of(forecast.point[:, shown])}
    if drawn and drawn.margins:
        low, high = drawn.margins.interval()
        columns |= {"margin_low": 100 * low[shown], "margin_high": 100 * high[shown], "p_lead": drawn.p_lead[shown]}
    return columns


def _leader_columns(forecast: Forecast, drawn: Summary | None, shown: Ints, election: Election) -> Columns:
    """Each state's leader (None in a tie), its points over the runner-up, and its chance of being first."""
    shares = election.contenders.shares(forecast.point[:, shown])
    first = shares.argmax(0)
    runner_up, top = np.sort(shares, axis=0)[-2:]
    leader = np.array(election.contenders.names, object)[first]
    leader[top - runner_up < _TIE] = None
    columns = {"leader": leader, "leader_margin": 100 * (top - runner_up)}
    if drawn:
        columns["p_leader"] = drawn.p_first[first, shown]
    return columns


def race_columns(
    forecast: Forecast, drawn: Summary | None, college: College | None, shown: Ints, election: Election
) -> Columns:
    """A row for each state, the likeliest tipping point first, and then the closest."""
    assert election.electoral_votes is not None
    p_tipping = college.p_tipping if college else np.full(len(election.regions), np.nan)
    lead = _leader_columns(forecast, None, shown, election)["leader_margin"]
    shown = shown[np.lexsort((lead, -np.nan_to_num(p_tipping[shown])))]
    columns = {"state": election.names[shown], "votes": election.electoral_votes[shown], "p_tipping": p_tipping[shown]}
    return columns | _margin_columns(forecast, drawn, shown, election)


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
        "share_error": 100 * share_error(point - actual, election.options, results.lacks),
    }


def share_columns(forecast: Forecast, drawn: Summary | None, shown: Ints, election: Election) -> Columns:
    """A row for each state and option."""
    columns = {
        "state": election.names[shown].repeat(len(election.options)),
        "option": np.tile(np.array(election.options, object), len(shown)),
        "share": 100 * forecast.point[:, shown].T.ravel(),
    }
    if drawn and drawn.shares:
        low, high = drawn.shares.interval()
        columns["low"], columns["high"] = 100 * low[:, shown].T.ravel(), 100 * high[:, shown].T.ravel()
    return columns


def swing_columns(swing: Swing, election: Election) -> Columns:
    """A row for each source of the swing, in points of margin."""
    return {
        "source": [source.name for source in swing.sources],
        "swing": [100 * float(election.margin_of(source.swing)) for source in swing.sources],
        "error": [100 * source.error for source in swing.sources],
        "weight": [source.weight for source in swing.sources],
    }


def draw_columns(drawn: Summary, shown: Ints, election: Election) -> Columns:
    """A row for each state and draw."""
    numbers = np.concatenate(drawn.numbers)
    columns = {"state": election.names[shown].repeat(len(numbers)), "draw": np.tile(numbers, len(shown))}
    for position, option in enumerate(election.options):
        draws = np.concatenate([batch[position] for batch in drawn.draws])
        columns[f"share_{option}"] = 100 * draws[:, shown].T.ravel()
    return columns
