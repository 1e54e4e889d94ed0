"""Parquet files."""

import polars as pl

from bbcast.io.damage import damage_refused
from bbcast.io.frames import any_time_zone
from bbcast.io.table import Table
from bbcast.io.typed import TypedTable
from bbcast.io.values import plain


def parquet_table(name: str, data: bytes) -> Table:
    with damage_refused(name), any_time_zone():
        scan = pl.scan_parquet(data)
        header = scan.collect_schema().names()
        height = scan.select(pl.len()).collect().item()

    def load(positions: list[int], rows: int) -> list[pl.Series]:
        with any_time_zone():
            return [plain(series) for series in scan.select(pl.nth(positions)).head(rows).collect()]

    return TypedTable(name, header, height, load)
