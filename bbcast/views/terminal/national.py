from collections.abc import Iterator

import polars as pl

from bbcast.commands.details import details_of
from bbcast.result import Result
from bbcast.views import words
from bbcast.views.rows import last_wave, leading_method
from bbcast.views.terminal.layout import Column, Grid, Lead, Part
from bbcast.views.terminal.trend import methods, trend
from bbcast.views.words import number, signed


def view(result: Result) -> Iterator[Part]:
    details, last = details_of(result), last_wave(result["national"])
    method = leading_method(last)
    row = last.filter(method=method).row(0, named=True)
    yield Lead(words.headline(row, details))
    college = result["college"].filter(wave=row["wave"], method=method)
    in_college = words.college_sentence(college, details) + " " if college.height else ""
    yield in_college + words.basis(method, row["wave"], row["n"], details)
    yield from methods(last, result["shares"], method, details)
    yield from trend(result["national"], result["change"], method, details)
    if (result["accuracy"]["waves"] > 1).any():
        yield _accuracy(result["accuracy"], bool(details.sides))


def _accuracy(accuracy: pl.DataFrame, has_margin: bool) -> Grid:
    best = accuracy["margin_mae" if has_margin else "share_mae"].arg_min()
    columns = [
        Column("method", accuracy["method"].to_list(), label=True),
        Column("waves", [str(waves) for waves in accuracy["waves"]]),
        Column("share error", [number(error) for error in accuracy["share_mae"]]),
        Column("margin error", [number(error) for error in accuracy["margin_mae"]]),
        Column("bias", [signed(bias) for bias in accuracy["bias"]]),
        Column("", ["best" * (row == best) for row in range(accuracy.height)], label=True),
    ]
    return Grid("Against the result, over all waves", columns, "Mean absolute errors, in points.")
