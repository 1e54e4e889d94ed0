"""The median split of Figures 2 and 3: whose social answers come closer to their state's result."""

from typing import Any

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.commands.study import Study
from bbcast.outcomes.scoring import share_error
from bbcast.stats.statistics import above_median
from bbcast.survey.wave import Wave


def social_errors(study: Study, wave: Wave) -> Floats | None:
    """Each respondent's share error and absolute margin error, in points; NaN without an answer or a result."""
    election = study.election
    if election.results is None or not wave.asks("social"):
        return None
    social, actual = wave.shares("social"), election.results.states.take(wave.region, axis=1)
    of_shares = share_error(social, actual, election.options, election.results.lacks)
    return np.stack([100 * of_shares, 100 * np.abs(election.margin_of(social - actual))])


def split_columns(study: Study, wave: Wave, errors: Floats, measure: Floats, above: str, rest: str) -> dict[str, Any]:
    """Three rows: those `above` their state's median of the measure, the `rest`, and all."""
    counts = ~np.isnan(measure) & ~np.isnan(errors[0])
    region = wave.region
    if not counts.all():
        measure, region, errors = measure[counts], region[counts], errors[:, counts]
    is_above = above_median(measure, region, len(study.regions))
    groups = {above: is_above, rest: ~is_above}
    members = np.array([groups[name] for name in sorted(groups)] + [np.ones(len(region), bool)])
    share, margin = ratio(errors @ members.T, members.sum(1))
    return {"group": [*sorted(groups), "all"], "n": members.sum(1), "share_error": share, "margin_error": margin}
