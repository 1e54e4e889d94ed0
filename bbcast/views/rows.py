"""What the terminal and the report both pick from a table."""

from collections import Counter

import polars as pl

from bbcast.methods import METHODS


def last_wave(table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(pl.col("wave") == table["wave"][-1])


def leading_rows(table: pl.DataFrame) -> pl.DataFrame:
    """Of one wave's rows, each place's recommended one. If --method dropped some, the last method of the poll's own."""
    recommended = table.filter("recommended")
    of_the_poll = table.drop_nulls("n")
    places = of_the_poll.n_unique("state") if "state" in table.columns else 1
    if recommended.height >= max(places, 1):
        return recommended
    methods = set((of_the_poll if of_the_poll.height else table)["method"])
    return table.filter(method=[method for method in METHODS if method in methods][-1])


def leading_method(table: pl.DataFrame) -> str:
    """The method of most of the `leading_rows`."""
    return str(Counter(leading_rows(table)["method"]).most_common(1)[0][0])


def regions_led(rows: pl.DataFrame) -> pl.DataFrame:
    """Each `leader` and its `count` of regions, the most first."""
    return rows["leader"].drop_nulls().value_counts().sort("count", "leader", descending=[True, False])


def mean_by_option(prevalence: pl.DataFrame) -> dict[str, float]:
    """Hidden voters, averaged over the reasons."""
    return dict(prevalence.group_by("option", maintain_order=True).agg(pl.mean("percent")).drop_nulls().rows())


def gaps_to_population(levels: pl.DataFrame) -> dict[str, float]:
    """The mean absolute gap of the `sample` and of the `circle` shares, where there is one."""
    gaps = levels.select((pl.col("sample", "circle") - pl.col("population")).abs().mean()).row(0, named=True)
    return {name: gap for name, gap in gaps.items() if gap is not None}
