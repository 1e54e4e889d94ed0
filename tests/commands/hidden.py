"""A wave with the hidden-voter and circle questions, and the median split in plain polars."""

import numpy as np
import polars as pl

from tests.helpers import OPTIONS, STATES, boxes, random_wave
from tests.stats.waves import result

SETTINGS = {"election": "us-president-2020"}
REASONS = ("embarrassed", "harassed", "obstruct")
LEVELS = {
    "age": ("18-29", "30-49", "50-69", "70+"),
    "education": ("high_school_or_less", "some_college_or_degree", "graduate_degree"),
}


def hidden_wave(seed=0, n=700):
    """States are uneven, and some people skip each question. No answer here has to do with any other."""
    rng = np.random.default_rng([seed, 1])
    states = [*STATES * 3, *rng.choice(STATES, n - 3 * 51, p=rng.dirichlet([1] * 51))]
    asked = [{f"{reason}_{option}": rng.integers(0, 61, n) for option in OPTIONS[:2]} for reason in REASONS]
    for variable, levels in LEVELS.items():
        asked.append({variable: rng.choice(levels, n)})
        asked.append(boxes(f"circle_{variable}", rng.dirichlet([3] * len(levels), n), levels))
    wave = random_wave(seed, n, states).with_columns(**{name: c for columns in asked for name, c in columns.items()})
    for names in [*asked, *([f"{question}_{option}" for option in OPTIONS] for question in ("own", "social"))]:
        wave = wave.with_columns(pl.when(pl.Series(rng.random(n) > 0.05)).then(pl.col(list(names))))
    return wave


def estimate(reason, option):
    """In percent."""
    return pl.col(f"{reason}_{option}") * pl.col(f"social_{option}") * pl.col("social_turnout") / 100**2


def of_state(by_state, index):
    return pl.col("state").replace_strict({state: 100 * values[index] for state, values in by_state.items()})


def split_by_hand(wave, measure, above, rest):
    """By group: n, and the mean absolute error of the social answers in shares and in margin."""
    errors = [(pl.col(f"social_{o}") - of_state(result(2020), k)).alias(o) for k, o in enumerate(OPTIONS)]
    people = wave.select("state", *errors, measure=measure.round(9)).drop_nulls()
    is_above = pl.col("measure") > pl.col("measure").median().over("state")
    numbers = {
        "n": pl.len(),
        "shares": pl.mean_horizontal(pl.col(OPTIONS).abs()).mean(),
        "margin": (pl.col("dem") - pl.col("rep")).abs().mean(),
    }
    groups = {above: people.filter(is_above), rest: people.filter(~is_above), "all": people}
    return {name: group.select(**numbers).row(0) for name, group in groups.items()}
