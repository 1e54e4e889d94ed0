"""`topline` with five --by columns beside R's svyby, after a check that both give the same figures."""

import io
import subprocess

import numpy as np
import polars as pl

from benchmarks import inputs
from benchmarks.measure import compare
from benchmarks.speed import BBCAST, MILLION, PEERS, cost, has_survey_package, table

GROUPS = {"sex": 2, "generation": 4, "race": 5, "degree": 2, "area": 4}
BY = ",".join(GROUPS)


def with_groups(rows):
    """A clean wave of the own question alone, with five columns of groups."""
    rng = np.random.default_rng(rows)
    groups = {}
    for name, count in GROUPS.items():
        groups[name] = pl.Series([f"{name} {number}" for number in range(count)]).gather(rng.integers(0, count, rows))
    return inputs.clean(rows).select("id", "state", "weight", "^own_.*$").with_columns(**groups)


def check_agreement(commands):
    """A race means nothing unless both do the same work."""
    ours, theirs = (
        pl.read_csv(io.BytesIO(subprocess.run(commands[name], capture_output=True, check=True).stdout))
        for name in ("bbcast", "R")
    )
    both = theirs.join(ours.filter(option="dem"), ["base", "variable", "group"])
    assert both.height == theirs.height
    np.testing.assert_allclose(both["share", "se"].to_numpy(), both["own_dem", "se.own_dem"].to_numpy(), rtol=1e-8)


def topline(folder):
    """`topline` with five --by columns, beside R's `svyby`."""
    has_r = has_survey_package()
    add = table("Rows", "bbcast", "R", "Times R's speed")
    for rows in (5000, MILLION):
        path = inputs.path_of(folder, with_groups, rows)
        commands = {"bbcast": [BBCAST, "topline", path, "--by", BY]}
        if has_r:
            commands["R"] = ["Rscript", PEERS / "topline.R", path, BY]
        if has_r and rows < MILLION:
            check_agreement(commands)
        costs = compare(commands)
        times = f"{costs['R'].seconds / costs['bbcast'].seconds:.1f}" if has_r else "not run"
        add(f"{rows:,}", cost(costs["bbcast"]), cost(costs.get("R")), times)
