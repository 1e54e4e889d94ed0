"""The rows that the terminal and the report both pick from a table."""

import polars as pl


def last_wave(table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(pl.col("wave") == table["wave"][-1])


def leading_method(table: pl.DataFrame) -> str:
    """The recommended one, or if --method dropped that, the last that rests on the poll."""
    choices = table.filter("recommended"), table.filter(pl.col("n").is_not_null()), table
    return str(next(rows for rows in choices if rows.height)["method"][-1])


def scored_by_all(states: pl.DataFrame) -> pl.DataFrame:
    """In each wave, the states that have a result and every method, so that the best method is a fair best."""
    scored = states.filter(pl.col("share_error").is_not_null())
    return scored.filter(pl.len().over("wave", "state") == pl.col("method").n_unique().over("wave"))
