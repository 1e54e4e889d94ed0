"""What a result comes to, for a program that posts it: the `about` of the JSON."""

from typing import Any

from bbcast.errors import printable
from bbcast.result import Result
from bbcast.settings.simulation import MADE_UP
from bbcast.views.lookup import terminal_parts
from bbcast.views.rows import last_wave, leading_method
from bbcast.views.terminal.layout import Lead, Title


def about(result: Result) -> dict[str, Any]:
    """The same keys for every command, with None where one does not apply."""
    main = result.main
    is_forecast = {"wave", "method", "recommended"} <= set(main.columns) and "wave" not in result
    facts = _facts(result)
    first_day = facts.get("first_day")
    last_day = facts.get("last_day")
    return {
        "headline": headline(result),
        "wave": main["wave"][-1] if is_forecast else None,
        "method": leading_method(last_wave(main)) if is_forecast else facts.get("recommended"),
        "level": facts.get("level"),
        "first_day": first_day.isoformat() if first_day else None,
        "last_day": last_day.isoformat() if last_day else None,
        "made_up": is_made_up(result),
    }


def headline(result: Result) -> str | None:
    """The sentence with which a terminal opens, on one line. Not every command has one."""
    if result.table is not None:
        return None
    first = next((part for part in terminal_parts(result) if not isinstance(part, Title)), None)
    return printable(first.text) if isinstance(first, Lead) else None


def is_made_up(result: Result) -> bool | None:
    """Whether the answers came from `simulate`, or None where the result cannot tell."""
    if "wave" in result:
        return MADE_UP in result["wave"].columns
    return _facts(result).get("made_up")


def _facts(result: Result) -> dict[str, Any]:
    """What the result says of itself. A poll's analyses keep that in their details."""
    details = result.about.get("details")
    return result.about if details is None else details._asdict() | result.about
