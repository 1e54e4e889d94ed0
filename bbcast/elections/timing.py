"""Whether a poll is of the election that it is run against."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from bbcast.elections.presets import election_day, margins_in, past_presidential, preset
from bbcast.elections.regions import is_nation, us_state
from bbcast.errors import BbcastError, wave_name
from bbcast.io.lookup import Lookup
from bbcast.io.problems import Log

_AFTERMATH = timedelta(90)  # in which a survey may still ask about the election just held
_SAME_RESULT = 0.005  # the mean gap in margins that rounding and other sources' counts explain
_FEWEST_STATES = 3  # fewer could match another year by chance


class Fieldwork(NamedTuple):
    """When one wave was asked."""

    label: str
    files: str
    median_day: date
    last_day: date


def check_dates(election: str, waves: Sequence[Fieldwork], log: Log, any_year: bool = False) -> bool:
    """Whether the waves are of this election's year. It refuses any that must be about another election.

    With `any_year`, they may all be about another one.
    """
    day = election_day(election)
    strays = [(wave, cause) for wave in waves if (cause := _why_not(election, wave))]
    if any_year and len(strays) == len(waves) and _are_of_one_campaign(waves):
        return False
    if strays:
        wave, cause = strays[0]
        cure = "Give the --election that the poll asks about, and only that election's waves"
        log.refuse(
            BbcastError(
                f"the interviews of {wave_name(wave.label)}, around {wave.median_day}, {cause}", cure, wave.files
            )
        )
    elif waves and (last_day := max(wave.last_day for wave in waves)) > day:
        log.warn(f"Some interviews, up to {last_day}, come after {election} on {day}, so they forecast nothing.")
    return True


def _are_of_one_campaign(waves: Sequence[Fieldwork]) -> bool:
    """Whether no presidential election lies between them, except one that the last waves ask about afterwards."""
    first, last = min(wave.median_day for wave in waves), max(wave.median_day for wave in waves)
    elections = [election_day(f"{year:04}") for year in range(first.year, last.year + 1) if year % 4 == 0]
    return not any(first <= day and last - day > _AFTERMATH for day in elections)


def _why_not(election: str, wave: Fieldwork) -> str | None:
    """Why the wave cannot be about this election, if it cannot."""
    day, baseline = election_day(election), preset(election).baseline
    if wave.median_day > day + _AFTERMATH:
        return f"come after {election}, which was held on {day}"
    if baseline and wave.median_day <= election_day(baseline):
        return f"come before {baseline}, the election before {election}"
    return None


def is_own_year(election: str, baseline: Lookup, log: Log) -> bool:
    """Whether a poll without dates is of this presidential election, to judge by the baseline that the user gave."""
    margins = _margins(baseline)
    alike = [name for name in past_presidential() if _is_same_result(margins, margins_in(name))]
    if preset(election).baseline in alike:
        return True
    if alike and len(margins) >= _FEWEST_STATES:
        return False
    log.warn(
        f"{baseline.name} is not the result before {election}, and the poll has no dates. It is taken to be of that "
        "year, for any bundled results, poll average and electoral votes. If it is of another, add a date column."
    )
    return True


def _margins(table: Lookup) -> dict[str, float]:
    """By state and for `US`: dem less rep, as a fraction of their votes."""
    if not {"dem", "rep"} <= table.numbers.keys():
        return {}
    margins = {}
    for label, dem, rep in zip(table.labels["state"], table.numbers["dem"], table.numbers["rep"], strict=True):
        place = "US" if is_nation(label) else us_state(label)
        if place and dem + rep > 0:
            margins[place] = (dem - rep) / (dem + rep)
    return margins


def _is_same_result(margins: dict[str, float], known: dict[str, float]) -> bool:
    gaps = [abs(margin - known[place]) for place, margin in margins.items()]
    return bool(gaps and np.mean(gaps) < _SAME_RESULT)
