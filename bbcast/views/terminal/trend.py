"""What `national` and a one-region `forecast` both show: the methods side by side, and the trend over waves."""

from collections.abc import Iterator, Sequence

import polars as pl

from bbcast.commands.details import Details, details_of
from bbcast.result import Result
from bbcast.views import trend_words, words
from bbcast.views.formats import number, p_value, sentences, signed, whole
from bbcast.views.terminal.layout import Grid, Part, figures, labels, marker
from bbcast.views.terminal.outcomes import interval_column, margin_columns, share_columns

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
    columns = [labels("option", map(details.name, options))]
    for (each,), unsorted in shares.group_by("method", maintain_order=True):
        rows = unsorted.sort(pl.col("option").cast(pl.Enum(options)))
        columns.append(figures(each, rows["share"], bold=each == method))
        if each == method:
            columns.append(interval_column(rows["low", "high"], details, number))
    return Grid(_titled("Shares in percent", shares["wave"][0], details), columns)


def _margins_grid(rows: pl.DataFrame, method: str, details: Details, options: Sequence[str]) -> Grid:
    errors = rows["margin_error"].abs() if details.sides else rows["share_error"]
    best = errors.arg_min() if errors.count() > 1 and not details.given else None  # a what-if is no contest
    bold = {rows["method"].to_list().index(method)}
    if (actual := rows["actual_margin"][0]) is not None:
        rows = pl.concat([rows, pl.DataFrame({"method": "result", "margin": actual})], how="diagonal")
    columns = [labels("method", rows["method"])]
    columns += share_columns(rows, options, details, note="Shares are in percent.")
    columns += margin_columns(rows, details)
    if details.sides:
        columns.append(figures("error", rows["margin_error"], signed))
    else:
        columns.append(figures("mean share error", errors))
    columns.append(marker("closest", best, rows.height))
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
        said.append(trend_words.move_sentence(latest, details))
    if details.since_first is not None:
        since_first = its_rows(details.since_first).filter(wave=latest["wave"])
        said += [trend_words.since_first_sentence(row, details) for row in since_first.to_dicts()]
    if latest["smoothed"] is not None:
        said.append(trend_words.smoothed_sentence(latest, details))
    yield sentences(*said)


def _trend_grid(rows: pl.DataFrame, method: str, details: Details) -> Grid:
    columns = [labels("wave", rows["wave"]), figures("n", rows["n"], whole)]
    if not details.sides:
        columns += share_columns(rows, words.by_size(rows.row(-1, named=True), details), details)
    note = f"Each move is since {details.since}." if details.since else ""
    columns += [
        figures("margin", rows["margin"], signed),
        interval_column(rows["margin_low", "margin_high"], details),
        figures("smoothed", rows["smoothed"], signed),
        figures("move", rows["change"], signed, note=note),
        figures("p", rows["p"], p_value),
        labels("", map(_real_or_noise, rows["p"])),
    ]
    footnote = "" if details.sides else "--margin A,B smooths the gap between two sides, and tests its moves."
    return Grid(f"The trend, by the {method} {words.figure_kind(details)}", columns, footnote)


def _real_or_noise(p: float | None) -> str:
    if p is None:
        return ""
    return "real" if p < trend_words.REAL_CHANGE else "noise"
