"""A table saved in any format gives the result of its CSV file or a refusal, never another result."""

import datetime as dt
import random
import zipfile

import pandas as pd
import polars as pl
import pyreadstat
import xlsxwriter
from polars.testing import assert_frame_equal

import bbcast

ROWS = 40
CODEBOOK = 'missing = [99.9, "Refused"]'


def untidy_table(seed):
    """Columns of Python's values, with blanks, a missing-value code, and in some tables words among the numbers."""
    chance = random.Random(seed)

    def spoiled(values, *odd):
        strays = [None, *chance.sample(odd, chance.randrange(len(odd) + 1))]
        return [chance.choice(strays) if chance.random() < 0.05 else value for value in values]

    dem = [chance.randrange(1001) / 10 for _ in range(ROWS)]
    start = dt.datetime(2020, 10, 1, chance.choice([0, 23]))
    columns = {
        "id": [chance.randrange(400) for _ in dem],
        "state": [chance.choice(["Zürich", "Genève", "None", "7"]) for _ in dem],
        "date": spoiled([start + dt.timedelta(row % 14) for row in range(ROWS)]),
        "weight": spoiled([round(chance.uniform(0.5, 2), chance.choice([1, 3, 6])) for _ in dem], "NA"),
        "own_dem": spoiled(dem, 99.9, "None", "Refused", "#N/A"),
        "own_rep": [round(100 - each, 1) for each in dem],
        "own_turnout": spoiled([float(chance.randrange(101)) for _ in dem], 99.9, -1.0),
        "unused": spoiled([None] * ROWS, "ü", 1.5),
    }
    return dict(chance.sample(list(columns.items()), len(columns)))


def typed(columns):
    """Each column in one type, as most formats need."""
    return pl.DataFrame(
        pl.Series(name, [None if cell is None else str(cell) for cell in cells], pl.String)
        if not any(cells) or any(isinstance(cell, str) for cell in cells)
        else pl.Series(name, cells)
        for name, cells in columns.items()
    )


def single_precision(columns):
    return typed(columns).cast({pl.Float64: pl.Float32})


def cell_by_cell(columns, path):
    with xlsxwriter.Workbook(path, {"default_date_format": "d/m/yy"}) as book:
        sheet = book.add_worksheet()
        for position, (name, cells) in enumerate(columns.items()):
            sheet.write_column(1, position + 1, [name, *cells])


def zipped(columns, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("wave.csv", typed(columns).write_csv())


SAVERS = {
    "xlsx": cell_by_cell,
    "xlsx from polars": lambda columns, path: typed(columns).write_excel(path),
    "parquet": lambda columns, path: single_precision(columns).write_parquet(path),
    "parquet from pandas": lambda columns, path: typed(columns).to_pandas().set_index("id").to_parquet(path),
    "dta": lambda columns, path: pyreadstat.write_dta(typed(columns), path),
    "dta from pandas": lambda columns, path: single_precision(columns).drop("unused").to_pandas().to_stata(path),
    "sav": lambda columns, path: pyreadstat.write_sav(typed(columns), path, row_compress=True),
    "zsav": lambda columns, path: pyreadstat.write_sav(typed(columns), path, compress=True),
    "zip": zipped,
}


def test_every_format_gives_the_result_of_the_csv_file(tmp_path, save):
    book = save(CODEBOOK, "b.toml")

    def states(given):
        try:
            return bbcast.forecast(given, map=book, every="7d", draws=0)["states"]
        except bbcast.BbcastError:
            return None

    compared = 0
    for seed in range(12):
        columns = untidy_table(seed)
        expected = states(save(typed(columns).write_csv()))
        found = {"pandas": states(pd.DataFrame(columns))}
        for name, write in SAVERS.items():
            path = tmp_path / f"wave.{name.split()[0]}"
            write(columns, str(path))
            found[name] = states(path)
        for table in found.values():
            if table is not None and expected is not None:
                assert_frame_equal(table, expected, rel_tol=1e-9)
                compared += 1
    assert compared >= 0.8 * 12 * len(found), "too many were refused for the test to show anything"
