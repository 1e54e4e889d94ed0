"""The tables of `representativeness`: how well respondents, and their circles, mirror the population."""

from collections.abc import Collection, Iterable

import numpy as np

from bbcast.arrays import Floats, group_sums, ratio
from bbcast.commands.carry import Carried, with_carried
from bbcast.commands.split import social_errors, split_columns
from bbcast.commands.study import Study
from bbcast.errors import BbcastError
from bbcast.outcomes.scoring import NEEDS_RESULTS
from bbcast.result import Result, Rows, columns, frame
from bbcast.stats.nation import population_mean
from bbcast.survey.fields import CIRCLES
from bbcast.survey.wave import Wave

_FIELDS = (*CIRCLES, *CIRCLES.values())
_SCHEMAS = {
    "demographics": columns("wave", "variable", "level", "sample", "sample_se", "circle", "circle_se", "population"),
    "split": columns("wave", "variable", "group", "n", "share_error", "margin_error"),
}


def is_asked(study: Study) -> bool:
    return any(wave.asks(name) for wave in study.waves for name in _FIELDS)


def representativeness_tables(study: Study, wanted: Collection[str]) -> Result:
    if not is_asked(study):
        cause = "no wave has age, education, or a circle's shares such as circle_age_18_29"
        raise BbcastError(cause, "Add them, or name them in a codebook", study.waves[0].files)
    demographics, needs = study.demographics, _split_needs(study)
    missing = {"split": needs} if needs else {}
    assert demographics is not None
    shares = {}  # by variable: each state's, and the nation's
    if _has_demographics(study):
        shares = {variable: demographics.shares(variable, study.regions, study.log) for variable in CIRCLES.values()}
    with_split = "split" in wanted and not needs
    rows: dict[str, Rows] = {name: [] for name in _SCHEMAS}
    for wave, answers in with_carried(study, _FIELDS):
        errors = social_errors(study, wave) if with_split and wave.asks("social") else None
        for circle, variable in CIRCLES.items():
            keys, levels = {"wave": wave.label, "variable": variable}, demographics.levels(variable)
            if "demographics" in wanted and (circle in answers or variable in answers):
                population = 100 * _population(study, wave, *shares[variable]) if shares else None
                found = _sample_and_circle(wave, answers, circle, len(levels))
                rows["demographics"].append(keys | found | {"level": levels, "population": population})
            if errors is not None and circle in answers:
                gap = _gap(answers[circle], shares[variable][0], wave)
                rows["split"].append(keys | split_columns(study, wave, errors, gap, "farther", "closer"))
    return study.result({name: frame(_SCHEMAS[name], rows[name]) for name in wanted}, missing)


def _gap(circles: list[Floats], by_state: Floats, wave: Wave) -> Floats:
    """How far each respondent's circle is from their state, on average over the levels."""
    total = np.zeros(len(wave.region))
    for in_circle, in_state in zip(circles, by_state, strict=True):  # level by level, to hold less at once
        total += np.abs(in_circle - in_state[wave.region])
    return total / len(circles)


def _has_demographics(study: Study) -> bool:
    """The bundled ones are of the US only."""
    return study.regions.us or study.settings.election is not None or study.settings.demographics is not None


def _split_needs(study: Study) -> str | None:
    if study.election.results is None:
        return NEEDS_RESULTS
    if not _has_demographics(study):
        return "--demographics"
    if not any(wave.asks(circle) for wave in study.waves for circle in CIRCLES):
        return "the circle_age or circle_education columns"
    if not any(wave.asks("social") for wave in study.waves):
        return "the social_<option> columns"
    return None


def _population(study: Study, wave: Wave, by_state: Floats, nation: Floats) -> Floats:
    """The nation's shares, or for a poll of a few states, theirs."""
    people = group_sums(wave.region, len(study.regions))
    if np.isnan(nation).any() or (study.regions.us and not study.election.covers_us(people)):
        return population_mean(by_state, study.population(wave) * (people > 0))[:, 0]
    return nation


def _sample_and_circle(wave: Wave, answers: Carried, circle: str, levels: int) -> dict[str, Floats]:
    """Each level's percentage of the respondents and of their circles, with its standard error."""
    weight = wave.weights_or_ones()
    found = {}
    if circle in answers:
        answered = ~np.isnan(answers[circle][0])
        shares = (np.where(answered, level, 0) for level in answers[circle])
        found["circle"], found["circle_se"] = _percentages(shares, weight * answered)
    if CIRCLES[circle] in answers:
        (own_level,) = answers[CIRCLES[circle]]
        shares = (own_level == level for level in range(levels))
        found["sample"], found["sample_se"] = _percentages(shares, weight * ~np.isnan(own_level))
    return found


def _percentages(by_level: Iterable[Floats], weight: Floats) -> tuple[Floats, Floats]:
    """The weighted mean of each level's fractions, and its error. Dot products are far quicker than sums by group."""
    weight = ratio(weight, weight.sum())
    squared_weight = weight**2
    means, variances = [], []
    for shares in by_level:
        means.append(weight @ shares)
        variances.append(squared_weight @ (shares - means[-1]) ** 2)
    return 100 * np.array(means), 100 * np.sqrt(variances)
