"""The screen of `pivot`."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from bbcast.errors import counted
from bbcast.result import Result
from bbcast.views.formats import interval_name, number, whole
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, figures, labels
from bbcast.views.terminal.plain import cut_note

_MAX_QUESTIONS = 200


def view(result: Result) -> Iterator[Part]:
    estimates, recommended = result["estimates"], result.about["recommended"]
    by_question = estimates.pivot("method", index=["question", "judges", "truth"], values="estimate")
    yield Lead(_headline(by_question, recommended))
    yield _estimates(by_question, estimates["method"].unique(maintain_order=True).to_list(), recommended)
    if estimates["error"].count():
        yield _accuracy(result["accuracy"], estimates)
    if "posterior" not in result.missing:
        yield _posterior(result["posterior"], result.about)


def _headline(by_question: pl.DataFrame, recommended: str) -> str:
    if by_question.height > 1:
        return f"The recommended estimate for each of the {by_question.height:,} questions is its {recommended}."
    ((best, mean),) = _written(by_question.select(recommended, "mean"))
    judges = counted(by_question["judges"][0], "judge")
    return f"The recommended estimate is {best} ({recommended}, from {judges}). The plain mean is {mean}."


def _estimates(by_question: pl.DataFrame, methods: list[str], recommended: str) -> Grid:
    others = [method for method in methods if method != recommended]
    headings = {name: name.replace("_", "_\n") for name in (recommended, "truth", *others)}
    grid = _by_question("Estimates", by_question, headings)
    grid.columns[1].bold = True
    for column in grid.columns[4:]:  # those after the mean
        column.optional = True
    grid.columns.insert(2, figures("judges", by_question["judges"][:_MAX_QUESTIONS], whole))
    if not grid.footnote:
        errors = " and its error" if by_question["truth"].count() else ""
        grid.footnote = f"A pipe or -o gets every method{errors}."
    return grid


def _accuracy(accuracy: pl.DataFrame, estimates: pl.DataFrame) -> Grid:
    error = pl.col("error")
    scored = estimates.filter(error.count().over("method") > 0)
    common = scored.filter(error.null_count().over("question") == 0)
    squares = common.group_by("method", maintain_order=True).agg(error.pow(2).mean())
    best = squares.filter(error == error.min())["method"].to_list()
    columns = [
        labels("method", accuracy["method"]),
        figures("questions", accuracy["questions"], whole),
        Column("rmse", _alike(accuracy["rmse"].to_list())),
        Column("mae", _alike(accuracy["mae"].to_list())),
        Column("", ["best" if method in best else "" for method in accuracy["method"]], label=True),
    ]
    footnote = "Best is the lowest RMSE on the questions that all methods answer."
    return Grid("Against the truth", columns, footnote)


def _posterior(posterior: pl.DataFrame, about: Mapping[str, Any]) -> Grid:
    title = f"Posterior of the mean, and the next observation ({about['family']}, {interval_name(about['level'])}s)"
    grid = _by_question(title, posterior, {name: name for name in ("shared", "private", "mean", "low", "high")})
    headings = {f"predictive_{name}": f"next\n{name}" for name in ("mean", "low", "high")}
    _, mean, *ends = _by_question("", posterior, headings).columns  # apart, since counts have their own scale
    lows, highs = posterior.head(_MAX_QUESTIONS).select("predictive_low", "predictive_high")
    if (lows == lows.floor()).all() and (highs == highs.floor()).all():
        ends = [figures("next\nlow", lows, whole), figures("next\nhigh", highs, whole)]
    grid.columns += [mean, *ends]
    return grid


def _by_question(title: str, table: pl.DataFrame, headings: Mapping[str, str]) -> Grid:
    shown = table.head(_MAX_QUESTIONS)
    cells = zip(*_written(shown.select(list(headings))), strict=True)
    columns = [labels("question", shown["question"]), *map(Column, headings.values(), cells)]
    return Grid(title, columns, cut_note(_MAX_QUESTIONS, table.height, "questions"))


def _written(table: pl.DataFrame) -> list[list[str]]:
    """Row by row, since each question may have a scale of its own."""
    return [_alike(list(row)) for row in table.rows()]


def _alike(values: list[float | None]) -> list[str]:
    """With the same decimals: enough to show the largest as 0.0705, 0.705, 7.050 or 705.0."""
    largest = max((abs(value) for value in values if value), default=0.1)
    if not 1e-6 <= largest < 1e12:
        return ["" if value is None else f"{value:.4g}" for value in values]
    decimals = (3 if largest >= 1 else 2) - math.floor(math.log10(largest))
    return [number(value, max(decimals, 0)) for value in values]
