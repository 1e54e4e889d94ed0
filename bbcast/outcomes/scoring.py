"""Forecasts against the result."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bbcast.arrays import Floats
from bbcast.elections.options import OTHER
from bbcast.methods import METHODS

NEEDS_RESULTS = "--results, or an --election that has been held"

_ERROR, _ACTUAL = pl.col("margin_error"), pl.col("actual_margin")
_ERRORS = {"share_mae": pl.col("share_error").mean(), "margin_mae": _ERROR.abs().mean(), "bias": _ERROR.mean()}


def share_error(shares: Floats, actual: Floats, options: Sequence[str], lacks: Sequence[str]) -> Floats:
    """The mean absolute error over options, the first axis. Those that the results lack count as `other`."""
    errors = shares - actual
    if lacks:
        is_other = np.array([option in (*lacks, OTHER) for option in options])
        errors = np.concatenate([errors[~is_other], errors[is_other].sum(0, keepdims=True)])
    return np.asarray(np.abs(errors).mean(0))


def state_accuracy(states: pl.DataFrame) -> pl.DataFrame:
    right_sign = pl.col("margin").sign() == _ACTUAL.sign()
    return _scored(states, ["wave", "method"]).agg(
        states=pl.len().cast(pl.Int64),
        **_ERRORS,
        called=pl.when(_ERROR.count() > 0).then(right_sign.sum().cast(pl.Int64)),
        coverage=_ACTUAL.is_between(pl.col("margin_low"), pl.col("margin_high")).mean(),
        brier=((pl.col("p_lead") - (_ACTUAL > 0)) ** 2).mean(),
    )


def national_accuracy(national: pl.DataFrame) -> pl.DataFrame:
    return _scored(national, ["method"]).agg(waves=pl.len().cast(pl.Int64), **_ERRORS)


def _scored(table: pl.DataFrame, by: list[str]) -> pl.dataframe.group_by.GroupBy:
    """Methods keep their usual order, whichever the first state or wave has."""
    order = {"wave": pl.col("wave").rle_id(), "method": pl.col("method").cast(pl.Enum(list(METHODS)))}
    scored = table.filter(pl.col("share_error").is_not_null())
    return scored.sort([order[name] for name in by], maintain_order=True).group_by(by, maintain_order=True)
