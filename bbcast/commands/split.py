"""The median split of Figures 2 and 3: whose social answers come closer to their state's result."""

from typing import Any

import numpy as np

from bbcast.arrays import Floats, ratio
from bbcast.commands.study import Study
from bbcast.outcomes.scoring import share_error
from bbcast.stats.statistics import above_median
from bbcast.survey.wave import Wave


def social_errors(study: Study, wave: Wave) -> Floats:
    """Each respondent's share error and absolute margin error, in points; NaN without an answer or a result."""
    election = study.election
    assert election.results is not None
    misses = wave.shares("social")
    misses -= election.results.states.take(wave.region, axis=1)
    of_shares = share_error(misses, election.options, election.results.lacks)
    return np.stack([100 * of_shares, 100 * np.abs(election.margin_of(misses))])


def split_columns(study: Study, wave: Wave, errors: Floats, measure: Floats, above: str, rest: str) -> dict[str, Any]:
    """Three rows: those `above` their state's median of the measure, the `rest`, and all."""
    counts = ~np.isnan(measure + errors[0])
    is_above = above_median(measure[counts], wave.region[counts], len(study.regions))
    errors = errors.compress(counts, axis=1)
    n = {above: int(is_above.sum()), "all": len(is_above)}
    n[rest] = n["all"] - n[above]
    sums = {above: errors @ is_above, "all": errors.sum(1)}
    sums[rest] = sums["all"] - sums[above]

    groups = [*sorted([above, rest]), "all"]
    share, margin = np.transpose([ratio(sums[group], n[group]) for group in groups])
    return {"group": groups, "n": [n[group] for group in groups], "share_error": share, "margin_error": margin}
