"""A file's own columns, in a form that reads the same once it has been through a CSV pipe."""

import polars as pl

from bbcast.io.cells import Cells
from bbcast.io.labels import map_labels, occurring, relabel, to_labels
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import key, name_key, tidy
from bbcast.survey.codebook import Codebook, Entry
from bbcast.survey.fields import FIELDS, OurColumn, our_column


def own_columns(table: Table, cells: Cells, book: Codebook) -> dict[int, pl.Series]:
    """By position, under distinct names. A column with neither a name nor a cell is dropped."""
    output: dict[int, pl.Series] = {}
    taken = set()
    for position, heading in enumerate(table.header):
        column = cells.raw(position)
        if not heading.strip() and not column.count():
            continue
        name = tidy(heading) or f"column_{position + 1}"
        distinct_name = f"{name}_{position + 1}" if name in taken else name
        output[position] = _portable(column, table, position, book).alias(distinct_name)
        taken.add(name)
    return output


def as_integers_or_text(column: pl.Series) -> pl.Series:
    """A text file's column as integers if that changes no cell, as it would 007, and otherwise as text."""
    is_categories = column.dtype != pl.String
    written = occurring(column).cast(pl.String) if is_categories else column.drop_nulls()
    if written.is_empty() or not written.cast(pl.Int64, strict=False).cast(pl.String).equals(written):
        return column.cast(pl.String)
    if is_categories:
        return map_labels(column, lambda cell: int(cell) if cell else None, pl.Int64)
    return column.cast(pl.Int64)


def _portable(column: pl.Series, table: Table, position: int, book: Codebook) -> pl.Series:
    name = name_key(table.header[position])
    uses = _uses(name, book)
    is_number = _is_read_as_number(name, uses)
    if table.value_labels.get(position):
        listed = set(book.missing)
        for _, entry in uses:
            listed.update(entry.values or (), entry.missing)
        return _with_labels(column, table.value_labels[position], listed, is_number)
    if table.separator == ";" or (table.separator == "\t" and is_number):
        return _with_decimal_points(column, always=table.separator == "\t")
    if column.dtype == pl.Float64 and _is_whole(column):
        return column.cast(pl.Int64)
    return column


def _uses(name: str, book: Codebook) -> list[tuple[OurColumn, Entry]]:
    """The codebook's entries that read the column of this name."""
    uses = []
    for ours, entries in book.entries.items():
        uses += [(ours, entry) for entry in entries if name_key(entry.source or "") == name]
    return uses


def _is_read_as_number(name: str, uses: list[tuple[OurColumn, Entry]]) -> bool:
    fields = [ours.field for ours, entry in uses if entry.values is None]
    named = our_column(name)
    if named and not uses:
        fields = [named.field]
    return any(FIELDS[field].column_type in (ColumnType.NUMBER, ColumnType.AMOUNT) for field in fields)


def _with_labels(codes: pl.Series, labels: dict[str, str], listed: set[str], is_number: bool) -> pl.Series:
    """A code stays one where it is a number to us or the codebook lists it. Elsewhere its label says more."""
    shown = {}
    for code, label in labels.items():
        if code not in listed and (key(label) in listed or not is_number):
            shown[code] = label
    return relabel(to_labels(codes), lambda code: shown.get(key(code), code)).cast(pl.String)


def _with_decimal_points(column: pl.Series, always: bool) -> pl.Series:
    """Decimal commas as points, if `always` or if one would pass for thousands among commas, as 33,333 would."""
    text = column.cast(pl.String)
    if not always and not text.str.contains(r"^\d+,\d{3}\b").any():
        return column
    return text.str.replace(r"^(\s*\d+),(\d+\s*%?\s*)$", "${1}.${2}").cast(column.dtype)


def _is_whole(numbers: pl.Series) -> bool:
    return ((numbers == numbers.floor()) & (numbers.abs() < 2**53)).all()
