"""Every command's time and memory: beside an analyst's scripts, by size, and along each axis of the input."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import api_seconds, compare
from tests.helpers import ROOT, SAMPLES

BBCAST = Path(sys.executable).parent / "bbcast"
# With pandas alone: beside pyarrow, which the tests need, it starts and reads more slowly.
PEER_PYTHON = os.environ.get("PEER_PYTHON", ROOT / ".venv/peers/bin/python")
PEERS = Path(__file__).parent / "peers"
ELECTION = "us-president-2020"
SIZES = (5000, 100_000, 10**6)
MILLION = 10**6


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    return lambda *cells: print(f"| {' | '.join(map(str, cells))} |", flush=True)


def cost(measured):
    return f"{measured.seconds:.2f} s, {measured.megabytes:,.0f} MB" if measured else "not run"


def on_waves(command, path, *more):
    return [BBCAST, command, path, "--election", ELECTION, *more]


def has_survey_package():
    loads = ["Rscript", "-e", "library(survey); library(data.table)"]
    return shutil.which("Rscript") and subprocess.run(loads, capture_output=True).returncode == 0


def peers(folder):
    """`national` beside an analyst's scripts."""
    has_r = has_survey_package()
    add = table("Rows", "Draws", "bbcast", "pandas", "R", "Parsing alone", "Times the fastest peer")
    for draws in (1000, 0):
        for rows in SIZES:
            path = inputs.path_of(folder, inputs.clean, rows)
            arguments = [path, ROOT / "bbcast/elections/data/population.csv", 2020, draws]
            commands = {
                "bbcast": on_waves("national", path, "--draws", draws),
                "floor": [sys.executable, PEERS / "floor.py", path],
            }
            commands["pandas"] = [PEER_PYTHON, PEERS / "national.py", *arguments]
            if has_r and rows * draws < 10**8:  # beyond that it takes minutes, and gigabytes for its replicate weights
                commands["R"] = ["Rscript", PEERS / "national.R", *arguments]
            costs = compare(commands)
            fastest = min(costs[peer].seconds for peer in ("pandas", "R") if peer in costs)
            measured = (cost(costs.get(name)) for name in ("bbcast", "pandas", "R", "floor"))
            add(f"{rows:,}", f"{draws:,}", *measured, f"{fastest / costs['bbcast'].seconds:.2f}")


def commands(folder):
    """Every command on files with every column, and as untidy as a real poll."""
    add = table("Command", *(f"{rows:,} rows" for rows in (5000, MILLION)), "Python, 5,000", "Python, a million")
    small, large = (_each_command(folder, rows) for rows in (5000, MILLION))
    for name in small:
        add(
            f"`{name}`",
            cost(small[name][0]),
            cost(large[name][0]),
            f"{small[name][1]:.2f} s",
            f"{large[name][1]:.2f} s",
        )


def _each_command(folder, rows):
    """By command, its cost at the command line and its seconds in Python."""
    path = str(inputs.path_of(folder, inputs.simulated, rows))
    on_election = ["national", "forecast", "fit", "hidden-voters", "representativeness", "check", "codebook", "report"]
    calls = {name: ([path], {"election": ELECTION}) for name in on_election}
    calls["topline"] = [path], {"by": "age,education"}
    calls["weight"] = [path], {"targets": str(SAMPLES / "targets.csv")}
    calls["pivot"] = [str(inputs.path_of(folder, inputs.crowd, rows))], {}
    calls["simulate"] = [], {"respondents": rows}

    runs = {}
    for name, (files, options) in calls.items():
        runs[name] = [BBCAST, name, *files, *(f"--{option}={value}" for option, value in options.items())]
        if name == "report":
            runs[name] += ["-o", folder / "out" / "report.html"]
        elif name not in ("codebook", "weight", "simulate"):
            runs[name] += ["--format", "json"]
    costs = compare(runs, most_runs=3)
    return {
        name: (costs[name], api_seconds(f"{name.replace('-', '_')}(*{files!r}, **{options!r})"))
        for name, (files, options) in calls.items()
    }


def axes(folder):
    """Input that is large or awkward in one way, against `national` on 5,000 clean rows."""

    def file(make, size):
        return inputs.path_of(folder, make, size)

    page = ["-o", folder / "out" / "report.html"]
    parties = [file(inputs.many_options, 650), "--margin", "p0,p1"]
    regions = [file(inputs.many_regions, 5000)]
    runs = {
        "`national`, 5,000 clean rows": on_waves("national", file(inputs.clean, 5000)),
        "`national`, 1,400 columns": on_waves("national", file(inputs.wide, 5000)),
        "`national`, a million rows with a late `NA` and a repeated id": on_waves(
            "national", file(inputs.untidy, MILLION)
        ),
        "`national`, ten million rows": on_waves("national", file(inputs.repeated, 10 * MILLION)),
        "`national`, 100 waves of 1,000": on_waves("national", file(inputs.many_waves, 100)),
        "`report`, 100 waves of 1,000": on_waves("report", file(inputs.many_waves, 100), *page),
        "`forecast`, 30 options in 650 regions": [BBCAST, "forecast", *parties],
        "`forecast`, 5,000 regions": [BBCAST, "forecast", *regions],
        "`report`, 5,000 regions": [BBCAST, "report", *regions, *page],
    }
    add = table("Run", "Cost", "Times the first")
    costs = compare(runs, most_runs=5)
    first = next(iter(costs.values()))
    for name, each in costs.items():
        add(name, cost(each), f"{each.seconds / first.seconds:.1f}")
