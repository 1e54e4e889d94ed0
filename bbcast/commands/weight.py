"""The table of `weight`: a file's own columns, with its weights raked to target shares."""

from dataclasses import replace

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Floats
from bbcast.commands.passthrough import own_columns
from bbcast.commands.targets import Variable, raked, read_targets
from bbcast.io.cells import read_cells
from bbcast.io.formats import open_table
from bbcast.io.labels import map_labels, spellings
from bbcast.io.lookup import locate
from bbcast.io.problems import Log
from bbcast.io.sources import one_source
from bbcast.io.table import ColumnType
from bbcast.io.text import key
from bbcast.result import Result
from bbcast.settings.conditions import parse_conditions
from bbcast.settings.options import Input
from bbcast.settings.weight import WeightSettings
from bbcast.stats.rake import Target
from bbcast.survey.codebook import load_codebook
from bbcast.survey.decode import decode
from bbcast.survey.fields import OurColumn
from bbcast.survey.filters import Filter
from bbcast.survey.layout import find_layout, header_score
from bbcast.survey.respondents import File, Respondents


def weight_table(file: Input, settings: WeightSettings) -> Result:
    assert settings.targets is not None
    log, book = Log(settings.strict), load_codebook(settings.map, {})
    variables = read_targets(settings.targets, log)
    keep = Filter([*book.keep, *parse_conditions(settings.where)], book)
    names = [variable.name for variable in variables]
    # Every row must come out again, so one that can't be read is an error.
    table = open_table(one_source(file, "wave"), header_score(book, names), log.strictly(), settings.encoding)
    positions = locate(table, names, "Name the file's own columns in --targets")
    layout = find_layout(table, book, {}, ["weight", "wave"], log)
    every_column = range(len(table.header))
    raw = [(position, ColumnType.RAW) for position in every_column]
    cells = read_cells(table, [*layout.requests, *keep.requests(table), *raw], log)
    if dropped := [rows for _, rows in keep.left_out(table, cells, log)]:
        cells = replace(cells, frame=cells.frame.filter(~pl.any_horizontal(dropped)))
    keep.finish(cells.frame.height, log)

    respondents = Respondents.of(File(layout, "", False, 0, cells.lines))
    decode(respondents, cells, {}, log)
    log.add_invalid(list(respondents.problems("weight", respondents.kept)), len(respondents), "weights")
    targets = [(each, each.target(table, cells, positions[each.name], book.missing)) for each in variables]

    progress.now("Raking")
    weights = pl.Series("weight", _rake_each_wave(respondents, targets, settings.trim, log), nan_to_null=True)
    output = own_columns(table, {position: cells.raw(position) for position in every_column}, book)
    if (own := table.find("weight")) is None:
        output[len(table.header)] = weights
    # A codebook that names another column for the weight must find the raked ones there.
    for position in [own, *(source.position for source in layout.sources.get(OurColumn("weight"), []))]:
        if position is not None:
            output[position] = weights.alias(output[position].name)
    return Result({"wave": pl.DataFrame(list(output.values()))}, log.messages())


def _rake_each_wave(
    respondents: Respondents, targets: list[tuple[Variable, Target]], trim: float | None, log: Log
) -> Floats:
    weights, wave, waves = np.ones(len(respondents)), np.zeros(len(respondents), np.int32), [""]
    if "weight" in respondents:
        weights = respondents.frame["weight"].to_numpy(writable=True)
    if "wave" in respondents:
        waves += spellings(respondents.frame["wave"])
        index = {key(label): position for position, label in enumerate(waves)}
        wave = map_labels(respondents.frame["wave"], lambda label: index[key(label)], pl.Int32).to_numpy()
    for position, label in enumerate(waves):
        if len(rows := np.flatnonzero((wave == position) & ~np.isnan(weights))):
            of = f" in wave {label}" if label else ""
            weights[rows] = raked(weights[rows], rows, targets, trim, of)
            effect = np.mean(weights[rows] ** 2)
            log.note(f"The design effect{of} is {effect:.2f}: {len(rows):,} people count as {len(rows) / effect:,.0f}.")
    return weights
