"""What a command reads, and which of its tables it gives."""

from dataclasses import field
from typing import TYPE_CHECKING

from bbcast.settings.options import OUTPUT, Input, Options, description, option, option_group

if TYPE_CHECKING:
    from bbcast.io.sources import Inputs

_WAVES = description("", "WAVES...", "Wave files, folders of them, or - for stdin.")
_FILE = description("", "FILE", "A table, or - for stdin.")


@option_group
class WavesArgument(Options):
    """For a command that reads any number of waves."""

    waves: "Inputs" = field(metadata=_WAVES)


@option_group
class FileArgument(Options):
    """For a command that reads one table."""

    file: "Input" = field(metadata=_FILE)


@option_group
class TableOption(Options):
    """For a command that gives tables."""

    table: str | None = option(None, OUTPUT, "NAME", "Give only this table: {tables}.")
