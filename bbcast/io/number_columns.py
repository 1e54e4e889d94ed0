"""Columns of cells to columns of numbers."""

from collections.abc import Iterator, Mapping

import polars as pl

from bbcast.errors import BbcastError, place, quoted
from bbcast.io.labels import as_categories, as_text, distinct, map_labels, to_labels
from bbcast.io.numbers import EITHER_WAY, Notation
from bbcast.io.table import LINE, ColumnType, Table
from bbcast.io.text import fold, is_blank


def number_columns(table: Table, rows: pl.DataFrame, types: Mapping[int, ColumnType]) -> dict[str, pl.Series]:
    """The `numbers` of each column and, where it has any, its `words` and `percent` signs, named as in Cells.

    Text is read last, once every column has had its say on what a point or a comma means.
    """
    columns, texts = {}, {}
    for position in types:
        written = rows[str(position)]
        if written.dtype.is_integer():
            columns[f"{position} numbers"] = written
        elif written.dtype in (pl.Float64, pl.Decimal, pl.Boolean, pl.Null):
            columns[f"{position} numbers"] = written.cast(pl.Float64).fill_nan(None)
        else:
            texts[position] = written  # a Float32 too, whose text is the number that was meant
    if not texts:
        return columns

    samples = table.sample(list(types)) if table.separator else []
    seen = [cell for sample in samples for cell in sample]
    notation = Notation([*seen, *(cell for text in texts.values() for cell in _telling(text))], table.separator)
    amounts = [position for position in types if types[position] is ColumnType.AMOUNT]
    for position, text in texts.items():
        if position in amounts:
            _refuse_ambiguous(table, rows, position, amounts, notation)
        numbers, unread = _parse(text, notation, large=position in amounts)
        columns[f"{position} numbers"] = numbers
        columns |= _odd_cells(unread, numbers, position)
    return columns


def _plain_numbers(text: pl.Series) -> pl.Series:
    """The numbers that need no thought, with null for the other cells."""
    numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_nan(None)
    return pl.select(pl.when(~text.str.contains(f"^{EITHER_WAY}$")).then(numbers)).to_series()


def _telling(cells: pl.Series) -> Iterator[str]:
    """The cells that could show what a mark means: every odd one, and a plain one with each mark."""
    text = as_text(cells.unique()).drop_nulls()
    is_plain = _plain_numbers(text).is_not_null()
    yield from text.filter(~is_plain)
    for mark in ",.":
        yield from text.filter(is_plain & text.str.contains(mark, literal=True)).head(1)


def _parse(cells: pl.Series, notation: Notation, large: bool) -> tuple[pl.Series, pl.Series]:
    """The numbers, and as categories the cells that polars did not read by itself."""
    if cells.dtype != pl.Categorical:  # too many distinct cells to read each in Python
        text = as_text(cells)
        plain = _plain_numbers(text)
        numbers, unread = _parse(as_categories(text.set(plain.is_not_null(), None)), notation, large)
        return plain.fill_null(numbers.cast(pl.Float64)), unread
    numbers_of = {cell: notation.number(cell, large) for cell in distinct(cells)}
    is_small = all(number is None or (number.is_integer() and abs(number) < 2**15) for number in numbers_of.values())
    return map_labels(cells, numbers_of.get, pl.Int16 if is_small else pl.Float64), cells


def _odd_cells(unread: pl.Series, numbers: pl.Series, position: int) -> dict[str, pl.Series]:
    """A column's `words` and `percent` signs, if it has any."""
    has_words = numbers.has_nulls() and not all(map(is_blank, distinct(unread.filter(numbers.is_null()))))
    if not has_words and not any(map(_has_sign, distinct(unread))):
        return {}
    words = pl.select(pl.when(numbers.is_null()).then(unread)).to_series()
    signs = map_labels(unread, _has_sign, pl.Boolean) & numbers.is_not_null()
    return {f"{position} words": to_labels(words), f"{position} percent": signs}


def _has_sign(cell: str) -> bool:
    return fold(cell).endswith("%")


def _refuse_ambiguous(table: Table, rows: pl.DataFrame, position: int, amounts: list[int], notation: Notation) -> None:
    cells = rows[str(position)]
    if cells.dtype == pl.Float32:
        return
    telling = list(_telling(cells))
    own_notation = Notation(telling, table.separator)
    largest = {each: _largest_whole(rows[str(each)]) for each in amounts}

    def is_ambiguous(cell: str) -> bool:
        # 1.200 beside 950 is too likely 1200: in its own column whatever the others show, else if none shows a decimal.
        value = own_notation.decimal_in_doubt(cell)
        if value and largest[position] > 50 * value and notation.number(cell, large=True) == value:
            return True
        is_beside_hundreds = bool(table.separator) and max(largest.values()) > 100
        return notation.is_ambiguous(cell) or (is_beside_hundreds and notation.decimal_in_doubt(cell) is not None)

    ambiguous = [cell for cell in telling if is_ambiguous(cell)]
    if ambiguous:
        row = as_text(cells).is_in(ambiguous).arg_true()[0]
        raise BbcastError(
            f"{quoted(cells[row].strip())} could be thousands or a decimal",
            "Save the file without thousands separators, or with a fourth decimal",
            place(table.name, rows[LINE][row], table.header[position]),
        )


def _largest_whole(cells: pl.Series) -> int:
    """The largest number that is written without any mark, apart from codes for missing such as 999."""
    text = as_text(cells.unique())
    wholes = text.filter(~text.str.contains(r"^99+$")).cast(pl.Int64, strict=False).drop_nulls()
    return max(wholes.top_k(1), default=0)
