import math
from collections.abc import Iterator

import polars as pl

from bbcast.commands.check import USED
from bbcast.errors import counted, listed
from bbcast.result import Result
from bbcast.views.formats import whole
from bbcast.views.rows import last_wave
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, labels
from bbcast.views.terminal.plain import grid

_STATES_ACROSS = 4


def view(result: Result) -> Iterator[Part]:
    outcomes = result["rows"].group_by("outcome", maintain_order=True).agg(pl.sum("rows"))
    yield Lead(_verdict(result, dict(outcomes.rows())))
    yield _columns(result["columns"])
    if outcomes.height > 1:
        yield grid(f"What became of the {counted(int(outcomes['rows'].sum()), 'row')}", outcomes)
    if result["questions"].height:
        yield grid("Answers", result["questions"], 60)
    if result["problems"].height:
        yield _problems(result["problems"])
    if result["states"].height:
        yield _sizes(last_wave(result["states"]))


def _verdict(result: Result, rows: dict[str, int]) -> str:
    """Whether a forecast would run, and on how many rows."""
    read = counted(sum(rows.values()), "row")
    if result.about["refusals"]:
        refused = "A forecast would be refused, for the reason at the end."
        return f"Read {read}, of which {rows[USED]:,} could be used. {refused}" if rows else refused
    has_warnings = any(message.level == "warning" for message in result.messages)
    how = "with some data left out" if has_warnings else "and no answer is invalid"
    return f"Read {read} and used {rows[USED]:,}. A forecast would run, {how}."


def _columns(columns: pl.DataFrame) -> Part:
    read = columns.drop_nulls("read_as").select("column", "read_as").unique(maintain_order=True)
    read_names = set(read["column"])
    unread = [name for name in dict.fromkeys(columns["column"]) if name not in read_names]
    return grid("Columns", read, 80, f"Not read: {listed(unread, 40)}." if unread else "")


def _problems(problems: pl.DataFrame) -> Part:
    kinds = problems.group_by("problem", maintain_order=True).agg(pl.len().alias("count"), pl.all().first())
    return grid(
        "Problems, with the first of each kind",
        kinds.select("problem", "count", "line", "column", "value"),
        footnote="--table problems lists them all.",
    )


def _sizes(states: pl.DataFrame) -> Grid:
    across = _STATES_ACROSS if max(map(len, states["state"])) <= 5 else 2
    height = math.ceil(states.height / across)
    columns = []
    for part in states.iter_slices(height):
        padding = [""] * (height - part.height)
        columns += [
            labels("state", [*part["state"], *padding]),
            Column("n", [*map(whole, part["n"]), *padding]),
            Column("eff.", [*map(whole, part["effective_n"]), *padding]),
        ]
    footnote = "Eff. is the effective size: how many equally weighted people would be as precise."
    return Grid(f"Respondents in {counted(states.height, 'region')}, {states['wave'][0]}", columns, footnote)
