"""Numbers, dates and lists as text, the same in every view. A missing number is empty."""

from collections.abc import Callable, Iterable
from datetime import date


def number(value: float | None, decimals: int = 1) -> str:
    return "" if value is None else f"{value:z,.{decimals}f}"


def signed(value: float | None, decimals: int = 1) -> str:
    return "" if value is None else f"{value:+z.{decimals}f}"


def whole(value: float | None) -> str:
    return number(value, 0)


def percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{fraction:.0%}"


def plus_minus(error: float | None) -> str:
    return "" if error is None else f"±{error:.1f}"


def span(low: float | None, high: float | None, text: Callable[[float | None], str] = signed) -> str:
    return "" if low is None else f"{text(low)} to {text(high)}"


def chance(p: float | None) -> str:
    """A percentage, but never 0 or 100: draws cannot show certainty."""
    if p is None:
        return ""
    if p > 0.99:
        return ">99%"
    return "<1%" if p < 0.01 else percent(p)


def p_value(p: float | None) -> str:
    if p is None:
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def interval_name(level: float) -> str:
    return f"{level:g}% interval"


def long_date(day: date) -> str:
    """`3 November 2020`."""
    return f"{day.day} {day:%B %Y}"


def sentences(*texts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(text for text in texts if text)


def joined(texts: Iterable[str]) -> str:
    """`A, B and C`."""
    *others, last = texts
    return f"{', '.join(others)} and {last}" if others else last


def headed(facts: Iterable[tuple[str, str]]) -> str:
    """`Sponsor: The Gazette. Mode: Web panel.`, without the facts that are empty."""
    return " ".join(f"{heading}: {text.rstrip('.')}." for heading, text in facts if text)


def with_counts(counts: Iterable[tuple[str, int]]) -> str:
    """`no answer (1,200); a repeated id (3)`."""
    return "; ".join(f"{name} ({count:,})" for name, count in counts)
