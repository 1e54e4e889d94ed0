"""Election forecasts from polls that ask how you, your contacts and your state will vote."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bbcast.errors import BbcastError, DataWarning, UsageError

if TYPE_CHECKING:
    from bbcast.api import (
        check,
        fit,
        forecast,
        hidden_voters,
        national,
        pivot,
        report,
        representativeness,
        simulate,
        weight,
    )
    from bbcast.result import Result

__version__ = "0.1.0"
__all__ = [
    "BbcastError",
    "DataWarning",
    "Result",
    "UsageError",
    "check",
    "fit",
    "forecast",
    "hidden_voters",
    "national",
    "pivot",
    "report",
    "representativeness",
    "simulate",
    "weight",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `bbcast --help` needs neither polars nor numpy.
    if name in __all__:
        return getattr(import_module("bbcast.api"), name)
    raise AttributeError(f"module 'bbcast' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
