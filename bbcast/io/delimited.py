"""CSV and TSV as people save them."""

import csv
import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Ints
from bbcast.errors import BbcastError, place
from bbcast.io.encoding import to_utf8
from bbcast.io.header import SAMPLE_ROWS, TOP_ROWS, Row, Wanted, extra_header_rows, find_header, wording
from bbcast.io.numbers import Notation
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.quotes import Rows, cells_per_line, regular_quotes, unclosed_quote
from bbcast.io.table import LINE, ColumnType, Table
from bbcast.io.totals import LAST_ROWS, is_total_name

TOO_MANY_CELLS = Kind(
    "row", "left out", "the row has more cells than the header", "Put quotes around cells that hold the separator"
)
_HEAD_BYTES = 1 << 22

Schema = dict[int, type[pl.DataType]]


class Head(NamedTuple):
    """A file's first rows, if this is its separator."""

    separator: str
    rows: list[Row]
    lines: list[int]  # on which each starts, and the one after the last


def delimited_table(name: str, data: bytes, wanted: Wanted, log: Log, encoding: str | None) -> Table:
    """The table in a text file. Its separator is the one under which a header appears."""
    text, used = to_utf8(name, data, encoding)
    is_guessed = encoding is None and not used.lower().startswith("utf")
    if is_guessed:
        log.note(f"{name} was read as {used}. If letters look wrong, give --encoding.")
    top = text[:_HEAD_BYTES]
    heads = [_head(top, separator) for separator in ",;\t"]
    ((_, filled), index), head = max(
        ((find_header(head.rows, wanted), head) for head in heads), key=lambda found: found[0][0]
    )
    if not filled:
        raise BbcastError(f"the file is empty, or has no header in its top {TOP_ROWS} rows", "Export it again", name)
    first = index + 1 + extra_header_rows(head.rows[index + 1 :], head.lines[index + 1 :], name, log)
    below = Head(head.separator, head.rows[first:], head.lines[first:])
    table = DelimitedTable(name, _with_row_names(head.rows[index], below.rows), head.lines[index], text, below, log)
    table.encoding, table.is_encoding_guessed = used, is_guessed
    table.wording = wording(head.rows[index + 1 : first])
    return table


class DelimitedTable(Table):
    def __init__(self, name: str, header: Row, header_line: int, text: bytes, below: Head, log: Log) -> None:
        super().__init__(name, header, header_line, below.separator, is_sheet=True)
        self._log, self._sample, self._first_line = log, below.rows, below.lines[0]
        self._width = _usual_width(len(header), below.rows)
        ends_its_line = text.endswith(b"\n")
        self._text = text if ends_its_line else text + b"\n"
        self._skipped_lines = self._first_line - 1
        start = sum(map(len, islice(io.BytesIO(self._text), self._skipped_lines)))

        self._quoted: Rows | None = None
        if self._text.find(b'"', start) >= 0:
            body, self._skipped_lines, start = self._text[start:], 0, 0
            self._text, self._quoted = regular_quotes(body, self.separator, self._width, name, self._first_line, log)
        # Empty lines at the end are common, and without them most files need no search for blank rows.
        ending = self._text[-4096:]
        self._empty_lines = len(ending) - len(ending.rstrip(b"\n")) - 1
        self._has_rows = len(self._text) - self._empty_lines > start
        if self._has_rows and not ends_its_line:
            self._refuse_cut_off(text)

    @cached_property
    def _cells(self) -> Ints:
        """How many each row has."""
        if self._quoted:
            return self._quoted.cells
        return cells_per_line(self._text, self.separator)[self._skipped_lines :]

    def _lines(self, rows: int) -> Ints:
        """The line on which each of the first so many rows starts."""
        if self._quoted:
            return self._quoted.lines[:rows] + self._first_line
        return np.arange(self._first_line, self._first_line + rows, dtype=np.uint32)

    def _refuse_cut_off(self, text: bytes) -> None:
        cells, line = self._cells[-1], int(self._lines(len(self._cells))[-1])
        last_lines = text[-_HEAD_BYTES:].decode(errors="replace").split("\n")[-LAST_ROWS:]
        last_cell = last_lines[-1].split(self.separator)[-1]
        if last_cell.startswith('"') and last_lines[-1].count('"') % 2 and not last_cell[1:].endswith('"'):
            raise unclosed_quote(self.name, line)
        is_footnote = cells == 1 and any(is_total_name(line.split(self.separator)[0]) for line in last_lines)
        if cells < len(self.header) and last_lines[-1].strip() and not is_footnote:
            raise BbcastError(
                "the last row is short and has no line end, so the file was cut off",
                "Copy or export it again; if it is whole, end it with a line break",
                place(self.name, line),
            )

    def sample(self, positions: Sequence[int]) -> list[list[str]]:
        return [[row[position] for row in self._sample if position < len(row)] for position in positions]

    def load(self, types: Mapping[int, ColumnType]) -> pl.DataFrame:
        if not self._has_rows:
            return pl.DataFrame(schema=[LINE, *map(str, types)])
        padding = range(len(self.header), self._width)
        as_text = {position: _text_type(wanted) for position, wanted in types.items()}
        as_text |= dict.fromkeys(padding, pl.String)
        frame, is_long = self._parse(as_text, self._number_types(types))
        lines = self._lines(frame.height)
        frame = frame.with_columns(pl.Series(LINE, lines))

        for position in padding:
            is_long = is_long | frame.drop_in_place(str(position)).is_not_null().to_numpy()
        problem = Problem(TOO_MANY_CELLS, self.name, None, lines[is_long])
        self._log.add_invalid([problem], len(is_long), "rows")
        return frame.filter(np.logical_not(is_long)) if len(problem.lines) else frame

    def _parse(self, as_text: Schema, as_numbers: Schema) -> tuple[pl.DataFrame, Bools]:
        """The columns, as numbers where they all are. Also which rows have too many cells."""
        # When it reads every column, polars refuses such a row itself, which spares counting the cells.
        whole_rows = len(as_text) == self._width
        try:
            frame = self._read(as_text | as_numbers, ragged=not whole_rows)
            if whole_rows:
                return frame, np.zeros(frame.height, bool)
        except pl.exceptions.PolarsError:
            # A cell further down may be no plain number. It comes as a blank now, and then its column again as text.
            frame = self._read(as_text | as_numbers, ignore_errors=True)
            if suspects := [position for position in as_numbers if frame[str(position)].has_nulls()]:
                frame = frame.with_columns(self._read({position: as_text[position] for position in suspects}))
        return frame, self._cells[: frame.height] > self._width

    def _number_types(self, types: Mapping[int, ColumnType]) -> Schema:
        """The columns that polars can parse as numbers, to judge by their first cells."""
        schema: Schema = {}
        for (position, wanted), cells in zip(types.items(), self.sample(list(types)), strict=True):
            digits = "".join(cells)
            if wanted in (ColumnType.LABEL, ColumnType.RAW, ColumnType.RAW_CATEGORIES):
                continue
            if digits.replace("-", "").isdigit() and not any("-" in cell[1:] for cell in cells):
                schema[position] = pl.Int16 if wanted is ColumnType.NUMBER else pl.Int64
            elif wanted is ColumnType.NUMBER and not digits.strip("0123456789-" + self._decimal_mark):
                schema[position] = pl.Float64
            elif wanted is ColumnType.AMOUNT and self._decimal_mark == "." and "." in Notation(cells, ",").decimal:
                schema[position] = pl.Float64  # until a cell shows that, 1.234 could be thousands
        return schema

    @property
    def _decimal_mark(self) -> str:
        return "," if self.separator == ";" else "."

    def _read(self, schema: Schema, ragged: bool = True, ignore_errors: bool = False) -> pl.DataFrame:
        # Columns go by position, since their names may repeat.
        scan = pl.scan_csv(
            self._text,
            has_header=False,
            skip_lines=self._skipped_lines,
            separator=self.separator,
            quote_char='"' if self._quoted else None,
            decimal_comma=self._decimal_mark == ",",
            schema={str(position): schema.get(position, pl.String) for position in range(max(schema) + 1)},
            missing_columns="insert" if ragged else "raise",
            extra_columns="ignore" if ragged else "raise",
            truncate_ragged_lines=ragged,
            ignore_errors=ignore_errors,
        )
        frame = scan.select(map(str, schema)).collect()
        return frame.head(frame.height - self._empty_lines)


def _text_type(wanted: ColumnType) -> type[pl.DataType]:
    """Categories where a column has few distinct cells, as they take a quarter of the memory."""
    return pl.Categorical if wanted in (ColumnType.NUMBER, ColumnType.LABEL, ColumnType.RAW_CATEGORIES) else pl.String


def _head(top: bytes, separator: str) -> Head:
    decoded = io.TextIOWrapper(io.BytesIO(top), "utf-8-sig", errors="replace")
    reader = csv.reader(decoded, delimiter=separator, skipinitialspace=True)
    head = Head(separator, [], [1])
    for row in islice(reader, SAMPLE_ROWS):
        head.rows.append(row)
        head.lines.append(reader.line_num + 1)
    return head


def _with_row_names(header: Row, sample: list[Row]) -> Row:
    """The header, with a place for the row numbers that R's write.table puts first without a name."""
    numbers = [row[0] for row in sample if len(row) == len(header) + 1]
    counts_up = numbers == [str(number) for number in range(1, len(sample) + 1)]
    if counts_up and any(row[-1] for row in sample):
        return ["", *header]
    return header


def _usual_width(header: int, sample: list[Row]) -> int:
    """How many cells a row may have, given that some programs end every row but the header with a separator."""
    widths = sorted(header if any(row[header:]) else len(row) for row in sample if any(row))
    return max(header, widths[(len(widths) - 1) // 2]) if widths else header
