"""The options that commands share, made from the tables of settings."""

import inspect
from collections.abc import Callable
from dataclasses import Field, dataclass, fields
from typing import Annotated, Any

import typer

from bbcast.settings import Settings
from bbcast.settings.options import Options, admits, flag_of, option
from bbcast.settings.tables import TABLES

Waves = Annotated[
    list[str],
    typer.Argument(metavar="WAVES...", help="Wave files, folders of them, or - for stdin.", show_default=False),
]
File = Annotated[str, typer.Argument(metavar="FILE", help="A table, or - for stdin.", show_default=False)]

Command = Callable[..., None]
OUTPUT = "Output"


@dataclass(frozen=True)
class Output(Options):
    table: str | None = option(None, OUTPUT, "NAME", "Give only this table: {tables}.")
    format: str | None = option(
        None,
        OUTPUT,
        "FORMAT",
        "table, csv or json. By default a terminal gets tables, a pipe CSV.",
        ("table", "csv", "json"),
    )
    output: str | None = option(None, OUTPUT, "PATH", "Write FILE.csv, FILE.json, or every table into FOLDER/.")
    quiet: bool = option(False, OUTPUT, "", "Print no notes or progress, only warnings and errors.")


_SHORT = {"output": ["-o"], "quiet": ["-q"]}


def with_options(command_name: str, *names: str, table: type[Options] = Settings) -> Callable[[Command], Command]:
    """Gives a command, as keywords, the options and groups of options named."""
    declared = [each for each in (*fields(table), *fields(Output)) if {each.name, each.metadata["group"]} & set(names)]

    def extend(command: Command) -> Command:
        own = [each for each in inspect.signature(command).parameters.values() if each.kind is not each.VAR_KEYWORD]
        parameters = own + [_parameter(each, command_name) for each in declared]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return extend


def _parameter(declared: Field[Any], command_name: str) -> inspect.Parameter:
    about = declared.metadata
    info = typer.Option(
        flag_of(declared.name),
        *_SHORT.get(declared.name, []),
        help=about["help"].format(tables=", ".join(TABLES.get(command_name, ()))),
        metavar=about["metavar"] or None,
        rich_help_panel=about["group"],
        show_default=declared.default not in (None, False) or type(declared.default) is int,
        autocompletion=_completer(TABLES.get(command_name, ()) if declared.name == "table" else about["choices"]),
    )
    kind: Any = declared.type
    if not (kind in (int, float, bool, str) or kind in (int | None, float | None)):
        kind = list[str] | None if admits(declared, "Sequence[str]") else str | None
    return inspect.Parameter(
        declared.name, inspect.Parameter.KEYWORD_ONLY, default=declared.default, annotation=Annotated[kind, info]
    )


def _completer(choices: tuple[str, ...]) -> Callable[[str], list[str]] | None:
    def complete(incomplete: str) -> list[str]:
        return [choice for choice in choices if choice.startswith(incomplete)]

    return complete if choices else None
