"""The tables of `weight`: a file's own columns with its weights raked to target shares, and the balance."""

from dataclasses import replace

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Floats, sort_by
from bbcast.commands.census_targets import census_variables
from bbcast.commands.passthrough import as_integers_or_text, own_columns
from bbcast.commands.raking import Raked, RakingSummary, WaveRows, rake_waves
from bbcast.commands.targets import GivenTargets, Variable, read_targets
from bbcast.errors import UsageError, wave_name
from bbcast.io.cells import Cells, raw_requests, read_cells
from bbcast.io.formats import open_table
from bbcast.io.labels import map_labels, spellings
from bbcast.io.lookup import locate
from bbcast.io.problems import Log
from bbcast.io.sources import one_source
from bbcast.io.table import Table
from bbcast.io.text import key, name_key
from bbcast.result import Result, columns, frame
from bbcast.settings.conditions import parse_conditions
from bbcast.settings.options import Input
from bbcast.settings.weight import WeightSettings
from bbcast.survey.codebook import Codebook, load_codebook
from bbcast.survey.decode import decode
from bbcast.survey.fields import OurColumn
from bbcast.survey.filters import Filter
from bbcast.survey.layout import Layout, find_layout, header_score
from bbcast.survey.respondents import File, Respondents
from bbcast.survey.unread import refuse_unread_states, refuse_unread_weight

_BALANCE = columns("wave", "variable", "level", "before", "after", "target")


def raking_summaries(result: Result) -> list[RakingSummary]:
    """What a result of `weight` says of each wave's weights."""
    summaries: list[RakingSummary] = result.about["raking"]
    return summaries


def weight_tables(file: Input, settings: WeightSettings, compact: bool = False) -> Result:
    """The file with raked weights, and each level's share before and after.

    A text file's columns are integers or text. If `compact`, most stay categories, which take far less memory.
    """
    log = Log(settings.strict)
    book = load_codebook(settings.map, {})
    given = _given_targets(settings, log)
    names = [each.name for each in given]
    source = one_source(file, "wave")
    # Every row must come out again, so one that can't be read is an error.
    table = open_table(source, header_score(book, names), log.strictly(), settings.encoding)
    positions = locate(table, names, "Name the file's own columns in --targets")
    layout = _layout(table, book, settings, log)
    cells = _kept_cells(table, layout, book, settings, log)

    respondents = Respondents.of(File(layout, source.label, False, 0, cells.lines))
    decode(respondents, cells, {}, log)
    start = _starting_weights(respondents, settings, log)
    variables = census_variables(respondents, book, settings, log) if settings.variables else []
    variables += [each.matched(table, cells, positions[each.name], book.missing) for each in given]
    output = own_columns(table, cells, book)
    if table.wording and not book.poll.wording:
        log.note(
            "The output has no question wording. To head tables with it, give it under a codebook's [poll.wording]."
        )
    weight_positions = _weight_positions(table, layout)
    is_text = bool(table.separator)
    del table, cells  # and with them the file's bytes

    raked = _rake(respondents, start, variables, settings.trim, log)
    del respondents, start, variables
    for position in weight_positions:
        name = output[position].name if position in output else "weight"
        output[position] = pl.Series(name, raked.weights, nan_to_null=True)
    if is_text and not compact:
        for position in output.keys() - weight_positions:  # one at a time, so that few are held twice
            output[position] = as_integers_or_text(output[position])
    tables = {"wave": pl.DataFrame(list(output.values())), "balance": frame(_BALANCE, raked.balance)}
    return Result(tables, log.messages(), about={"raking": raked.summaries})


def _rake(respondents: Respondents, start: Floats, variables: list[Variable], trim: float | None, log: Log) -> Raked:
    """Each wave's new weights, with a note on what they cost."""
    progress.now("Raking")
    waves = _rows_by_wave(respondents, start)
    raked = rake_waves(start, waves, variables, trim)
    for summary in raked.summaries:
        people, effect = summary.people, summary.effect_after
        phrase = waves[summary.wave].phrase
        log.note(f"The design effect{phrase} is {effect:.2f}: {people:,} people count as {people / effect:,.0f}.")
    return raked


def _given_targets(settings: WeightSettings, log: Log) -> list[GivenTargets]:
    given = [] if settings.targets is None else read_targets(settings.targets, log)
    for each in given:
        if name_key(each.name) in settings.variables:
            raise UsageError(f"{each.name} is in both --on and --targets", "Leave it out of one")
    return given


def _layout(table: Table, book: Codebook, settings: WeightSettings, log: Log) -> Layout:
    """Refuses a weight or a state that is not read, since the new weights would quietly be wrong without it."""
    fields = ["weight", "wave"]
    if settings.variables:
        fields += ["state", *settings.variables]
    layout = find_layout(table, book, {}, fields, log)
    if settings.weighting != "none" and not layout.parts("weight"):
        refuse_unread_weight(table, layout, book)
    if settings.variables and not settings.state and not layout.parts("state"):
        refuse_unread_states(table, layout, book)
    return layout


def _starting_weights(respondents: Respondents, settings: WeightSettings, log: Log) -> Floats:
    if settings.weighting == "none" or "weight" not in respondents:
        return np.ones(len(respondents))
    log.add_invalid(list(respondents.problems("weight", respondents.kept)), len(respondents), "weights")
    return respondents.frame["weight"].to_numpy()


def _kept_cells(table: Table, layout: Layout, book: Codebook, settings: WeightSettings, log: Log) -> Cells:
    """Every column of the rows that the filters keep."""
    keep = Filter([*book.keep, *parse_conditions(settings.where)], book)
    cells = read_cells(table, [*layout.requests, *keep.requests(table), *raw_requests(table)], log)
    dropped = [rows for _, rows in keep.left_out(table, cells, log)]
    if dropped:
        cells = replace(cells, frame=cells.frame.filter(~pl.any_horizontal(dropped)))
    keep.finish(cells.frame.height, log)
    return cells


def _weight_positions(table: Table, layout: Layout) -> list[int]:
    """The columns that get the raked weights: `weight`, added if need be, and any in which the codebook looks."""
    own = table.find("weight")
    mapped = [source.position for source in layout.sources.get(OurColumn("weight"), [])]
    return [len(table.header) if own is None else own, *mapped]


def _rows_by_wave(respondents: Respondents, weights: Floats) -> dict[str, WaveRows]:
    """The rows that have a weight, by their wave's label. Those without a wave are one, named as the file is."""
    file_label = respondents.files[0].label
    labels = [""]
    wave = np.zeros(len(respondents), np.int32)
    if "wave" in respondents:
        labels += spellings(respondents.frame["wave"])
        positions = {key(label): position for position, label in enumerate(labels)}
        wave = map_labels(respondents.frame["wave"], lambda label: positions[key(label)], pl.Int32).to_numpy()
    order, starts = sort_by(np.where(np.isnan(weights), len(labels), wave), len(labels) + 1)

    waves = {}
    for position, label in enumerate(labels):
        rows = order[starts[position] : starts[position + 1]]
        if len(rows) and label:
            waves[label] = WaveRows(rows, f" in {wave_name(label)}")
        elif len(rows):
            waves[file_label if len(labels) == 1 else ""] = WaveRows(rows, "")
    return waves
