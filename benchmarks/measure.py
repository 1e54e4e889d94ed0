"""Whole processes, timed in turn so that a slow spell of the machine hits all alike."""

import os
import statistics
import subprocess
import sys
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process in between starts each command.
STARTER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
sys.exit(status != 0)
"""
# The second call, so that imports are not counted, as in a notebook.
API_CALL = """
import time, warnings, bbcast
warnings.simplefilter("ignore")
for _ in range(2):
    start = time.perf_counter()
    bbcast.{call}
print(time.perf_counter() - start)
"""
SECONDS_EACH = 4
# Without a setting that holds NumPy to an older processor's routines.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _numbers(script, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True, env=ENVIRONMENT
    )
    if done.returncode:
        raise RuntimeError(f"{arguments or script} failed: {done.stderr}")
    return map(float, done.stdout.split())


def compare(commands, most_runs=11):
    """Each command's median time and peak memory. A slow one runs fewer times, and at least once."""
    costs = {name: [] for name in commands}
    for _ in range(most_runs):
        for name, command in commands.items():
            if sum(cost.seconds for cost in costs[name]) < SECONDS_EACH * (1 if len(costs[name]) >= 3 else 3):
                costs[name].append(Cost(*_numbers(STARTER, *command)))
    return {
        name: Cost(statistics.median(c.seconds for c in runs), max(c.megabytes for c in runs))
        for name, runs in costs.items()
    }


def api_seconds(call):
    return next(_numbers(API_CALL.format(call=call)))
