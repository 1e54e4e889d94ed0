"""What `national` and a one-region `forecast` both show: the methods side by side, and the trend over waves."""

from collections.abc import Iterator

import polars as pl

from bbcast.views import words
from bbcast.views.terminal.layout import Column, Grid, Part
from bbcast.views.words import About, chance, number, signed, span

_LAST_WAVES = 12


def methods_grid(rows: pl.DataFrame, method: str, about: About) -> Grid:
    errors = rows["margin_error"].abs() if about["margin"] else rows["share_error"]
    best = errors.arg_min() if errors.count() > 1 else None
    actual = rows["actual_margin"][0]
    result = [] if actual is None else [""]

    def column(heading: str, cells: list[str], optional: bool = False) -> Column:
        return Column(heading, cells + result, optional=optional)

    columns = [
        Column("method", rows["method"].to_list() + ["result"] * len(result), label=True),
        *(column(option, [number(share) for share in rows[f"share_{option}"]]) for option in about["options"]),
        Column("margin", [signed(margin) for margin in [*rows["margin"], *[actual] * len(result)]]),
        column(
            f"{about['level']:g}% interval", [span(*ends) for ends in rows.select("margin_low", "margin_high").rows()]
        ),
        column("lead", [chance(p) for p in rows["p_lead"]]),
        column(
            "error",
            [signed(error) for error in rows["margin_error"]] if about["margin"] else [number(e) for e in errors],
        ),
        Column("", ["closest" * (row == best) for row in range(rows.height)] + result, label=True),
    ]
    notes = ["Shares in percent."]
    if about["margin"]:
        notes.append(f"The margin is {words.margin_name(about)}.")
    if rows["p_lead"].count():
        notes.append(f"Lead is the chance that {about['margin'][0]} is ahead if held today.")
    return Grid(f"Every method, {rows['wave'][0]}", columns, " ".join(notes), {rows["method"].to_list().index(method)})


def trend(rows: pl.DataFrame, change: pl.DataFrame, method: str, about: About) -> Iterator[Part]:
    rows = rows.filter(method=method).join(change.filter(method=method), on="wave", how="left", maintain_order="left")
    if rows.height < 2:
        return
    rows = rows.tail(_LAST_WAVES)
    columns = [Column("wave", rows["wave"].to_list(), label=True), Column("n", [number(n, 0) for n in rows["n"]])]
    if not about["margin"]:
        columns += [Column(option, [number(share) for share in rows[f"share_{option}"]]) for option in about["options"]]
    columns += [
        Column("margin", [signed(margin) for margin in rows["margin"]]),
        Column(
            f"{about['level']:g}% interval", [span(*ends) for ends in rows.select("margin_low", "margin_high").rows()]
        ),
        Column("move", [signed(move) for move in rows["change"]]),
        Column("p", [words.p_value(p) for p in rows["p"]]),
        Column("", ["" if p is None else "real" if p < words.REAL_CHANGE else "noise" for p in rows["p"]], label=True),
    ]
    yield Grid(f"The trend, by the {method} forecast", columns)
    if rows["change"][-1] is not None:
        yield words.move_sentence(rows.row(-1, named=True), about)
