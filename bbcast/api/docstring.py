"""What `help()` shows for a command's function, made from the texts of --help."""

import textwrap
from dataclasses import MISSING, Field
from typing import TYPE_CHECKING, Any

from bbcast.api.wording import Wording
from bbcast.settings.options import type_names, type_text

if TYPE_CHECKING:
    from bbcast.api.command import Command

_FRAME = "A polars, pandas or Arrow frame will do in place of a file."
# By a type's name, what Python can give that the command line cannot.
_ONLY_IN_PYTHON = {
    "Input": _FRAME,
    "Inputs": f"{_FRAME} Give one, a list, or a dict from each wave's label to its file or frame.",
    "Sequence[str]": "Give several as a list.",
}
_TYPE_WORDS = {"Inputs": "path, frame, list or dict", "Input": "path or frame"}


def docstring(command: "Command") -> str:
    """The summary, each argument and the result, in NumPy's layout."""
    wording = Wording(command.arguments)
    lines = [command.summary, "", "Parameters", "----------"]
    for declared in command.fields:
        additions = [_ONLY_IN_PYTHON[name] for name in type_names(declared) if name in _ONLY_IN_PYTHON]
        lines += [_heading(declared), _indented(wording.of(command.help_for(declared)), *additions)]
    names = f": {', '.join(command.tables)}" if command.tables else ""
    lines += ["", "Returns", "-------", "Result", _indented(f"Polars frames by table name{names}.", command.returns)]
    lines += ["", "Raises", "------", "BbcastError", _indented("With the cause, where it is and the cure.")]
    lines += ["", "Warns", "-----", "DataWarning", _indented("Where data is left out.")]
    return "\n".join(lines)


def _heading(declared: Field[Any]) -> str:
    kind = type_text(declared).removesuffix(" | None")
    heading = f"{declared.name} : {_TYPE_WORDS.get(kind, kind)}"
    if declared.default is MISSING:
        return heading
    if declared.default is None:
        return f"{heading}, optional"
    return f"{heading}, default {declared.default!r}"


def _indented(*sentences: str) -> str:
    return textwrap.fill(
        " ".join(sentences), 100, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )
