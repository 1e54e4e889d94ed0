"""The options that say what to make of a forecast: a day, a what-if, a parliament's seats."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from bbcast.errors import UsageError, quoted
from bbcast.settings.options import Input, Options, as_day, as_list, comma_separated, option, option_group

OUTCOMES = "Outcomes"
MAX_SEATS = 100_000


@option_group
class ScenarioOptions(Options):
    """Those that apply to the states as well as to the nation."""

    given: "str | Sequence[str] | Mapping[str, str] | None" = option(
        None, OUTCOMES, "STATE=WINNER", "Keep the draws in which this happens, as in PA=rep,WI=dem."
    )
    since: str | None = option(None, OUTCOMES, "WAVE", "Test each later wave against this one, not the one before.")
    election_day: str | date | None = option(
        None, OUTCOMES, "DATE", "Forecast this day, as in 2028-11-07, rather than today."
    )
    drift: float = option(
        0.3, OUTCOMES, "POINTS", "How far a margin drifts in a day. It grows with the root of the days.", within=(0, 10)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        as_day("--election-day", self.election_day)
        _winners(self.given)

    @property
    def forecast_day(self) -> date | None:
        return as_day("--election-day", self.election_day)

    @property
    def given_winners(self) -> list[tuple[str, str]]:
        """Each state and its winner, as the user wrote them."""
        return _winners(self.given)


@option_group
class OutcomeOptions(ScenarioOptions):
    """The nation's, which add a parliament."""

    seats: "int | Input | None" = option(
        None, OUTCOMES, "N|FILE", "Share out N seats in proportion, or each region's from a file: state, seats."
    )
    rule: str = option(
        "sainte-lague", OUTCOMES, "RULE", "The rule for --seats: sainte-lague or dhondt.", ("sainte-lague", "dhondt")
    )
    threshold: float = option(
        0.0, OUTCOMES, "PERCENT", "The national share that a party needs for a seat.", within=(0, 100)
    )
    coalition: "str | Sequence[str] | None" = option(
        None, OUTCOMES, "A+B", "Add up these parties' seats, as in s+v+mp (repeat it, or use commas)."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _seat_count(self.seats)
        if self.seats is not None:
            return
        for name in ("rule", "threshold", "coalition"):
            if getattr(self, name) != getattr(OutcomeOptions, name):
                raise UsageError(f"--{name} needs --seats", "Give the number of seats, or a file of each region's")

    @property
    def seat_count(self) -> int | None:
        """The number after --seats, unless that is a table."""
        return _seat_count(self.seats)

    @property
    def coalitions(self) -> list[str]:
        return comma_separated(self.coalition)


def _winners(given: str | Sequence[str] | Mapping[str, str] | None) -> list[tuple[str, str]]:
    if isinstance(given, Mapping):
        return [(str(state), str(winner)) for state, winner in given.items()]
    pair = r"([^=]+)=([^=,]+)"  # a region's name may hold a comma
    winners = []
    for text in as_list(given):
        if not re.fullmatch(f"{pair}(,{pair})*", text):
            raise UsageError(f"--given is {quoted(text)}", "Give each state and its winner, as in PA=rep,WI=dem")
        winners += [(state.strip(", "), winner.strip()) for state, winner in re.findall(pair, text)]
    return winners


def _seat_count(given: object) -> int | None:
    text = str(given).strip()
    if not re.fullmatch(r"[-+]?[\d.,]*\d|True|False", text):
        return None
    if not re.fullmatch(r"\d{1,6}", text) or not 1 <= int(text) <= MAX_SEATS:
        cure = f"Give a whole number from 1 to {MAX_SEATS:,}, or a file of each region's"
        raise UsageError(f"--seats is {quoted(text)}", cure)
    return int(text)
