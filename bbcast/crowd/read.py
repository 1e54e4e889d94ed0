"""A crowd file to its questions and judgements, with every row that is left out accounted for."""

import numpy as np

from bbcast.arrays import Bools, Floats, Ints
from bbcast.crowd.judgements import Judgements
from bbcast.crowd.questions import NO_QUESTION, ONLY_QUESTION, Questions, find_questions
from bbcast.errors import BbcastError, place
from bbcast.io.columns import Labels, Numbers
from bbcast.io.formats import open_table
from bbcast.io.lookup import locate
from bbcast.io.problems import MAX_INVALID, Kind, Log, Problem
from bbcast.io.read import read_cells
from bbcast.io.sources import one_source
from bbcast.io.table import ColumnType
from bbcast.io.text import name_key
from bbcast.settings.options import Input

RESPONSES = ("estimate", "guess")
OPTIMAL = {f"optimal_{response}": response for response in RESPONSES}
LARGEST = 1e100  # so that sums of squares stay finite

_NEEDED = "A crowd file has the columns estimate and guess (of the others' average), and question if there are several"
_BLANK_QUESTION = Kind("row", "left out", "the question is blank", "Fill it in, or delete the row")


def read_crowd(file: Input, limits: tuple[float, float], with_optimal: bool, log: Log) -> tuple[Questions, Judgements]:
    """A row counts only with both responses: a pivot compares the estimates and guesses of the same judges."""
    ours = {"question", *RESPONSES, *OPTIMAL}
    table = open_table(one_source(file, "given as the crowd"), lambda name: name_key(name) in ours, log)
    positions = locate(table, RESPONSES, _NEEDED)
    if with_optimal and all(table.find(name) is not None for name in OPTIMAL):
        positions |= locate(table, list(OPTIMAL), _NEEDED)
    label = table.find("question")
    requests = [(position, ColumnType.AMOUNT) for position in positions.values()]
    cells = read_cells(table, requests if label is None else [*requests, (label, ColumnType.LABEL)])

    if label is None:
        labels, column = Labels.constant(ONLY_QUESTION, len(cells.lines)), None
    else:
        labels, column = cells.labels[label].relabelled(table.value_labels.get(label, {})), table.header[label]
    questions, question = find_questions(labels, cells.lines, table.name, column)
    usable = question != NO_QUESTION
    _report([Problem(_BLANK_QUESTION, table.name, column, cells.lines[~usable])], len(usable), "rows", log)

    values = {}
    for name, position in positions.items():
        effect = "left out" if name in RESPONSES else "left out of the deviation table"
        numbers = cells.numbers[position]
        values[name] = _valid(numbers, limits, effect, table.name, table.header[position], cells.lines, usable, log)
        if name in RESPONSES:
            usable = usable & ~np.isnan(values[name])
        if len(numbers.percent_rows):
            log.note(f"In {table.name} the % signs are dropped, so that 45% is 45 and not 0.45.")
    if not usable.any():
        raise BbcastError("no row has both an estimate and a guess", _NEEDED, place(table.name))

    rows = slice(None) if usable.all() else usable
    gaps = {response: (values[response] - values[name])[rows] for name, response in OPTIMAL.items() if name in values}
    return questions, Judgements(len(questions), question[rows], values["estimate"][rows], values["guess"][rows], gaps)


def _valid(
    numbers: Numbers,
    limits: tuple[float, float],
    effect: str,
    file: str,
    column: str,
    lines: Ints,
    rows: Bools,
    log: Log,
) -> Floats:
    """The column with NaN for whatever is invalid. Only `rows` are reported, so that no row is counted twice."""

    def problem(which: Bools, reason: str, cure: str = "") -> Problem:
        return Problem(Kind("row", effect, reason, cure), file, column, lines[which & rows], values[which & rows])

    values, (low, high) = numbers.values, limits
    blank, huge = np.isnan(values), np.abs(values) > LARGEST
    blank[numbers.word_rows] = False
    outside = ((values < low) | (values > high)) & ~huge
    words = np.flatnonzero(rows[numbers.word_rows])
    no_number = Kind("row", effect, "the cell is not a number", "Correct it, or leave it blank")
    invalid = [
        Problem(no_number, file, column, lines[numbers.word_rows[words]], numbers.words.at(words)),
        problem(huge, "the number is too large", "Correct it, or use a larger unit"),
        problem(outside, f"the cell is outside {low:g} to {high:g}", "Correct it, or widen --bounds"),
    ]
    _report(invalid, np.count_nonzero(rows & ~blank), "filled cells", log)
    log.add(problem(blank, "the cell is blank"))
    return np.where(huge | outside, np.nan, values)


def _report(invalid: list[Problem], total: int | np.intp, unit: str, log: Log) -> None:
    count = sum(len(problem.lines) for problem in invalid)
    if count > MAX_INVALID * total:
        commonest = max(invalid, key=lambda problem: len(problem.lines))
        raise commonest.error(f", and {count:,} of the {total:,} {unit} are invalid")
    for problem in invalid:
        log.add(problem)
