"""The same respondent twice: within a wave, and across two."""

from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Ints
from bbcast.io.problems import too_many
from bbcast.survey.strangers import are_strangers
from bbcast.survey.wave import Wave

_FAR_APART = np.int64(0x1E3779B97F4A7C15)


def find_repeats(ids: pl.Series, wave: Ints, among: Bools, ranks: list[pl.Series]) -> Bools:
    """Which of these rows give way to another of their wave and id: one that ranks higher, or else is further down."""
    repeats = np.zeros(len(ids), bool)
    if not ids.count() or ids.n_unique() == len(ids):
        return repeats
    rows = pl.DataFrame({"id": ids, "wave": wave} | {f"rank{i}": rank for i, rank in enumerate(ranks)})
    # Sorting one number for each pair finds the few suspects much faster than hashing the pairs.
    pairs = ids.fill_null(-1).to_numpy() + _FAR_APART * wave
    ordered = np.sort(pairs)
    suspects = pl.Series(pairs).is_in(pl.Series(ordered[1:][ordered[1:] == ordered[:-1]]).implode()) & pl.Series(among)
    rows = rows.with_row_index("row").filter(suspects).drop_nulls("id")
    ranked = rows.sort(*(f"rank{i}" for i in range(len(ranks))), "row")
    repeats[ranked.filter(~pl.struct("id", "wave").is_last_distinct())["row"].to_numpy()] = True
    return repeats


def rows_with_same_id(ids: pl.Series, rows: Ints, among: Ints) -> Ints:
    """For each of the `rows`, the one of those `among` that has its id."""
    wanted, known = pl.DataFrame({"id": ids[rows]}), pl.DataFrame({"id": ids[among], "row": among})
    return wanted.join(known, on="id", maintain_order="left")["row"].to_numpy()


class Matches(NamedTuple):
    """The people of two waves who have the same id and region. There are none if the ids are mere row numbers."""

    rows: Ints
    other_rows: Ints
    doubt: str = ""  # if so, what shows that those who share an id are different people


def match(wave: Wave, other: Wave) -> Matches:
    """The rows, in each of two waves, of the people who are in both. They come in the first one's order."""
    nobody = np.zeros(0, np.int64)
    if "id" not in wave.frame or "id" not in other.frame:
        return Matches(nobody, nobody)
    first, second = (each.frame.select("id", "region").with_row_index("row") for each in (wave, other))
    shared = first.join(second, on="id", suffix="_other", maintain_order="left")
    same = shared.filter(pl.col("region") == pl.col("region_other")).cast(pl.Int64)
    rows, other_rows = same["row"].to_numpy(), same["row_other"].to_numpy()
    moved = shared.height - same.height
    if too_many(moved, shared.height):
        return Matches(nobody, nobody, f"{moved:,} of {shared.height:,} are in another region")
    if wave.asks("own") and other.asks("own"):
        votes = [box[rows] for box in wave.boxes("own")]
        other_votes = [box[other_rows] for box in other.boxes("own")]
        if are_strangers(votes, other_votes, wave.region[rows]):
            return Matches(nobody, nobody, "their votes are no more alike than strangers'")
    return Matches(rows, other_rows)
