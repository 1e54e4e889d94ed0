"""What `national` and a one-region `forecast` both show: the methods side by side, and the trend over waves."""

from collections.abc import Iterator, Sequence

import polars as pl

from bbcast.commands.details import Details, details_of
from bbcast.result import Result
from bbcast.views import outcome_words, words
from bbcast.views.terminal.layout import Column, Grid, Part
from bbcast.views.terminal.outcomes import lead_note
from bbcast.views.words import chance, number, signed, span

_LAST_WAVES = 12


def methods(rows: pl.DataFrame, shares: pl.DataFrame, method: str, details: Details) -> Iterator[Part]:
    """With two or three options their shares stand beside the margins; more get a table of their own."""
    wave = rows["wave"][0]
    together = bool(details.sides) and len(details.options) <= 3 and details.is_election
    if not together:
        options = words.by_size(rows.filter(method=method).row(0, named=True), details)
        yield _shares_grid(shares.filter(wave=wave), options, method, details)
    if details.sides or rows["share_error"].count():
        yield _margins_grid(rows, method, details, details.options if together else [])


def _shares_grid(shares: pl.DataFrame, options: list[str], method: str, details: Details) -> Grid:
    columns = [Column("option", [details.name(option) for option in options], label=True)]
    for (each,), unsorted in shares.group_by("method", maintain_order=True):
        rows = unsorted.sort(pl.col("option").cast(pl.Enum(options)))
        columns.append(Column(each, [number(share) for share in rows["share"]], bold=each == method))
        if each == method:
            ends = [span(low, high, number) for low, high in rows["low", "high"].rows()]
            columns.append(Column(f"{details.level:g}% interval", ends))
    return Grid(_titled("Shares in percent", shares["wave"][0], details), columns)


def _margins_grid(rows: pl.DataFrame, method: str, details: Details, options: Sequence[str]) -> Grid:
    errors = rows["margin_error"].abs() if details.sides else rows["share_error"]
    best = errors.arg_min() if errors.count() > 1 and not details.given else None  # a what-if is no contest
    bold = {rows["method"].to_list().index(method)}
    if (actual := rows["actual_margin"][0]) is not None:
        rows = pl.concat([rows, pl.DataFrame({"method": "result", "margin": actual})], how="diagonal")
    columns = [Column("method", rows["method"].to_list(), label=True)]
    columns += [
        Column(details.name(each), [number(share) for share in rows[f"share_{each}"]], note="Shares are in percent.")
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
    return Grid(_titled("Every method", rows["wave"][0], details), columns, bold_rows=bold)


def _titled(title: str, wave: str, details: Details) -> str:
    return f"{title}, {wave}" if details.names_waves else title


def trend(result: Result, method: str, state: str | None = None) -> Iterator[Part]:
    """The nation's or one state's figures over the last waves, and whether they moved."""
    details = details_of(result)

    def its_rows(table: pl.DataFrame) -> pl.DataFrame:
        return table.filter(method=method) if state is None else table.filter(method=method, state=state)

    rows = its_rows(result["national" if state is None else "states"])
    if rows.height < 2:
        return
    for name in ("change", "trend"):
        rows = rows.join(its_rows(result[name]), on="wave", how="left", suffix=f"_{name}", maintain_order="left")
    yield _trend_grid(rows.tail(_LAST_WAVES), method, details)

    latest, said = rows.row(-1, named=True), []
    if latest["change"] is not None:
        said.append(words.move_sentence(latest, details))
    if details.since_first is not None:
        since_first = its_rows(details.since_first).filter(wave=latest["wave"])
        said += [outcome_words.since_first_sentence(row, details) for row in since_first.to_dicts()]
    if latest["smoothed"] is not None:
        said.append(outcome_words.smoothed_sentence(latest, details))
    yield words.sentences(*said)


def _trend_grid(rows: pl.DataFrame, method: str, details: Details) -> Grid:
    columns = [Column("wave", rows["wave"].to_list(), label=True), Column("n", [number(n, 0) for n in rows["n"]])]
    if not details.sides:
        for option in words.by_size(rows.row(-1, named=True), details):
            columns.append(Column(details.name(option), [number(share) for share in rows[f"share_{option}"]]))
    note = f"Each move is since {details.since}." if details.since else ""
    columns += [
        Column("margin", [signed(margin) for margin in rows["margin"]]),
        Column(f"{details.level:g}% interval", [span(*ends) for ends in rows["margin_low", "margin_high"].rows()]),
        Column("smoothed", [signed(margin) for margin in rows["smoothed"]]),
        Column("move", [signed(move) for move in rows["change"]], note=note),
        Column("p", [words.p_value(p) for p in rows["p"]]),
        Column("", [_real_or_noise(p) for p in rows["p"]], label=True),
    ]
    footnote = "" if details.sides else "--margin A,B smooths the gap between two sides, and tests its moves."
    return Grid(f"The trend, by the {method} {words.figure_kind(details)}", columns, footnote)


def _real_or_noise(p: float | None) -> str:
    if p is None:
        return ""
    return "real" if p < words.REAL_CHANGE else "noise"
