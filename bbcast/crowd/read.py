"""A crowd file to its questions and judgements, with every row that is left out accounted for."""

import numpy as np
import polars as pl

from bbcast.arrays import LARGEST, Bools, Floats
from bbcast.crowd.judgements import Judgements
from bbcast.crowd.outliers import refuse_outliers
from bbcast.crowd.questions import NO_QUESTION, ONLY_QUESTION, Questions, find_questions
from bbcast.errors import BbcastError, place
from bbcast.io.cells import Cells, read_cells
from bbcast.io.formats import open_table
from bbcast.io.lookup import locate
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.sources import one_source
from bbcast.io.table import ColumnType
from bbcast.io.text import name_key
from bbcast.settings.options import Input
from bbcast.settings.pivot import PivotSettings

RESPONSES = ("estimate", "guess")
OPTIMAL = {f"optimal_{response}": response for response in RESPONSES}

_NEEDED = "A crowd file has the columns estimate and guess (of the others' average), and question if there are several"
_BLANK_QUESTION = Kind("row", "left out", "the question is blank", "Fill it in, or delete the row")


def read_crowd(file: Input, settings: PivotSettings, with_optimal: bool, log: Log) -> tuple[Questions, Judgements]:
    """The questions, and the rows that have both responses, since a pivot compares those of the same judges."""
    ours = {"question", *RESPONSES, *OPTIMAL}
    source = one_source(file, "given as the crowd")
    table = open_table(source, lambda name: name_key(name) in ours, log, settings.encoding)
    positions = locate(table, RESPONSES, _NEEDED)
    if with_optimal and all(table.find(name) is not None for name in OPTIMAL):
        positions |= locate(table, list(OPTIMAL), _NEEDED)
    label = table.find("question")
    requests = [(position, ColumnType.AMOUNT) for position in positions.values()]
    if label is not None:
        requests.append((label, ColumnType.LABEL))
    cells = read_cells(table, requests, log)

    if label is None:
        labels, column = pl.repeat(ONLY_QUESTION, len(cells.lines), dtype=pl.Categorical, eager=True), None
    else:
        labels, column = table.with_value_labels(label, cells.labels(label)), table.header[label]
    questions, question = find_questions(labels, cells.lines, table.name, column)
    usable = question != NO_QUESTION
    log.add_invalid([Problem(_BLANK_QUESTION, table.name, column, cells.lines[~usable])], len(usable), "rows")

    values = {}
    for name, position in positions.items():
        effect = "left out" if name in RESPONSES else "left out of the deviation table"
        values[name] = _valid(cells, position, settings.limits, effect, usable, log)
        if name in RESPONSES:
            usable = usable & ~np.isnan(values[name])
        if cells.percent_signs(position).any():
            log.note(f"In {table.name} the % signs are dropped, so that 45% is 45 and not 0.45.")
    if not usable.any():
        raise BbcastError("no row has both an estimate and a guess", _NEEDED, place(table.name))

    values = {name: every[usable] for name, every in values.items()}
    gaps = {response: values[response] - values[name] for name, response in OPTIMAL.items() if name in values}
    crowd = Judgements(len(questions), question[usable], values["estimate"], values["guess"], gaps)
    if settings.bounds is None:
        refuse_outliers(crowd, questions, cells.lines[usable])
    return questions, crowd


def _valid(cells: Cells, position: int, limits: tuple[float, float], effect: str, rows: Bools, log: Log) -> Floats:
    """The column with NaN for whatever is invalid. Only `rows` are reported, so that no row is counted twice."""

    def problem(which: Bools, shown: pl.Series, reason: str, cure: str = "") -> Problem:
        found = np.flatnonzero(which & rows)
        kind = Kind("row", effect, reason, cure)
        return Problem(kind, cells.file, cells.header[position], cells.lines[found], shown.gather(found).to_numpy())

    low, high = limits
    numbers, words = cells.numbers(position).cast(pl.Float64), cells.words(position)
    values = numbers.to_numpy()
    is_word = words.is_not_null().to_numpy()
    blank = np.isnan(values) & ~is_word
    huge = np.abs(values) > LARGEST
    outside = ((values < low) | (values > high)) & ~huge
    invalid = [
        problem(is_word, words, "the cell is not a number", "Correct it, or leave it blank"),
        problem(huge, numbers, "the number is too large", "Correct it, or use a larger unit"),
        problem(outside, numbers, f"the cell is outside {low:g} to {high:g}", "Correct it, or widen --bounds"),
    ]
    log.add_invalid(invalid, np.count_nonzero(rows & ~blank), "filled cells")
    log.add(problem(blank, numbers, "the cell is blank"))
    return np.where(huge | outside, np.nan, values)
