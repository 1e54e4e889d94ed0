"""Forecasts against the result."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bbcast.arrays import Floats
from bbcast.elections.options import OTHER
from bbcast.methods import METHODS

NEEDS_RESULTS = "--results, or an --election that has been held"

_ERROR, _ACTUAL = pl.col("margin_error"), pl.col("actual_margin")
_METHOD_ORDER = pl.col("method").cast(pl.Enum(list(METHODS)))
_ERRORS = {"share_mae": pl.col("share_error").mean(), "margin_mae": _ERROR.abs().mean(), "bias": _ERROR.mean()}


def share_error(errors: Floats, options: Sequence[str], lacks: Sequence[str]) -> Floats:
    """The mean absolute error over options, the first axis. Those that the results lack count as `other`."""
    if lacks:
        is_other = np.array([option in (*lacks, OTHER) for option in options])
        errors = np.concatenate([errors[~is_other], errors[is_other].sum(0, keepdims=True)])
    return np.asarray(np.abs(errors).mean(0))


def state_accuracy(states: pl.DataFrame) -> pl.DataFrame:
    """Each method's scores in each wave. `same_states` is false where the wave's methods cover different states."""
    scored = with_results(states).sort(pl.col("wave").rle_id(), _METHOD_ORDER, maintain_order=True)
    is_full = pl.len() == pl.col("state").n_unique() * pl.col("method").n_unique()
    right_sign = pl.col("margin").sign() == _ACTUAL.sign()
    return (
        scored.with_columns(same_states=is_full.over("wave"))
        .group_by("wave", "method", maintain_order=True)
        .agg(
            states=pl.len().cast(pl.Int64),
            **_ERRORS,
            called=pl.when(_ERROR.count() > 0).then(right_sign.sum().cast(pl.Int64)),
            coverage=_ACTUAL.is_between(pl.col("margin_low"), pl.col("margin_high")).mean(),
            brier=((pl.col("p_lead") - (_ACTUAL > 0)) ** 2).mean(),
            same_states=pl.first("same_states"),
        )
    )


def national_accuracy(national: pl.DataFrame) -> pl.DataFrame:
    """Each method's scores over the waves. `same_waves` is false where the methods cover different waves."""
    scored = with_results(national).sort(_METHOD_ORDER, maintain_order=True)
    same_waves = scored.height == scored["wave"].n_unique() * scored["method"].n_unique()
    by_method = scored.group_by("method", maintain_order=True).agg(waves=pl.len().cast(pl.Int64), **_ERRORS)
    return by_method.with_columns(same_waves=pl.lit(same_waves))


def scored_by_all(states: pl.DataFrame) -> pl.DataFrame:
    """In each wave, the rows of the states that have a result and every method, so that a best is a fair best."""
    return with_results(states).filter(pl.len().over("wave", "state") == pl.col("method").n_unique().over("wave"))


def with_results(table: pl.DataFrame) -> pl.DataFrame:
    """The rows that can be scored."""
    return table.drop_nulls("share_error")
