"""Whether a poll's dates fit the election that it is run against."""

from datetime import date, timedelta

from bbcast.elections.presets import election_day, preset
from bbcast.errors import BbcastError
from bbcast.io.problems import Log

_AFTERMATH = timedelta(90)  # in which a survey may still ask about the election just held


def check_dates(election: str, first_day: date, last_day: date, files: str, log: Log) -> None:
    """Refuses interviews that must be about another election. The days are those of the latest wave."""
    day, baseline = election_day(election), preset(election).baseline
    cure = "Give the --election that the poll asks about"
    if first_day > day + _AFTERMATH:
        cause = f"the interviews, from {first_day}, come after {election}, which was held on {day}"
        log.refuse(BbcastError(cause, cure, files))
    elif baseline and last_day <= election_day(baseline):
        cause = f"the interviews, up to {last_day}, come before {baseline}, the election before {election}"
        log.refuse(BbcastError(cause, cure, files))
    elif last_day > day:
        log.warn(f"Some interviews, up to {last_day}, come after {election} on {day}, so they forecast nothing.")
