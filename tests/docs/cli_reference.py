"""`make docs`: writes docs/cli.md from the texts that --help shows."""

import inspect

import typer

from bbcast.cli import build_app
from tests.helpers import ROOT

PAGE = ROOT / "docs" / "cli.md"


def commands():
    return typer.main.get_command(build_app()).commands


def example(command):
    return next(
        line for line in inspect.cleandoc(command.help).splitlines() if line.startswith("Example: ")
    ).removeprefix("Example: ")


def option_row(option):
    name = ", ".join(sorted(option.opts, key=len)) + (f" {option.metavar}" if option.metavar else "")
    default = (
        "required" if option.required else "" if option.default is None or option.default is False else option.default
    )
    return f"| `{name}` | {option.help} | {default} |"


def reference():
    """An option that several commands share is described once, under its group."""
    rows = {
        name: {option_row(each): each for each in command.params if each.param_type_name == "option"}
        for name, command in commands().items()
    }
    header = ["| Option | Meaning | Default |", "|---|---|---|"]
    shared = {}
    lines = ["# Command reference", "", "Generated from `--help` by `make docs`."]
    for name, command in commands().items():
        arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
        about = inspect.cleandoc(command.help).split("\n\nExample: ")[0]
        lines += [
            "",
            f"## {name}",
            "",
            f"`{' '.join(['bbcast', name, *arguments])}`",
            "",
            about,
            "",
            "```sh",
            example(command),
            "```",
            "",
        ]
        common = {row: each for row, each in rows[name].items() if sum(row in others for others in rows.values()) > 1}
        for row, each in common.items():
            shared.setdefault(each.rich_help_panel, {})[row] = None
        if own := [row for row in rows[name] if row not in common]:
            lines += [*header, *own, ""]
        lines.append(
            "[Shared options](#shared-options): " + ", ".join(f"`{each.opts[0]}`" for each in common.values()) + "."
        )
    lines += ["", "## Shared options"]
    for group, its_rows in shared.items():
        lines += ["", f"### {group}", "", *header, *its_rows]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
