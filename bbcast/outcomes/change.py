"""Whether a move between two waves is more than noise."""

import numpy as np

from bbcast.arrays import Floats, group_sums, ratio
from bbcast.io.problems import Log
from bbcast.methods import METHODS
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.forecast import WaveForecasts, national_forecasts, state_forecasts
from bbcast.methods.core.model import Model, random_numbers
from bbcast.outcomes.comparable import comparable
from bbcast.result import Rows
from bbcast.stats.paired import paired_sums
from bbcast.stats.statistics import holm, two_sided_p
from bbcast.survey.people import Matches, match


def change_rows(before: Model, latest: WaveForecasts, national: bool, log: Log) -> Rows:
    """The move in the margin since an earlier wave, and its test, for each forecast of the latest that is kept."""
    after = latest.model
    election, settings = after.sample.election, after.sample.settings
    matches = match(before.sample.wave, after.sample.wave)
    if matches.by_chance:
        log.note("Many ids that two waves share are in another region, so their overlap may be mere chance.")
    models = comparable(before, after, matches)
    if models != (before, after):
        text = "Where two waves asked different things, their move is measured on what both asked."
        log.note(text, f"{before.sample.wave.label} and {latest.label}")
    if models is None:
        return []
    before, after = models
    overlap = group_sums(before.sample.poll.region[matches.rows], len(election.regions))
    errors = _standard_errors(before, after, matches, national)
    old, new = _margins(before, national), _margins(after, national)

    rows = []
    for forecast in latest.kept(national):
        method = forecast.method
        if method not in old or method not in new:
            continue
        moved = np.round(new[method] - old[method], 10)
        se = errors.get(method, np.full(len(moved), np.nan))
        t = ratio(moved, se)
        t[(moved == 0) & (se == 0)] = 0
        freedom = _freedom(before, method, national) + _freedom(after, method, national)
        kept = forecast.kept(settings.methods) & ~np.isnan(moved)
        shown = np.flatnonzero(kept) if national else election.in_order(kept)
        rows.append(
            {
                "wave": latest.label,
                "previous": before.sample.wave.label,
                "state": election.names[shown],
                "method": method,
                "change": moved[shown],
                "se": se[shown],
                "p": holm(two_sided_p(t, freedom))[shown],
                "overlap": overlap.sum() if national else overlap[shown],
            }
        )
    return rows


def _margins(model: Model, national: bool) -> dict[str, Floats]:
    """In points, by each method that rests on the poll."""
    forecasts = national_forecasts(model, {}) if national else state_forecasts(model, {})
    margin_of = model.sample.election.margin_of
    return {each.method: 100 * margin_of(each.point) for each in forecasts if not METHODS[each.method].yardstick}


def _standard_errors(before: Model, after: Model, matches: Matches, national: bool) -> dict[str, Floats]:
    """Of each method's move, in points. Errors that both waves share cancel, so only sampling is drawn."""
    election, settings = after.sample.election, after.sample.settings
    if not settings.draws:
        return {}
    rng = random_numbers(settings.seed)
    matched = matches.rows, matches.other_rows
    moves: dict[str, list[Floats]] = {}
    for old_sums, new_sums in paired_sums(before.sample.terms, after.sample.terms, matched, settings.draws, rng):
        old = before.estimates(Batch(before.sample, old_sums, rng, for_states=not national))
        new = after.estimates(Batch(after.sample, new_sums, rng, for_states=not national))
        for method in old.keys() & new.keys():
            moved = new[method].nation - old[method].nation if national else new[method].states - old[method].states
            moves.setdefault(method, []).append(election.margin_of(moved))
    return {method: 100 * np.concatenate(batches).std(0, ddof=1) for method, batches in moves.items()}


def _freedom(model: Model, method: str, national: bool) -> Floats:
    """The degrees of freedom that a wave adds to the test of each state's move, or the nation's."""
    estimator = model.estimators[method]
    if national:
        return np.asarray(estimator.effective(weighted=True).sum(keepdims=True))
    return estimator.degrees_of_freedom()
