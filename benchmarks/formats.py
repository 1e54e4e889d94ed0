"""`national` on Excel, Stata, SPSS and Parquet files, beside the same table as CSV."""

import numpy as np
import polars as pl
import pyreadstat
import xlsxwriter

from benchmarks import inputs
from benchmarks.measure import compare
from benchmarks.speed import MILLION, cost, on_waves, table


def write_xlsx(frame, path):
    """Row by row, since polars would hold every cell as an object."""
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, frame.columns)
        for number, row in enumerate(frame.iter_rows(), 1):
            sheet.write_row(number, 0, row)


WRITERS = {
    "csv": pl.DataFrame.write_csv,
    "parquet": pl.DataFrame.write_parquet,
    "dta": lambda frame, path: pyreadstat.write_dta(frame, str(path)),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, str(path), row_compress=True),
    "xlsx": write_xlsx,
}


def ten_times_as_wide(rows):
    wave, rng = inputs.clean(rows), np.random.default_rng(0)
    return wave.hstack(pl.DataFrame({f"V{i}": rng.integers(0, 10, rows) for i in range(9 * wave.width)}))


SHAPES = {
    "50,000 rows, 14 columns": (inputs.clean, 50_000),
    "50,000 rows, 140 columns": (ten_times_as_wide, 50_000),
    "A million rows, 14 columns": (inputs.clean, MILLION),
}


def path_of(folder, make, rows, suffix):
    path = folder / f"{make.__name__}-{rows}.{suffix}"
    if not path.exists():
        WRITERS[suffix](make(rows).with_columns(pl.col("state").cast(pl.String)), path)
    return path


def formats(folder):
    """`national` on the same table in each format."""
    add = table("Input", *WRITERS)
    for shape, (make, rows) in SHAPES.items():
        runs = {suffix: on_waves("national", path_of(folder, make, rows, suffix)) for suffix in WRITERS}
        add(shape, *map(cost, compare(runs, most_runs=3).values()))
