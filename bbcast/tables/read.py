"""The one reader: any source to a table, and a table to the columns asked for."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bbcast import progress
from bbcast.arrays import Floats, Ints
from bbcast.errors import BbcastError, place, quoted
from bbcast.tables import numbers, typed
from bbcast.tables.columns import Labels, Numbers, as_categories, as_text, split_numbers, to_ids, to_labels
from bbcast.tables.delimited import DelimitedTable
from bbcast.tables.header import Wanted
from bbcast.tables.problems import Log
from bbcast.tables.sources import Source, read_bytes
from bbcast.tables.table import As, Block, Table


@dataclass
class Cells:
    """Columns by their position in the header."""

    lines: Ints
    numbers: dict[int, Numbers] = field(default_factory=dict)
    labels: dict[int, Labels] = field(default_factory=dict)
    ids: dict[int, NDArray[np.int64]] = field(default_factory=dict)
    raw: dict[int, pl.Series] = field(default_factory=dict)


def open_table(source: Source, wanted: Wanted, log: Log) -> Table:
    """The format goes by the first bytes, since a pipe has no suffix."""
    name = source.name
    progress.now(f"Reading {name}")
    if isinstance(source.content, pl.DataFrame):
        return typed.frame_table(name, source.content)
    data = read_bytes(name, source.content)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return typed.excel_table(name, data, wanted, log)
    if data.startswith(b"PAR1"):
        return typed.parquet_table(name, data)
    stata = data.startswith(b"<stata_dta>") or name.lower().removesuffix(".gz").endswith(".dta")
    if stata or data.startswith((b"$FL2", b"$FL3")):
        return typed.labelled_table(name, data, stata)
    return DelimitedTable(name, data, wanted, log)


def read_cells(table: Table, requests: Collection[tuple[int, As]]) -> Cells:
    """Each column in each way that is asked for. Rows that are blank in all of them are skipped."""
    requests = sorted(set(requests), key=lambda request: (request[0], request[1].value))
    hints: dict[int, As] = {}
    for position, how in requests:
        hints[position] = As.RAW if position in hints else how
    room, end = table.most_rows(), 0
    lines = np.empty(room, np.int32)
    values = {position: np.empty(room) for position, how in requests if how in (As.NUMBER, As.AMOUNT)}
    ids = {position: np.empty(room, np.int64) for position, how in requests if how is As.ID}
    parts: dict[tuple[int, As], list[pl.Series]] = defaultdict(list)
    word_rows: dict[int, list[Ints]] = defaultdict(lambda: [np.empty(0, np.int64)])

    for block in map(_without_blank_rows, table.blocks(hints)):
        start, end = end, end + len(block.lines)
        lines[start:end] = block.lines
        for position, how in requests:
            series = block.columns[position]
            if how is As.ID:
                ids[position][start:end] = to_ids(series)
            elif position in values and how in (As.NUMBER, As.AMOUNT):
                plain, rows, others = split_numbers(series, how is As.NUMBER or not table.separator)
                values[position][start:end] = plain.to_numpy()
                if len(rows):
                    word_rows[position].append(rows + start)
                    parts[position, how].append(others)
            else:
                parts[position, how].append(as_categories(series) if how is As.LABEL else series)

    cells = Cells(lines[:end], ids={position: keys[:end] for position, keys in ids.items()})
    spelled: dict[tuple[int, As], Labels] = {}
    for position, how in requests:
        if how is As.RAW:
            cells.raw[position] = pl.concat(parts[position, how] or [pl.Series(dtype=pl.String)])
        elif how is As.LABEL:
            cells.labels[position] = to_labels(parts[position, how])
        elif how is not As.ID:
            spelled[position, how] = to_labels(parts[position, how])
    marks = numbers.decimal_marks(text for words in spelled.values() for text in words.texts)
    for (position, how), words in spelled.items():
        rows = np.concatenate(word_rows[position])
        if how is As.AMOUNT:
            _refuse_ambiguous(table, position, words, cells.lines[rows], marks)
        cells.numbers[position] = _with_spelled(values[position][:end], rows, words, marks, table.separator, how)
    return cells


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


def _refuse_ambiguous(table: Table, position: int, words: Labels, lines: Ints, marks: set[str]) -> None:
    ambiguous = np.flatnonzero(words.map(lambda text: numbers.is_ambiguous(text, marks, table.separator), bool))
    if len(ambiguous):
        raise BbcastError(
            f"{quoted(words.at(ambiguous)[0])} could be thousands or a decimal",
            "Save the file without thousands separators, or with commas between cells",
            place(table.name, int(lines[ambiguous[0]]), table.header[position]),
        )


def _with_spelled(values: Floats, rows: Ints, words: Labels, marks: set[str], separator: str, how: As) -> Numbers:
    """Fill in the numbers that were not plain, and keep the cells that are none."""
    spelled = words.map(lambda text: numbers.parse(text, marks, separator, how is As.AMOUNT), np.float64)
    values[rows] = spelled
    left = np.isnan(spelled) & words.map(bool, bool)
    percent_sign = any(text.endswith("%") and text[0].isdigit() for text in words.texts)
    return Numbers(values, rows[left], Labels(words.codes[left], words.texts), percent_sign)
