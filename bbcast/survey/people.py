"""The same respondent twice: within a wave, and across two."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.linalg import norm

from bbcast.arrays import Bools, Floats, Ints, ratio
from bbcast.io.problems import too_many
from bbcast.survey.wave import Wave

_FAR_APART = np.int64(0x1E3779B97F4A7C15)
_LEAST_TO_COMPARE, _PLENTY_TO_COMPARE = 50, 5000  # people
_LEAST_LIKENESS = 0.1  # strangers give about 0, and a two-party panel in which a fifth change sides 0.36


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
    if wave.asks("own") and other.asks("own") and _are_unrelated(_votes(wave, rows), _votes(other, other_rows)):
        return Matches(nobody, nobody, "their votes are no more alike than strangers'")
    return Matches(rows, other_rows)


def _votes(wave: Wave, rows: Ints) -> Floats:
    """Own intention as fractions by (option, person), for a spread of these rows. NaN where unanswered."""
    spread = rows[:: len(rows) // _PLENTY_TO_COMPARE + 1]
    boxes = np.array([box[spread] for box in wave.boxes("own")], np.float64)
    return ratio(boxes, boxes.sum(0))


def _are_unrelated(votes: Floats, other_votes: Floats) -> bool:
    """By the RV coefficient, a squared correlation of two tables. It still finds a panel if a nominee is replaced."""
    in_both = ~np.isnan(votes[0] + other_votes[0])
    if in_both.sum() < _LEAST_TO_COMPARE:
        return False
    x, y = (each[:, in_both] - each[:, in_both].mean(1, keepdims=True) for each in (votes, other_votes))
    return bool(norm(x @ y.T) ** 2 < _LEAST_LIKENESS * norm(x @ x.T) * norm(y @ y.T))
