"""The median split, which `hidden-voters` and `representativeness` both show."""

import polars as pl

from bbcast.views.terminal.layout import Column, Grid
from bbcast.views.words import number


def split_grid(split: pl.DataFrame, by: str, title: str) -> Grid:
    columns = [
        Column(by, split[by].to_list(), label=True),
        Column("group", split["group"].to_list(), label=True),
        Column("n", [number(n, 0) for n in split["n"]]),
        Column("share error", [number(error) for error in split["share_error"]]),
        Column("margin error", [number(error) for error in split["margin_error"]]),
    ]
    return Grid(
        title, columns, "One respondent's mean absolute error, in points. Groups split at their state's median."
    )
