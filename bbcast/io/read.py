"""The one reader: any source to a table, and a table to the columns asked for."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bbcast.arrays import Ints, first_true
from bbcast.errors import BbcastError, place, quoted
from bbcast.io.columns import Labels, Numbers, as_categories, as_text, to_ids, to_labels
from bbcast.io.gather import NumberGatherer
from bbcast.io.numbers import Notation
from bbcast.io.table import Block, ColumnType, Table


class Cells(NamedTuple):
    """Columns by their position in the header."""

    lines: Ints
    numbers: dict[int, Numbers]
    labels: dict[int, Labels]
    ids: dict[int, NDArray[np.int64]]
    raw: dict[int, pl.Series]


def read_cells(table: Table, requests: Collection[tuple[int, ColumnType]]) -> Cells:
    """Each column in each way that is asked for. Rows that are blank in all of them are skipped."""
    requests = sorted(set(requests), key=lambda request: (request[0], request[1].value))
    hints: dict[int, ColumnType] = {}
    for position, how in requests:
        hints[position] = ColumnType.RAW if position in hints else how
    room, end = table.most_rows(), 0
    lines = np.empty(room, np.int32)
    ids = {position: np.empty(room, np.int64) for position, how in requests if how is ColumnType.ID}
    gatherers: dict[tuple[int, ColumnType], NumberGatherer] = {
        (position, how): NumberGatherer(room, how is ColumnType.NUMBER, how is ColumnType.NUMBER or not table.separator)
        for position, how in requests
        if how in (ColumnType.NUMBER, ColumnType.AMOUNT, ColumnType.COUNT)
    }
    parts: dict[tuple[int, ColumnType], list[pl.Series]] = {
        each: [] for each in requests if each[1] in (ColumnType.LABEL, ColumnType.RAW)
    }

    for block in map(_without_blank_rows, table.blocks(hints)):
        start, end = end, end + len(block.lines)
        lines[start:end] = block.lines
        for position, keys in ids.items():
            keys[start:end] = to_ids(block.columns[position])
        for (position, _), gatherer in gatherers.items():
            gatherer.add(block.columns[position])
        for (position, how), so_far in parts.items():
            so_far.append(
                as_categories(block.columns[position]) if how is ColumnType.LABEL else block.columns[position]
            )
    if not end:
        raise BbcastError("there are no rows under the header", "Export the file again", table.where())

    return Cells(
        lines[:end],
        _finish_numbers(table, gatherers, lines),
        {position: to_labels(series) for (position, how), series in parts.items() if how is ColumnType.LABEL},
        {position: keys[:end] for position, keys in ids.items()},
        {position: pl.concat(series) for (position, how), series in parts.items() if how is ColumnType.RAW},
    )


def _finish_numbers(
    table: Table, gatherers: dict[tuple[int, ColumnType], NumberGatherer], lines: Ints
) -> dict[int, Numbers]:
    """Cells such as 1,234 are read last, when every column has had its say on what a comma means."""
    all_words = {column: gatherer.words() for column, gatherer in gatherers.items()}
    seen = [text for (position, _), (_, words) in all_words.items() for text in (*words.texts, *table.sample(position))]
    notation = Notation(seen, table.separator)
    counts = [gatherer for (_, how), gatherer in gatherers.items() if how is ColumnType.COUNT]
    is_ambiguous = partial(notation.is_ambiguous, beside_hundreds=any(each.has_plain_hundreds() for each in counts))
    finished = {}
    for (position, how), (rows, words) in all_words.items():
        large = how is not ColumnType.NUMBER
        if large and (row := first_true(words.map(is_ambiguous, bool))) is not None:
            raise BbcastError(
                f"{quoted(words.texts[words.codes[row]])} could be thousands or a decimal",
                "Save the file without thousands separators, or with a fourth decimal",
                place(table.name, int(lines[rows[row]]), table.header[position]),
            )
        spelled = words.map(partial(notation.number, large=large), float)
        finished[position] = gatherers[position, how].finish(rows, words, spelled)
    return finished


def _without_blank_rows(block: Block) -> Block:
    columns = list(block.columns.values())
    if sum(not series.has_nulls() for series in columns) > 1:
        return block
    filled = np.zeros(len(block.lines), bool)
    for series in columns:
        has_cell = series.is_not_null() if series.dtype.is_numeric() else as_text(series).str.strip_chars() != ""
        filled |= has_cell.fill_null(False).to_numpy()
        if filled.all():
            return block
    return Block({position: series.filter(filled) for position, series in block.columns.items()}, block.lines[filled])
