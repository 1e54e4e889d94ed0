"""Whether a move since the last wave is more than noise."""

import numpy as np

from bbcast.arrays import Floats, group_sums, ratio
from bbcast.commands.forecasts import WaveForecasts, random_numbers
from bbcast.commands.study import Study
from bbcast.result import Rows
from bbcast.settings.method import YARDSTICKS
from bbcast.stats.paired import paired_changes
from bbcast.stats.statistics import holm, two_sided_p
from bbcast.survey.people import match


def change_rows(study: Study, before: WaveForecasts, after: WaveForecasts, national: bool) -> Rows:
    margin_of = study.election.margin_of
    matches = match(before.wave, after.wave)
    matched = matches.rows, matches.other_rows
    if matches.by_chance:
        study.log.note("Many ids that two waves share are in another region, so their overlap may be mere chance.")
    overlap = group_sums(before.wave.region[matched[0]], len(study.regions))

    drawn: dict[str, list[Floats]] = {}
    if study.settings.draws:
        rng = random_numbers(study)
        for batch in paired_changes(before.forecaster, after.forecaster, matched, study.settings.draws, rng):
            for method, change in batch.items():
                drawn.setdefault(method, []).append(margin_of(change.nation if national else change.states))

    earlier = {each.method: each for each in before.of(national, kept=False) if each.method not in YARDSTICKS}
    rows = []
    for forecast in [each for each in after.of(national) if each.method in earlier]:
        moved = 100 * margin_of(forecast.point - earlier[forecast.method].point)
        shown = np.flatnonzero(~np.isnan(moved)) if national else study.in_order(~np.isnan(moved))
        se = 100 * np.concatenate(drawn[forecast.method]).std(0, ddof=1) if drawn else moved * np.nan
        t = np.where(moved == 0, 0 * se, ratio(moved, se))
        people = np.add(*(each.forecaster.effective(forecast.method, national) for each in (before, after)))
        rows.append(
            {
                "wave": after.wave.label,
                "previous": before.wave.label,
                "state": study.names[shown],
                "method": forecast.method,
                "change": moved[shown],
                "se": se[shown],
                "p": holm(two_sided_p(t, people)[shown]),
                "overlap": overlap.sum() if national else overlap[shown],
            }
        )
    return rows
