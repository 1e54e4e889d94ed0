"""Stata and SPSS files, whose codes can have labels."""

import io
from typing import Any

import polars as pl

from bbcast.io.damage import damage_refused
from bbcast.io.table import Table
from bbcast.io.text import key
from bbcast.io.typed import TypedTable


def labelled_table(name: str, data: bytes, stata: bool) -> Table:
    """A Stata or SPSS file. Its declared missing values come as blanks."""
    import pyreadstat

    def read(**how: Any) -> Any:
        reader = pyreadstat.read_dta if stata else pyreadstat.read_sav
        return reader(io.BytesIO(data), output_format="polars", **how)

    def load(positions: list[int]) -> list[pl.Series]:
        names = [about.column_names[position] for position in positions]
        frame, _ = read(usecols=names)
        return [frame[each] for each in names]

    with damage_refused(name):
        _, about = read(metadataonly=True)
        rows = about.number_rows if about.number_rows is not None else len(load([0])[0])
    table = TypedTable(name, about.column_names, rows, load)
    for position, column in enumerate(table.header):
        if labels := about.variable_value_labels.get(column):
            table.value_labels[position] = {key(str(code)): label for code, label in labels.items()}
    return table
