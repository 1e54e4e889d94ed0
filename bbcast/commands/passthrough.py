"""A file's own columns, in a form that reads the same once it has been through a CSV pipe."""

import polars as pl

from bbcast.io.labels import relabel, to_labels
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import key, name_key, tidy
from bbcast.survey.codebook import Codebook
from bbcast.survey.fields import FIELDS, our_column


def own_columns(table: Table, raw: dict[int, pl.Series], book: Codebook) -> dict[int, pl.Series]:
    """By position, under distinct names."""
    output: dict[int, pl.Series] = {}
    taken = set()
    for position, series in raw.items():
        name = tidy(table.header[position]) or f"column_{position + 1}"
        if table.header[position].strip() or series.count():
            output[position] = _portable(series, table, position, book).alias(
                f"{name}_{position + 1}" if name in taken else name
            )
            taken.add(name)
    return output


def _portable(series: pl.Series, table: Table, position: int, book: Codebook) -> pl.Series:
    name = name_key(table.header[position])
    uses = [
        (c, entry) for c, entries in book.entries.items() for entry in entries if name_key(entry.source or "") == name
    ]
    fields = [column.field for column, entry in uses if entry.values is None]
    if not uses and (ours := our_column(name)):
        fields = [ours.field]
    is_number = any(FIELDS[field].column_type in (ColumnType.NUMBER, ColumnType.AMOUNT) for field in fields)

    if labels := table.value_labels.get(position):
        # A code stays one where it is a number to us or the codebook lists it. Elsewhere its label says more.
        listed = book.missing.union(*({*(entry.values or ()), *entry.missing} for _, entry in uses))
        shown = {
            code: label
            for code, label in labels.items()
            if code not in listed and (key(label) in listed or not is_number)
        }
        return relabel(to_labels(series), lambda code: shown.get(key(code), code)).cast(pl.String)
    # Among commas, 33,333 would be thousands.
    if (is_number and table.separator == "\t") or (
        table.separator == ";" and series.str.contains(r"^\d+,\d{3}\b").any()
    ):
        return series.str.replace(r"^(\s*\d+),(\d+\s*%?\s*)$", "${1}.${2}")
    if series.dtype == pl.Float64 and ((series == series.floor()) & (series.abs() < 2**53)).all():
        return series.cast(pl.Int64)
    return series
