"""Which reader a source needs."""

import polars as pl

from bbcast import progress
from bbcast.io.delimited import delimited_table
from bbcast.io.header import Wanted
from bbcast.io.labelled import labelled_table
from bbcast.io.parquet import parquet_table
from bbcast.io.problems import Log
from bbcast.io.sources import Source, read_bytes
from bbcast.io.table import Table
from bbcast.io.typed import frame_table


def open_table(source: Source, wanted: Wanted, log: Log, encoding: str | None = None) -> Table:
    """The format goes by the first bytes, since a pipe has no suffix."""
    name = source.name
    progress.now(f"Reading {name}")
    if isinstance(source.content, pl.DataFrame):
        return frame_table(name, source.content)
    data = read_bytes(name, source.content)
    start = data[:16]
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from bbcast.io.excel import excel_table

        return excel_table(name, data[:], wanted, log)
    if start.startswith(b"PAR1"):
        return parquet_table(name, data[:])
    stata = start.startswith(b"<stata_dta>") or name.lower().removesuffix(".gz").endswith(".dta")
    if stata or start.startswith((b"$FL2", b"$FL3")):
        return labelled_table(name, data[:], stata)
    return delimited_table(name, data, wanted, log, encoding)
