"""The tables of `hidden-voters`: contacts who would keep their choice from a pollster."""

from collections.abc import Collection
from typing import Any

import numpy as np

from bbcast.arrays import Floats, group_sums, ratio
from bbcast.commands.carry import Carried, with_carried
from bbcast.commands.split import social_errors, split_columns
from bbcast.commands.study import Study
from bbcast.errors import BbcastError, listed, wave_name
from bbcast.outcomes.scoring import NEEDS_RESULTS
from bbcast.result import Result, Rows, columns, frame
from bbcast.stats.statistics import group_means, ordinary_least_squares, weighted_line
from bbcast.survey.fields import REASONS
from bbcast.survey.wave import Wave

Estimates = dict[tuple[str, str], Floats]  # per respondent, by reason and option; NaN where there is none


def is_asked(study: Study) -> bool:
    return any(wave.asks(reason) for wave in study.waves for reason in REASONS)


def hidden_voter_tables(study: Study, wanted: Collection[str]) -> Result:
    if not is_asked(study):
        cause = f"no wave asks about hidden voters, in columns such as {listed(f'{reason}_dem' for reason in REASONS)}"
        raise BbcastError(cause, "Add them, or name them in a codebook", study.waves[0].files)
    missing = _missing(study)
    possible = set(wanted) - set(missing)
    rows: dict[str, Rows] = {name: [] for name in ("prevalence", "states", "poll_error", "split", "regression")}
    usable = False
    for wave, answers in with_carried(study, REASONS):
        estimates = _estimates(study, wave, answers) if wave.asks("social") else {}
        if not estimates:
            study.log.note(
                f"No hidden voters for {wave_name(wave.label)}: nobody gave both those answers and a social one."
            )
            continue
        usable = True
        found: dict[str, Rows] = {}
        if "prevalence" in possible:
            found["prevalence"] = _prevalence(study, wave, estimates)
        if possible & {"states", "poll_error"}:
            found["states"] = [_states(study, wave, estimates)]
            found["poll_error"] = [_poll_error(found["states"][0])] if "poll_error" in possible else []
        if "split" in possible:
            found["split"] = _split(study, wave, estimates)
        if "regression" in possible and wave.asks("own"):
            found["regression"] = _regressions(study, wave, answers)
        for name, new in found.items():
            rows[name] += [{"wave": wave.label} | each for each in new]
    if not usable:
        cause = "hidden voters are estimated from the social question, which none of those asked about them answered"
        raise BbcastError(cause, "Add the social_<option> columns", study.waves[0].files)

    hidden = [f"hidden_{option}" for option in study.election.options]
    schemas = {
        "prevalence": columns("wave", "reason", "option", "n", "percent", "se"),
        "states": columns("wave", "state", "n", *hidden, "gap", "poll_error"),
        "poll_error": columns("wave", "states", "r", "slope", "intercept"),
        "split": columns("wave", "reason", "group", "n", "share_error", "margin_error"),
        "regression": columns("wave", "reason", "option", "term", "estimate", "se", "t", "p", "n"),
    }
    return study.result({name: frame(schemas[name], rows[name]) for name in wanted}, missing)


def _missing(study: Study) -> dict[str, str]:
    election, missing = study.election, {}
    if not election.polls:
        missing["poll_error"] = "--polls, or an --election that has a poll average"
    if election.results is None:
        missing["poll_error"] = missing["split"] = NEEDS_RESULTS
    if not any(wave.asks("own") for wave in study.waves):
        missing["regression"] = "the own_<option> columns"
    if _rivals(study) is None:
        missing |= dict.fromkeys(["poll_error", "split", "regression"], "--margin with two single options")
    return missing


def _rivals(study: Study) -> tuple[str, str] | None:
    margin = study.election.margin
    return margin.sides if margin and len(margin.first) == len(margin.second) == 1 else None


def _estimates(study: Study, wave: Wave, answers: Carried) -> Estimates:
    """The share of contacts who hide that they back an option × the share who back it × the share who vote."""
    turnout = wave.numbers("social_turnout")
    voting = wave.shares("social")
    if turnout is not None:
        voting *= turnout
    estimates = {}
    for reason, hiding in answers.items():
        for position, option in enumerate(study.election.options):
            values = hiding[position] * voting[position]
            if not np.isnan(values).all():
                estimates[reason, option] = values
    return estimates


def _prevalence(study: Study, wave: Wave, estimates: Estimates) -> Rows:
    population, rows = study.population(wave), []
    for (reason, option), values in estimates.items():
        means = group_means(values, wave.region, len(study.regions), wave.weight)
        has = (means.n > 0) & (population > 0)
        share = ratio(population[has], population[has].sum())
        row = {"reason": reason, "option": option, "n": means.n[has].sum()}
        if has.any():
            row["percent"] = 100 * (share @ means.mean[has])
            row["se"] = 100 * np.sqrt(share**2 @ means.variance[has])
        rows.append(row)
    return rows


def _states(study: Study, wave: Wave, estimates: Estimates) -> dict[str, Any]:
    election, regions = study.election, len(study.regions)
    by_state = {pair: 100 * group_means(values, wave.region, regions).mean for pair, values in estimates.items()}
    has_estimate = np.logical_or.reduce([~np.isnan(values) for values in estimates.values()])
    n = group_sums(wave.region, regions, has_estimate)
    found = {"state": study.names, "n": n, "gap": np.full(regions, np.nan), "poll_error": np.full(regions, np.nan)}
    for option in election.options:
        by_reason = [means for (_, each), means in by_state.items() if each == option]
        found[f"hidden_{option}"] = _mean_of(by_reason, regions)
    if rivals := _rivals(study):
        # Reason by reason, so that one asked of a single option can't tilt the gap.
        first, second = rivals
        of_both = [reason for reason in REASONS if (reason, first) in by_state and (reason, second) in by_state]
        found["gap"] = _mean_of([by_state[reason, second] - by_state[reason, first] for reason in of_both], regions)
    if (polls := election.polls_for(wave.label)) and election.results:
        found["poll_error"] = 100 * election.margin_of(polls.states - election.results.states)
    shown = study.in_order(n > 0)
    return {name: values[shown] for name, values in found.items()}


def _mean_of(arrays: list[Floats], length: int) -> Floats:
    stacked = np.reshape(arrays, (-1, length))
    return ratio(np.nansum(stacked, axis=0), (~np.isnan(stacked)).sum(0))


def _poll_error(states: dict[str, Any]) -> dict[str, Any]:
    known = ~np.isnan(states["gap"] + states["poll_error"])
    line = weighted_line(states["gap"][known], states["poll_error"][known], np.sqrt(states["n"][known]))
    return {"states": known.sum(), **line._asdict()}


def _split(study: Study, wave: Wave, estimates: Estimates) -> Rows:
    errors, rows = social_errors(study, wave), []
    for reason in REASONS:
        both = [estimates[reason, each] for each in _rivals(study) or () if (reason, each) in estimates]
        if both:
            rows.append({"reason": reason} | split_columns(study, wave, errors, np.sum(both, axis=0), "high", "low"))
    return rows


def _regressions(study: Study, wave: Wave, answers: Carried) -> Rows:
    options, own, social = study.election.options, wave.shares("own"), wave.shares("social")
    first, second = (options.index(option) for option in _rivals(study) or ())
    voters, rows = ~np.isnan(own[0] + social[0]), []
    for reason, hiding in answers.items():
        for option, rival in ((first, second), (second, first)):
            who = voters & ~np.isnan(hiding[option])
            if who.any():
                predictors = [own[option], social[option] - social[rival]]
                fitted = ordinary_least_squares([100 * each[who] for each in predictors], 100 * hiding[option][who])
                keys = {"reason": reason, "option": options[option], "n": who.sum()}
                rows.append(keys | {"term": ["intercept", "own", "social_gap"], **fitted._asdict()})
    return rows
