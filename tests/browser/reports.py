"""Made-up reports of different shapes, each written by a function that takes its path."""

import numpy as np
import polars as pl

import bbcast
from tests.helpers import SAMPLES, random_wave

PARTIES = {"S": 30, "SD": 20, "M": 19, "V": 7, "C": 7, "KD": 5.5, "MP": 5, "L": 4.5}
SWEDISH = {
    "poll": {
        "title": "A made-up Riksdag poll",
        "sponsor": "Nobody in particular",
        "population": "Swedish citizens aged 18 and over",
        "mode": "Web panel",
        "names": {"s": "Socialdemokraterna", "sd": "Sverigedemokraterna", "s+v+c+mp": "The left bloc"},
        "colours": {"s": "#e8112d", "sd": "#ddcc00", "m": "#52bdec", "kd": "navy"},
    }
}


def one_choice(shares, seed=0, n=1200):
    """A wave in which each person names one option, drawn with these shares."""
    rng = np.random.default_rng(seed)
    chances = np.array(list(shares.values()))
    choice = rng.choice(list(shares), n, p=chances / chances.sum())
    columns = {f"own_{option}": 100 * (choice == option) for option in shares}
    columns["date"] = [f"2026-08-{1 + 7 * seed + day:02}" for day in rng.integers(0, 5, n)]
    columns["weight"] = rng.lognormal(0, 0.4, n)
    columns["age"] = rng.integers(18, 90, n)
    columns["sex"] = rng.choice(["Female", "Male"], n)
    return pl.DataFrame(columns)


def national(path):
    waves = [SAMPLES / "2020" / f"wave{number}.csv" for number in (4, 6)]
    return bbcast.report(waves, election="us-president-2020", draws=100, output=path)


def swedish(path):
    waves = {f"Week {31 + seed}": one_choice(PARTIES | {"undecided": 9}, seed) for seed in range(3)}
    blocs = ["s+v+c+mp", "m+sd+kd+l"]
    parliament = {"seats": 349, "threshold": 4, "coalition": blocs}
    return bbcast.report(waves, map=SWEDISH, margin=",".join(blocs), output=path, **parliament)


def yes_or_no(path):
    return bbcast.report(one_choice({"Yes": 48, "No": 41, "undecided": 11}), output=path)


def crowded(path):
    """More options than fit across a page, and names that have nowhere to break."""
    options = [f"party{number}" for number in range(20)]
    regions = ["Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch", "Na h-Eileanan an Iar and the islands"]
    wave = random_wave(states=regions, options=options).drop(pl.selectors.starts_with("social", "winner"))
    codebook = {"poll": {"names": {"party1": "Donaudampfschifffahrtsgesellschaftskapitänspartei"}}}
    return bbcast.report(wave, map=codebook, by="state", margin="party1,party2", draws=20, output=path)


REPORTS = {each.__name__: each for each in (national, swedish, yes_or_no, crowded)}
