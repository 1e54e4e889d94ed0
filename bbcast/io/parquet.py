"""Parquet files."""

import io

import polars as pl

from bbcast.io.damage import damage_refused
from bbcast.io.table import Table
from bbcast.io.typed import TypedTable


def parquet_table(name: str, data: bytes) -> Table:
    with damage_refused(name):
        scan = pl.scan_parquet(io.BytesIO(data))
        header, rows = scan.collect_schema().names(), scan.select(pl.len()).collect().item()
    return TypedTable(name, header, rows, lambda positions: scan.select(pl.nth(positions)).collect().get_columns())
