"""`make bench`: prints the tables of docs/performance.md. Name sections to run only those."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import api_seconds, compare
from tests.helpers import ROOT, SAMPLES

BBCAST = Path(sys.executable).parent / "bbcast"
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


def peers(file):
    """`national` beside an analyst's scripts."""
    loads = ["Rscript", "-e", "library(survey); library(data.table)"]
    has_r = shutil.which("Rscript") and subprocess.run(loads, capture_output=True).returncode == 0
    add = table("Rows", "Draws", "bbcast", "pandas", "R", "Parsing alone", "Times the fastest peer")
    for draws in (1000, 0):
        for rows in SIZES:
            path = file(inputs.clean, rows)
            arguments = [path, ROOT / "bbcast/elections/data/population.csv", 2020, draws]
            commands = {
                "bbcast": on_waves("national", path, "--draws", draws),
                "floor": [sys.executable, PEERS / "floor.py", path],
            }
            commands["pandas"] = [sys.executable, PEERS / "national.py", *arguments]
            if has_r and rows * draws < 10**9:  # its replicate weights alone would take 8 GB
                commands["R"] = ["Rscript", PEERS / "national.R", *arguments]
            costs = compare(commands)
            fastest = min(costs[peer].seconds for peer in ("pandas", "R") if peer in costs)
            measured = (cost(costs.get(name)) for name in ("bbcast", "pandas", "R", "floor"))
            add(f"{rows:,}", f"{draws:,}", *measured, f"{fastest / costs['bbcast'].seconds:.2f}")


def commands(file):
    """Every command on files with every column, and as untidy as a real poll."""
    add = table("Command", "Rows", "Command line", "Times `national`'s", "Python API")
    for rows in SIZES:
        path, crowd, targets = file(inputs.simulated, rows), file(inputs.crowd, rows), SAMPLES / "targets.csv"
        names = ["national", "forecast", "fit", "hidden-voters", "representativeness", "check"]
        runs = {name: on_waves(name, path, "--format", "json") for name in names}
        calls = {name: f"{name.replace('-', '_')}({str(path)!r}, election={ELECTION!r})" for name in [*names, "report"]}
        runs["report"] = on_waves("report", path, "-o", path.parent / "out" / "report.html")
        runs["weight"] = [BBCAST, "weight", path, "--targets", targets]
        calls["weight"] = f"weight({str(path)!r}, targets={str(targets)!r})"
        runs["pivot"], calls["pivot"] = [BBCAST, "pivot", crowd], f"pivot({str(crowd)!r})"
        runs["simulate"], calls["simulate"] = (
            [BBCAST, "simulate", "--respondents", rows],
            f"simulate(respondents={rows})",
        )
        costs = compare(runs, most_runs=5)
        for name, each in costs.items():
            add(
                f"`{name}`",
                f"{rows:,}",
                cost(each),
                f"{each.seconds / costs['national'].seconds:.2f}",
                f"{api_seconds(calls[name]):.2f} s",
            )


def shapes(file):
    """`national` on awkward input, against the plain input of its kind."""
    add = table("Input", "Cost", "Against", "Its cost", "Ratio")
    for name, case, against, plain in [
        ("5,000 rows, 1,400 columns", (inputs.wide, 5000), "14 columns", (inputs.clean, 5000)),
        (
            "A million rows with a late `NA`, a repeated id and state names",
            (inputs.untidy, MILLION),
            "A clean million",
            (inputs.clean, MILLION),
        ),
        ("Ten million rows", (inputs.repeated, 10 * MILLION), "A million", (inputs.clean, MILLION)),
        ("100 waves of 5,000", (inputs.many_waves, 100), "10 waves", (inputs.many_waves, 10)),
    ]:
        first, second = compare({0: on_waves("national", file(*case)), 1: on_waves("national", file(*plain))}).values()
        add(name, cost(first), against, cost(second), f"{first.seconds / second.seconds:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for section in (peers, commands, shapes):
            if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                print(f"\n{section.__doc__}")
                section(lambda make, size: inputs.path_of(Path(folder), make, size))
