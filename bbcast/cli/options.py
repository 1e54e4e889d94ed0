"""A command's arguments as typer's, made from the same fields as its Python function."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import MISSING, Field, fields
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Annotated, Any

import typer

import bbcast
from bbcast.api.command import Command
from bbcast.settings.options import flag_of, type_names

_SHORT_FLAGS = {"output": ["-o"], "quiet": ["-q"]}
_PARSED_TYPES = {"int": int, "float": float, "bool": bool}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bbcast {bbcast.__version__}", flush=True)
        raise typer.Exit


def top_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Election forecasts from polls that ask how you, your contacts and your state will vote.

    Example: bbcast national waves/ --election us-president-2028
    """


def callback(command: Command) -> Callable[..., None]:
    """The function that typer calls, with a parameter for each argument of the command and of its output."""
    runner = _runner(command)
    declared = {each.name: each for each in (*command.fields, *fields(runner.Output))}

    def run(**values: Any) -> None:
        output = runner.Output(**{each.name: values[each.name] for each in fields(runner.Output)})
        arguments = command.arguments(**{each.name: values[each.name] for each in command.fields})
        runner.run(command, arguments, output)

    parameters = [_parameter(command, each) for each in declared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    paragraphs = [command.summary, runner.HELP, f"Example: {command.example}"]
    run.__doc__ = "\n\n".join(filter(None, paragraphs))
    return run


def _runner(command: Command) -> ModuleType:
    own = f"bbcast.cli.commands.{command.function.__name__}"
    return import_module(own if find_spec(own) else "bbcast.cli.tables")


def _parameter(command: Command, declared: Field[Any]) -> inspect.Parameter:
    metavar = declared.metadata["metavar"] or None
    text = command.help_for(declared)
    if declared.kw_only:
        choices = command.tables if declared.name == "table" else declared.metadata["choices"]
        info = typer.Option(
            flag_of(declared.name),
            *_SHORT_FLAGS.get(declared.name, []),
            help=text,
            metavar=metavar,
            rich_help_panel=declared.metadata["group"],
            show_default=declared.default is not None and declared.default is not False,
            autocompletion=_completer(choices) if choices else None,
        )
    else:
        info = typer.Argument(help=text, metavar=metavar, show_default=False)
    return inspect.Parameter(
        declared.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if declared.default is MISSING else declared.default,
        annotation=Annotated[_parsed_type(declared), info],
    )


def _parsed_type(declared: Field[Any]) -> Any:
    """What typer makes of the text: a list if it can be repeated, a number or a switch if it is only that."""
    names = type_names(declared)
    if "Sequence[str]" in names or "Inputs" in names:
        return list[str]
    return _PARSED_TYPES.get(" | ".join(names), str)


def _completer(choices: Collection[str]) -> Callable[[str], list[str]]:
    def complete(incomplete: str) -> list[str]:
        return [choice for choice in choices if choice.startswith(incomplete)]

    return complete
