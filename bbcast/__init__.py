"""Election forecasts from polls that ask how you, your contacts and your state will vote.

Each command is a function, such as `national` or `check`; `help(bbcast.national)` explains its keywords.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bbcast.errors import BbcastError as BbcastError
from bbcast.errors import DataWarning as DataWarning
from bbcast.errors import UsageError as UsageError

__version__ = "0.2.0"

# By their headings in --help. Each is defined in the file of its name in api/.
COMMANDS = {
    "Forecasts": ["national", "forecast", "fit", "hidden_voters"],
    "More analyses": ["report", "representativeness", "pivot"],
    "Data": ["codebook", "check", "topline", "weight", "simulate"],
}

if TYPE_CHECKING:
    from bbcast.api.check import check as check
    from bbcast.api.codebook import codebook as codebook
    from bbcast.api.fit import fit as fit
    from bbcast.api.forecast import forecast as forecast
    from bbcast.api.hidden_voters import hidden_voters as hidden_voters
    from bbcast.api.national import national as national
    from bbcast.api.pivot import pivot as pivot
    from bbcast.api.report import report as report
    from bbcast.api.representativeness import representativeness as representativeness
    from bbcast.api.result import Result as Result
    from bbcast.api.simulate import simulate as simulate
    from bbcast.api.topline import topline as topline
    from bbcast.api.weight import weight as weight
else:
    # Loaded on first use, so that a run pays for one command, and `bbcast --help` for neither polars nor NumPy.
    _HOMES = {name: f"bbcast.api.{name}" for names in COMMANDS.values() for name in names}
    _HOMES["Result"] = "bbcast.api.result"
    __all__ = ["BbcastError", "DataWarning", "UsageError", *sorted(_HOMES)]

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'bbcast' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return __all__
