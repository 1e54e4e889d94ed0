"""Writes the sample waves, the export and the raking targets again."""

from pathlib import Path

import numpy as np
import polars as pl

import bbcast
from bbcast.elections.presets import bundled
from bbcast.io.write import to_csv

HERE = Path(__file__).parent


def without_invalid_answers(waves):
    """The waves, with a question left blank wherever its total is too far off to be used."""
    for question in ("own", "social", "winner"):
        boxes = [f"{question}_{option}" for option in ("dem", "rep", "other")]
        is_valid = pl.sum_horizontal(pl.col(boxes).cast(pl.Int64)).is_between(80, 120)
        waves = waves.with_columns(pl.when(is_valid).then(box).alias(box) for box in boxes)
    return waves


def state_export():
    """An ordinary poll of Pennsylvania, in a pollster's own names and labels."""
    people = bbcast.simulate(election="us-president-2024", respondents=25_000, seed=1)["wave"]
    people = people.filter(state="PA").head(800)
    rng = np.random.default_rng(0)
    luck = pl.Series(100 * rng.random(people.height))
    dem, rep = pl.col("own_dem").fill_null(0), pl.col("own_rep").fill_null(0)
    vote = pl.when(pl.Series(rng.random(people.height) < 0.05)).then(pl.lit("Not sure"))
    vote = vote.when(luck < dem).then(pl.lit("Kamala Harris")).when(luck < dem + rep).then(pl.lit("Donald Trump"))
    recalled = {"dem": "Joe Biden", "rep": "Donald Trump", "other": "Someone else", "none": "Did not vote"}
    return people.select(
        "made_up",
        respondent_id=pl.int_range(1, pl.len() + 1),
        interview_date="date",
        home_state=pl.lit("Pennsylvania"),
        final_weight="weight",
        vote_2024=vote.otherwise(pl.lit("Someone else")),
        vote_2020=pl.col("past_vote").cast(pl.String).replace(recalled),
        gender=pl.Series(rng.choice(["Female", "Male"], people.height)),
        age="age",
    )


state_export().write_csv(HERE / "export.csv")

for year, election, count in (("2018", "us-house-2018", 3), ("2020", "us-president-2020", 6)):
    waves = without_invalid_answers(bbcast.simulate(election=election, waves=count)["wave"])
    for (label,), wave in waves.group_by("wave", maintain_order=True):
        (HERE / year / f"{label}.csv").write_bytes(b"".join(to_csv(wave)))

shares = pl.DataFrame(bundled("demographics")).filter(pl.col("variable").is_in(["age", "education"]), state="US")
shares.drop("state").write_csv(HERE / "targets.csv")
