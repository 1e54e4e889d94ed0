"""The table of `weight`: a file's own columns, with its weights raked to target shares."""

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Floats
from bbcast.commands.passthrough import own_columns
from bbcast.commands.targets import Variable, raked, read_targets
from bbcast.io.columns import Labels
from bbcast.io.formats import open_table
from bbcast.io.lookup import locate
from bbcast.io.problems import Log
from bbcast.io.read import read_cells
from bbcast.io.sources import one_source
from bbcast.io.table import ColumnType
from bbcast.io.text import key, name_key
from bbcast.result import Result
from bbcast.settings.options import Input
from bbcast.settings.weight import WeightSettings
from bbcast.stats.rake import Target
from bbcast.survey.codebook import load_codebook
from bbcast.survey.decode import decode
from bbcast.survey.feeds import Feeder
from bbcast.survey.fields import Column
from bbcast.survey.layout import find_layout, header_score
from bbcast.survey.responses import Responses
from bbcast.survey.tally import report_flaws


def weight_table(file: Input, settings: WeightSettings) -> Result:
    assert settings.targets is not None
    log, book = Log(settings.strict), load_codebook(settings.map, {})
    variables = read_targets(settings.targets, log)
    score, names = header_score(book), {name_key(variable.name) for variable in variables}
    # Every row must come out again, so one that can't be read is an error.
    table = open_table(one_source(file, "wave"), lambda name: score(name) or name_key(name) in names, log.strictly())
    positions = locate(table, [each.name for each in variables], "Name the file's own columns in --targets")
    layout = find_layout(table, book, {}, ["weight", "wave"], log)
    cells = read_cells(
        table, [*layout.requests, *((position, ColumnType.RAW) for position in range(len(table.header)))]
    )
    responses = decode(Feeder(table.name, cells, table.value_labels), layout, "", {}, log)
    report_flaws(responses, "weight", np.ones(len(responses), bool), log)
    targets = [(each, each.target(table, cells, positions[each.name], book.missing)) for each in variables]

    progress.now("Raking")
    weights = pl.Series("weight", _rake_each_wave(responses, targets, settings.trim, log), nan_to_null=True)
    output = own_columns(table, cells.raw, book)
    if (own := table.find("weight")) is None:
        output[len(table.header)] = weights
    # A codebook that names another column for the weight must find the raked ones there.
    for position in [own, *(feed.position for feed in layout.feeds.get(Column("weight"), []))]:
        if position is not None:
            output[position] = weights.alias(output[position].name)
    return Result({"wave": pl.DataFrame(list(output.values()))}, log.messages())


def _rake_each_wave(
    responses: Responses, targets: list[tuple[Variable, Target]], trim: float | None, log: Log
) -> Floats:
    weights = responses.arrays.get("weight", np.ones(len(responses)))
    labels = responses.labels.get("wave", Labels.constant("", len(responses)))
    waves = ["", *labels.spellings()]
    index = {key(label): position for position, label in enumerate(waves)}
    wave = labels.map(lambda text: index.get(key(text), 0), np.int32)
    for position, label in enumerate(waves):
        if len(rows := np.flatnonzero((wave == position) & ~np.isnan(weights))):
            of = f" in wave {label}" if label else ""
            weights[rows] = raked(weights[rows], rows, targets, trim, of)
            effect = np.mean(weights[rows] ** 2)
            log.note(f"The design effect{of} is {effect:.2f}: {len(rows):,} people count as {len(rows) / effect:,.0f}.")
    return weights
