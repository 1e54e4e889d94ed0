"""Writes the sample waves and raking targets again."""

from pathlib import Path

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


for year, election, count in (("2018", "us-house-2018", 3), ("2020", "us-president-2020", 6)):
    waves = without_invalid_answers(bbcast.simulate(election=election, waves=count)["wave"])
    for (label,), wave in waves.group_by("wave", maintain_order=True):
        (HERE / year / f"{label}.csv").write_bytes(b"".join(to_csv(wave)))

shares = pl.DataFrame(bundled("demographics")).filter(pl.col("variable").is_in(["age", "education"]), state="US")
shares.drop("state").write_csv(HERE / "targets.csv")
