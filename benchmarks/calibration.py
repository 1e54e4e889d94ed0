"""Do 80% intervals hold the truth 80% of the time?  python -m benchmarks.calibration

All three questions average to each state's true shares and both errors are 0, so only sampling is left.
"""

import sys

import numpy as np
import polars as pl

import bbcast
from tests.helpers import QUESTIONS, STATES
from tests.stats.waves import answers, true_shares

METHODS = (*QUESTIONS, "bootstrap")
SIZES = {"1–9": (1, 9), "10–99": (10, 99), "100 or more": (100, 600)}
LOWEST, HIGHEST = 74, 85


def held(seed, weighted, draws):
    """For one new wave: by state and method, whether the interval holds the true margin."""
    rng = np.random.default_rng([seed, weighted])
    bands = np.resize(list(SIZES), len(STATES))
    sizes = [rng.integers(SIZES[band][0], SIZES[band][1] + 1) for band in bands]
    truth = true_shares(rng, len(STATES))
    wave = {"state": pl.Series(np.repeat(STATES, sizes).tolist())} | answers(rng, np.repeat(truth, sizes, axis=0))
    if weighted:
        wave["weight"] = rng.lognormal(0, 0.7, sum(sizes))
    settings = {"shared_error": 0, "state_error": 0, "weighting": "all", "draws": draws, "seed": seed}
    states = bbcast.forecast(pl.DataFrame(wave), table="states", **settings)["states"]
    known = pl.DataFrame({"state": STATES, "people": bands, "truth": 100 * (truth[:, 0] - truth[:, 1])})
    inside = pl.col("truth").is_between(pl.col("margin_low"), pl.col("margin_high"))
    return states.join(known, on="state").select("people", "method", held=inside)


def coverage(waves, draws):
    """Percent held, by (weighted, size of state) and then by method."""
    found = {}
    for weighted in (False, True):
        table = pl.concat(held(seed, weighted, draws) for seed in range(waves))
        for band in SIZES:
            found[weighted, band] = {m: 100 * table.filter(people=band, method=m)["held"].mean() for m in METHODS}
    return found


def misses(found):
    return {
        (*case, method): percent
        for case, by_method in found.items()
        for method, percent in by_method.items()
        if not LOWEST <= percent <= HIGHEST
    }


def main():
    found = coverage(waves=300, draws=1000)
    print("| Weights | People in the state |", " | ".join(METHODS), "|")
    print("|---|---|" + "--:|" * len(METHODS))
    for (weighted, band), by_method in found.items():
        print(f"| {'yes' if weighted else 'no'} | {band} |", " | ".join(f"{p:.1f}%" for p in by_method.values()), "|")
    if misses(found):
        sys.exit(f"Some 80% intervals held outside {LOWEST}–{HIGHEST}% of the time.")


if __name__ == "__main__":
    main()
