"""The median split, which `hidden-voters` and `representativeness` both show."""

import polars as pl

from bbcast.views.formats import whole
from bbcast.views.terminal.layout import Grid, figures, labels


def split_grid(split: pl.DataFrame, by: str, title: str) -> Grid:
    columns = [
        labels(by, split[by]),
        labels("group", split["group"]),
        figures("n", split["n"], whole),
        figures("share error", split["share_error"]),
        figures("margin error", split["margin_error"]),
    ]
    footnote = "One respondent's mean absolute error, in points. Groups split at their state's median."
    return Grid(title, columns, footnote)
