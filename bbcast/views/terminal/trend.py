"""What `national` and a one-region `forecast` both show: the methods side by side, and the trend over waves."""

from collections.abc import Iterator, Sequence

import polars as pl

from bbcast.commands.details import Details
from bbcast.views import words
from bbcast.views.terminal.layout import Column, Grid, Part
from bbcast.views.words import chance, number, signed, span

_LAST_WAVES = 12


def methods(rows: pl.DataFrame, shares: pl.DataFrame, method: str, details: Details) -> Iterator[Part]:
    """With two or three options their shares stand beside the margins; more get a table of their own."""
    wave = rows["wave"][0]
    together = bool(details.sides) and len(details.options) <= 3 and "yes" not in details.options
    if not together:
        yield _shares_grid(shares.filter(wave=wave), method, details)
    if details.sides or rows["share_error"].count():
        yield _margins_grid(rows, method, details, details.options if together else [])


def _shares_grid(shares: pl.DataFrame, method: str, details: Details) -> Grid:
    columns = [Column("option", details.options, label=True)]
    for (each,), rows in shares.group_by("method", maintain_order=True):
        columns.append(Column(each, [number(share) for share in rows["share"]], bold=each == method))
        if each == method:
            ends = [
                "" if low is None else f"{low:.1f} to {high:.1f}" for low, high in rows.select("low", "high").rows()
            ]
            columns.append(Column(f"{details.level:g}% interval", ends))
    return Grid(f"Shares in percent, {shares['wave'][0]}", columns)


def _margins_grid(rows: pl.DataFrame, method: str, details: Details, options: Sequence[str]) -> Grid:
    errors = rows["margin_error"].abs() if details.sides else rows["share_error"]
    best = errors.arg_min() if errors.count() > 1 else None
    bold = {rows["method"].to_list().index(method)}
    if (actual := rows["actual_margin"][0]) is not None:
        rows = pl.concat([rows, pl.DataFrame({"method": "result", "margin": actual})], how="diagonal")
    columns = [Column("method", rows["method"].to_list(), label=True)]
    columns += [
        Column(each, [number(share) for share in rows[f"share_{each}"]], note="Shares are in percent.")
        for each in options
    ]
    if details.sides:
        intervals = [span(*ends) for ends in rows.select("margin_low", "margin_high").rows()]
        columns += [
            Column(
                "margin",
                [signed(margin) for margin in rows["margin"]],
                note=f"The margin is {words.margin_name(details)}.",
            ),
            Column(f"{details.level:g}% interval", intervals),
            Column("lead", [chance(p) for p in rows["p_lead"]], note=lead_note(details)),
            Column("error", [signed(error) for error in rows["margin_error"]]),
        ]
    else:
        columns.append(Column("mean share error", [number(error) for error in errors]))
    columns.append(Column("", ["closest" if row == best else "" for row in range(rows.height)], label=True))
    return Grid(f"Every method, {rows['wave'][0]}", columns, bold_rows=bold)


def lead_note(details: Details) -> str:
    return f"Lead is the chance that {details.sides[0]} is ahead of {details.sides[1]} if held today."


def trend(rows: pl.DataFrame, change: pl.DataFrame, method: str, details: Details) -> Iterator[Part]:
    rows = rows.filter(method=method).join(change.filter(method=method), on="wave", how="left", maintain_order="left")
    if rows.height < 2:
        return
    rows = rows.tail(_LAST_WAVES)
    columns = [Column("wave", rows["wave"].to_list(), label=True), Column("n", [number(n, 0) for n in rows["n"]])]
    if not details.sides:
        columns += [Column(option, [number(share) for share in rows[f"share_{option}"]]) for option in details.options]
    columns += [
        Column("margin", [signed(margin) for margin in rows["margin"]]),
        Column(
            f"{details.level:g}% interval", [span(*ends) for ends in rows.select("margin_low", "margin_high").rows()]
        ),
        Column("move", [signed(move) for move in rows["change"]]),
        Column("p", [words.p_value(p) for p in rows["p"]]),
        Column("", ["" if p is None else "real" if p < words.REAL_CHANGE else "noise" for p in rows["p"]], label=True),
    ]
    yield Grid(f"The trend, by the {method} forecast", columns)
    if rows["change"][-1] is not None:
        yield words.move_sentence(rows.row(-1, named=True), details)
