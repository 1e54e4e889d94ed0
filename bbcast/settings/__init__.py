"""Every option, once: the command line and the Python API both read these classes."""

from dataclasses import dataclass

from bbcast.settings.election import ElectionOptions
from bbcast.settings.method import MethodOptions
from bbcast.settings.outcomes import OutcomeOptions
from bbcast.settings.reading import ReadingOptions


@dataclass(frozen=True, eq=False, repr=False)
class Settings(OutcomeOptions, MethodOptions, ElectionOptions, ReadingOptions):
    """The options of the commands that read waves."""
