"""Made-up files to time, written once into a folder."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import bbcast
from bbcast.elections.presets import bundled
from tests.helpers import QUESTIONS

CORE = ["id", "state", "weight", "^(own|social|winner)_.*$"]


@cache
def simulated(rows, waves=1):
    """With every column, and as untidy as a real poll: blank boxes, and totals that are off."""
    return bbcast.simulate(respondents=rows, waves=waves, seed=rows + waves)["wave"]


def clean(rows):
    """What the peers can read: three options that add up to 100, and no blank."""
    wave = simulated(rows).select(CORE).fill_null(0)
    for question in QUESTIONS:
        total = pl.sum_horizontal(f"{question}_dem", f"{question}_rep", f"{question}_other").cast(int).clip(1)
        dem, rep = (100 * pl.col(f"{question}_{option}").cast(int) // total for option in ("dem", "rep"))
        wave = wave.with_columns(
            dem.alias(f"{question}_dem"), rep.alias(f"{question}_rep"), (100 - dem - rep).alias(f"{question}_other")
        )
    return wave


def untidy(rows):
    """A late NA, a repeated id, and states by name."""
    names = {state["state"]: state["name"] for state in bundled("states")}
    line = pl.int_range(pl.len())
    return clean(rows).with_columns(
        pl.col("state").cast(pl.String).replace(names),
        id=pl.when(line == rows // 2).then(pl.col("id").first()).otherwise("id"),
        own_other=pl.when(line == rows - 2).then(pl.lit("NA")).otherwise(pl.col("own_other").cast(pl.String)),
    )


def wide(rows):
    """1,400 columns, with ours spread among them."""
    wave, rng = clean(rows), np.random.default_rng(0)
    others = pl.DataFrame({f"V{160000 + i}": rng.integers(-2, 10, rows) for i in range(1400 - wave.width)})
    both = wave.hstack(others)
    return both.select(rng.permutation(both.columns).tolist())


def repeated(rows):
    """A clean million over and over, as new people."""
    million = clean(10**6)
    return pl.concat(million.with_columns(pl.col("id") + 10**6 * i) for i in range(rows // 10**6))


def crowd(rows):
    rng, questions = np.random.default_rng(0), rows // 100
    question = rng.integers(0, questions, rows)
    shared, private = rng.uniform(20, 80, questions)[question], rng.normal(50, 15, rows)
    answers = {"estimate": 0.6 * shared + 0.4 * private, "guess": 0.84 * shared + 0.16 * private}
    return pl.DataFrame({"question": question + 1, **answers}).with_columns(pl.col("estimate", "guess").round(1))


def many_waves(waves):
    return simulated(1000, waves).select("wave", *CORE)


def many_options(regions):
    """All three questions on 30 parties, from 20 people in each region."""
    rng, rows = np.random.default_rng(0), 20 * regions
    columns = {"state": [f"r{row % regions}" for row in range(rows)]}
    for question in QUESTIONS:
        shares = rng.multinomial(100, rng.dirichlet(np.ones(30), rows))
        columns |= {f"{question}_p{option}": shares[:, option] for option in range(30)}
    return pl.DataFrame(columns)


def many_regions(regions):
    return clean(10 * regions).with_columns(state=pl.format("r{}", pl.int_range(pl.len()) % regions))


def path_of(folder: Path, make, size):
    path = folder / f"{make.__name__}-{size}.csv"
    if not path.exists():
        make(size).write_csv(path)
    return path
