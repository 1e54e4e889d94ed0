"""What the terminal and the report both pick from a table."""

from collections.abc import Sequence

import polars as pl

from bbcast.commands.details import Details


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


def with_leaders(rows: pl.DataFrame, details: Details, names: Sequence[str]) -> pl.DataFrame:
    """The `leader` is a side of the margin, else one of the options' `names`; null in a tie. `lead` is in points."""
    if details.sides:
        lead, leader = rows["margin"].abs(), [details.side_ahead(margin) for margin in rows["margin"]]
    else:
        shares = rows.select(f"share_{option}" for option in details.options).to_numpy(writable=True)
        leader = [names[index] for index in shares.argmax(1)]
        shares.sort(1)
        lead = pl.Series(shares[:, -1] - shares[:, -2])
    return rows.with_columns(lead=lead, leader=pl.when(lead > 1e-9).then(pl.Series(leader)))


def regions_led(rows: pl.DataFrame) -> pl.DataFrame:
    return rows["leader"].drop_nulls().value_counts().sort("count", "leader", descending=[True, False])


def mean_by_option(prevalence: pl.DataFrame) -> dict[str, float]:
    """Hidden voters, averaged over the reasons."""
    return dict(prevalence.group_by("option", maintain_order=True).agg(pl.mean("percent")).drop_nulls().rows())


def gaps_to_population(levels: pl.DataFrame) -> dict[str, float]:
    """The mean absolute gap of the `sample` and of the `circle` shares, where there is one."""
    gaps = levels.select((pl.col("sample", "circle") - pl.col("population")).abs().mean()).row(0, named=True)
    return {name: gap for name, gap in gaps.items() if gap is not None}
