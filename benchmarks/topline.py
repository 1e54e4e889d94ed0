"""`make bench`: `topline` with five --by columns beside R's svyby, after a check that both give the same figures."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import inputs
from benchmarks.measure import compare
from benchmarks.speed import BBCAST, PEERS, cost, table

GROUPS = {"sex": 2, "generation": 4, "race": 5, "degree": 2, "area": 4}
BY = ",".join(GROUPS)
TIMES_FASTER = {5000: 2, 10**6: 10}  # the least that is wanted, by rows
MOST_MEGABYTES = 500


def with_groups(rows):
    """A clean wave of the own question alone, with five columns of groups."""
    rng = np.random.default_rng(rows)
    groups = {}
    for name, count in GROUPS.items():
        groups[name] = pl.Series([f"{name} {number}" for number in range(count)]).gather(rng.integers(0, count, rows))
    return inputs.clean(rows).select("id", "state", "weight", "^own_.*$").with_columns(**groups)


def has_survey_package():
    loads = ["Rscript", "-e", "library(survey); library(data.table)"]
    return shutil.which("Rscript") and subprocess.run(loads, capture_output=True).returncode == 0


def check_agreement(commands):
    """A race means nothing unless both do the same work."""
    ours, theirs = (
        pl.read_csv(io.BytesIO(subprocess.run(commands[name], capture_output=True, check=True).stdout))
        for name in ("bbcast", "R")
    )
    both = theirs.join(ours.filter(option="dem"), ["base", "variable", "group"])
    assert both.height == theirs.height
    np.testing.assert_allclose(both["share", "se"].to_numpy(), both["own_dem", "se.own_dem"].to_numpy(), rtol=1e-8)


def main():
    """Prints the table, and returns whether every target was met."""
    has_r = has_survey_package()
    print(f"\n`topline --by {BY}`, beside R's `svyby`.")
    add = table("Rows", "bbcast", "R", "Times R's speed", "Wanted", "Met")
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        for rows, wanted in TIMES_FASTER.items():
            path = inputs.path_of(Path(folder), with_groups, rows)
            commands = {"bbcast": [BBCAST, "topline", path, "--by", BY]}
            if has_r:
                commands["R"] = ["Rscript", PEERS / "topline.R", path, BY]
            if has_r and rows == min(TIMES_FASTER):
                check_agreement(commands)
            costs = compare(commands)
            times = costs["R"].seconds / costs["bbcast"].seconds if has_r else None
            is_met = costs["bbcast"].megabytes < MOST_MEGABYTES and (times is None or times >= wanted)
            all_met &= is_met
            speed = "not run" if times is None else f"{times:.1f}"
            target = f"{wanted}, under {MOST_MEGABYTES} MB"
            add(f"{rows:,}", cost(costs["bbcast"]), cost(costs.get("R")), speed, target, "yes" if is_met else "no")
    return all_met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
