"""The table of `weight`: a file's own columns, with its weights raked to target shares."""

import os
from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Floats, Ints, group_sums
from bbcast.elections.presets import aliases
from bbcast.errors import BbcastError, UsageError, place, quoted
from bbcast.model.rake import Target, Unreachable, rake
from bbcast.result import Result
from bbcast.settings import Input
from bbcast.survey.codebook import Codebook, load_codebook
from bbcast.survey.decode import decode
from bbcast.survey.feeds import Feeder
from bbcast.survey.layout import find_layout, header_score
from bbcast.survey.names import Column
from bbcast.survey.tally import report_flaws
from bbcast.tables.columns import Labels, as_categories, to_labels
from bbcast.tables.lookup import Lookup, locate, read_lookup
from bbcast.tables.problems import Log
from bbcast.tables.read import open_table, read_cells
from bbcast.tables.sources import one_source
from bbcast.tables.table import As, Table
from bbcast.tables.text import key, name_key, tidy


class _Variable(NamedTuple):
    name: str
    rows: list[int]  # of the targets table
    target: Target


def weight_table(
    file: Input, targets: Input, trim: float | None, codebook: str | os.PathLike[str] | None, strict: bool
) -> Result:
    if trim is not None and not trim > 1:
        raise UsageError(f"--trim is {trim:g}", "Give a multiple of the mean weight above 1, such as 5")
    log, book = Log(strict), load_codebook(codebook, aliases(None))
    wanted = read_lookup(targets, "--targets", ["variable", "level"], ["share"], log)
    wanted.require("share")
    names = list({name_key(name): name for name in wanted.labels["variable"]}.values())
    wanted.require_distinct(
        list(zip(map(name_key, wanted.labels["variable"]), map(key, wanted.labels["level"]), strict=True)), "level"
    )

    # Every row must come out again, so one that can't be read is an error.
    score, keys = header_score(book), set(map(name_key, names))
    table = open_table(
        one_source(file, "wave"), lambda name: score(name) or name_key(name) in keys, Log(True, remarks=log.remarks)
    )
    positions = locate(table, names, f"Name the file's own columns in {wanted.name}")
    layout = find_layout(table, book, {}, ["weight", "wave"])
    requests = [(feed.position, feed.how) for feeds in layout.feeds.values() for feed in feeds]
    cells = read_cells(table, [*requests, *((position, As.RAW) for position in range(len(table.header)))])
    responses = decode(Feeder(table.name, cells, table.value_labels), layout, "", {}, options_declared=False)
    report_flaws(responses, "weight", np.ones(len(responses), bool), log)
    variables = [
        _variable(name, to_labels([as_categories(cells.raw[i])]), table, i, cells.lines, wanted, book)
        for name, i in positions.items()
    ]

    progress.now("Raking")
    weights = responses.arrays.get("weight", np.ones(len(responses))).copy()
    waves = responses.labels.get("wave", Labels.constant("", len(responses)))
    distinct = list(dict.fromkeys(map(key, waves.texts)))
    wave = waves.map(lambda text: distinct.index(key(text)), np.int32)
    for index, label in enumerate(distinct):
        if len(rows := np.flatnonzero((wave == index) & ~np.isnan(weights))):
            of = f" in wave {label}" if label else ""
            weights[rows] = _raked(weights[rows], rows, variables, wanted, trim, of)
            effect = np.mean(weights[rows] ** 2)
            log.note(f"The design effect{of} is {effect:.2f}: {len(rows):,} people count as {len(rows) / effect:,.0f}.")

    output = _own_columns(table, cells.raw)
    raked = pl.Series(weights, nan_to_null=True)
    # A codebook that names another column for the weight must find the raked ones there.
    for position in {feed.position for feed in layout.feeds.get(Column("weight"), [])} | {table.find("weight")}:
        output[len(table.header) if position is None else position] = raked.alias(
            "weight" if position is None else output[position].name
        )
    return Result({"wave": pl.DataFrame(list(output.values()))}, log.messages())


def _variable(
    name: str, labels: Labels, table: Table, position: int, lines: Ints, wanted: Lookup, book: Codebook
) -> _Variable:
    rows = [row for row, each in enumerate(wanted.labels["variable"]) if name_key(each) == name_key(name)]
    shares = wanted.numbers["share"][rows]
    total = shares.sum()
    if not (0.97 <= total <= 1.03 or total >= 97):
        raise wanted.error(
            rows[0], "share", f"the shares of {name} add up to {total:g}", "Give fractions, percent or counts"
        )
    index = {key(wanted.labels["level"][row]): level for level, row in enumerate(rows)}
    index = dict.fromkeys(["", *book.missing], len(rows)) | index
    value_labels = table.value_labels.get(position, {})
    levels = labels.map(
        lambda text: index.get(key(text), index.get(key(value_labels.get(key(text), text)), -1)), np.int32
    )
    for row in np.flatnonzero(levels < 0)[:1]:
        raise BbcastError(
            f"{quoted(labels.at(np.array([row]))[0])} has no target",
            f"Add the level to {wanted.name}, or list it under missing in a codebook (--map)",
            place(table.name, int(lines[row]), table.header[position]),
        )
    return _Variable(name, rows, Target(levels, shares / total))


def _raked(
    start: Floats, rows: Ints, variables: list[_Variable], wanted: Lookup, trim: float | None, of: str
) -> Floats:
    def refusal(variable: _Variable, level: int, cause: str, cure: str) -> BbcastError:
        row = variable.rows[level]
        return wanted.error(row, "level", f"{variable.name} {quoted(wanted.labels['level'][row])} {cause}{of}", cure)

    targets = [Target(variable.target.levels[rows], variable.target.shares) for variable in variables]
    for variable, target in zip(variables, targets, strict=True):
        held = group_sums(target.levels, len(target.shares) + 1, start)[:-1]
        for level in np.flatnonzero((held == 0) & (target.shares > 0))[:1]:
            raise refusal(variable, level, "has no respondent", "Merge it with another level")
    try:
        return rake(start, targets, trim)
    except Unreachable as failure:
        cure = ("Raise --trim, or merge" if trim else "Merge") + " small levels, and check that the targets agree"
        raise refusal(variables[failure.variable], failure.level, "cannot reach its target", cure) from None


def _own_columns(table: Table, raw: dict[int, pl.Series]) -> dict[int, pl.Series]:
    """As the file has them, under distinct names. A column of labelled codes comes as its labels."""
    output, seen = {}, Counter[str]()
    for position, series in raw.items():
        name = tidy(table.header[position])
        if not name and series.null_count() == len(series):
            continue
        if value_labels := table.value_labels.get(position):
            codes = to_labels([as_categories(series)])
            if all(key(code) in value_labels for code in codes.texts if code):
                series = pl.Series(
                    codes.relabelled(value_labels).map(lambda text: text or None, object).tolist(), dtype=pl.String
                )
        name = name or f"column_{position + 1}"
        seen[name] += 1
        output[position] = series.alias(name if seen[name] == 1 else f"{name}_{position + 1}")
    return output
