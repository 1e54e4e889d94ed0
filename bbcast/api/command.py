"""How a command is declared once, and becomes a Python function with typed keywords."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import Field, dataclass, fields, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from bbcast.api.docstring import docstring
from bbcast.api.wording import Wording
from bbcast.errors import BbcastError, DataWarning
from bbcast.methods import METHODS
from bbcast.settings.options import OUTPUT, Options, check_names
from bbcast.settings.tables import TABLES

if TYPE_CHECKING:
    from bbcast.api.result import Result as PublicResult
    from bbcast.result import Result

Keywords = ParamSpec("Keywords")
Arguments = TypeVar("Arguments", bound=Options)


@dataclass(frozen=True, eq=False, repr=False)
class Command:
    name: str  # as typed at the command line, as in hidden-voters
    arguments: type[Options]
    function: Callable[[Any], "Result"]
    example: str  # a command line, for --help
    returns: str  # for help(): what the result holds besides its tables

    @property
    def summary(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def tables(self) -> tuple[str, ...]:
        return TABLES.get(self.name, ())

    @property
    def fields(self) -> list[Field[Any]]:
        """The arguments in the order of help, which ends with those about output."""
        return sorted(fields(self.arguments), key=lambda each: each.metadata["group"] == OUTPUT)

    def help_for(self, declared: Field[Any]) -> str:
        """An option's help, with the names filled in that its own file cannot know."""
        text: str = declared.metadata["help"]
        return text.replace("{tables}", ", ".join(self.tables)).replace("{methods}", ", ".join(METHODS))

    def run(self, arguments: Options) -> "Result":
        """The result, cut down to the table that was asked for. Its messages name flags."""
        from bbcast.result import wanted_tables

        table = getattr(arguments, "table", None)
        if table is not None:
            wanted_tables(self.name, table)  # refuses an unknown table before any work is done
        return replace(self.function(arguments).only(table), command=self.name)


_DECLARED: dict[str, Command] = {}


def find_command(name: str) -> Command:
    """The command whose Python function has this name."""
    import_module(f"bbcast.api.{name}")
    return _DECLARED[name]


def command(
    arguments: Callable[Keywords, Arguments], *, example: str, returns: str = ""
) -> Callable[[Callable[[Arguments], "Result"]], Callable[Keywords, "PublicResult"]]:
    """A decorator that declares a command, and gives its function the keywords of the dataclass `arguments`."""
    assert isinstance(arguments, type)

    def declare(function: Callable[[Arguments], "Result"]) -> Callable[Keywords, "PublicResult"]:
        declared = Command(function.__name__.replace("_", "-"), arguments, function, example, returns)
        _DECLARED[function.__name__] = declared
        return _python_function(declared)

    return declare


def _python_function(declared: Command) -> Callable[..., "PublicResult"]:
    signature = inspect.signature(declared.arguments).replace(return_annotation="Result")

    def function(*positional: Any, **keywords: Any) -> "PublicResult":
        from bbcast.api.result import Result as PublicResult

        check_names(keywords, signature.parameters)
        wording = Wording(declared.arguments, [*positional, *keywords.values()])
        given = signature.bind(*positional, **keywords).arguments
        try:
            result = wording.of_result(declared.run(declared.arguments(**given)))
        except BbcastError as error:
            wording.reword(error)
            raise
        for refusal in result.about.get("refusals", ()):
            warnings.warn(f"A forecast would be refused: {refusal}", DataWarning, stacklevel=2)
        for level, text in result.messages:
            if level == "warning":
                warnings.warn(text, DataWarning, stacklevel=2)
        return PublicResult(**vars(result))

    function.__name__ = function.__qualname__ = declared.function.__name__
    function.__module__ = declared.function.__module__
    function.__doc__ = docstring(declared)
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return function
