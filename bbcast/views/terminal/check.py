from collections.abc import Iterator

import polars as pl

from bbcast.errors import counted, listed
from bbcast.result import Result
from bbcast.views.rows import last_wave
from bbcast.views.terminal.layout import Column, Grid, Lead, Part
from bbcast.views.terminal.plain import grid
from bbcast.views.words import number

_STATES_ACROSS = 4


def view(result: Result) -> Iterator[Part]:
    if result.about["refusals"]:
        yield Lead("A forecast would be refused, for the reason at the end.")
    elif any(level == "warning" for level, _ in result.messages):
        yield Lead("A forecast would run, with some data left out.")
    else:
        yield Lead("A forecast would run, and no answer is invalid.")
    columns = result["columns"]
    read = columns.drop_nulls("read_as").select("column", "read_as").unique(maintain_order=True)
    unread = columns.filter(~pl.col("column").is_in(read["column"].implode()))["column"].unique(maintain_order=True)
    yield grid("Columns", read, 80, f"Not read: {listed(unread, 40)}." if len(unread) else "")
    if "rows" in result and result["rows"].height:
        outcomes = result["rows"].group_by("outcome", maintain_order=True).agg(pl.sum("rows"))
        yield grid(f"What became of the {counted(int(outcomes['rows'].sum()), 'row')}", outcomes)
    if result["questions"].height:
        yield grid("Answers", result["questions"], 60)
    if result["problems"].height:
        kinds = (
            result["problems"].group_by("problem", maintain_order=True).agg(pl.len().alias("count"), pl.all().first())
        )
        yield grid(
            "Problems, with the first of each kind",
            kinds.select("problem", "count", "line", "column", "value"),
            footnote="--table problems lists them all.",
        )
    if result["states"].height:
        yield _sizes(last_wave(result["states"]))


def _sizes(states: pl.DataFrame) -> Grid:
    across = _STATES_ACROSS if max(map(len, states["state"])) <= 5 else 2
    height = -(-states.height // across)
    columns = []
    for part in states.iter_slices(height):
        padding = [""] * (height - part.height)
        columns += [
            Column("state", part["state"].to_list() + padding, label=True),
            Column("n", [number(n, 0) for n in part["n"]] + padding),
            Column("eff.", [number(n, 0) for n in part["effective_n"]] + padding),
        ]
    footnote = "Eff. is the effective size: how many equally weighted people would be as precise."
    return Grid(f"Respondents in {counted(states.height, 'region')}, {states['wave'][0]}", columns, footnote)
