"""Errors in shares and in the margin, side by side: the form of the paper's Figures 1 to 3."""

from collections.abc import Collection, Mapping

import polars as pl
from matplotlib.figure import Figure

from bbcast.errors import listed
from bbcast.views.formats import number
from bbcast.views.report.charts.lines import over_waves
from bbcast.views.report.content import Content
from bbcast.views.report.palette import GREEN, INK, ORANGE, WINE, Style
from bbcast.views.report.parts import Exhibit
from bbcast.views.report.sections.columns import PEOPLE, in_words, wave_column
from bbcast.views.report.tables import ColumnSpec, table
from bbcast.views.rows import last_wave

ERRORS: list[ColumnSpec] = [("Error in shares", "share_error", number), ("Error in the margin", "margin_error", number)]


def error_charts(rows: pl.DataFrame, styles: dict[str, Style], by: str, from_zero: bool = True) -> dict[str, Figure]:
    return {
        f"{heading}, in points": over_waves(rows, styles, by, [name], from_zero=from_zero)
        for heading, name, _ in ERRORS
        if rows[name].count()
    }


def as_asked(content: Content, table: pl.DataFrame, fields: Collection[str]) -> pl.DataFrame:
    """The rows of the last wave that asked these fields. A later wave's rows rest on answers carried over from it."""
    asked = table.filter(wave=(content.waves_asking(fields) or table["wave"])[-1])
    return asked if asked.height else last_wave(table)


def carried_note(content: Content, fields: Collection[str]) -> str:
    """Says where the answers come from, unless every wave gave its own."""
    asking = content.waves_asking(fields)
    if not asking or len(asking) == content.waves.height:
        return ""
    return f" That was asked in {listed(asking, 4)}; other waves use the same people's answers from then."


def split_exhibit(
    content: Content,
    split: pl.DataFrame | None,
    by: str,
    groups: Mapping[str, str],
    title: str,
    caption: str,
    source: str,
) -> list[Exhibit]:
    """A median split for each value of `by`. `groups` describes the people in each of the two halves."""
    if split is None:
        return []
    halves = split.filter(pl.col("group") != "all").drop_nulls("share_error")
    if halves.is_empty():
        return []
    means = dict(last_wave(halves).group_by("group").agg(pl.mean("share_error")).rows())
    if len(means) < 2:
        return []
    first, second = groups
    styles = {}
    for name, colour in zip(halves[by].unique(maintain_order=True), (WINE, GREEN, ORANGE), strict=False):
        styles[f"{name} {first}"] = Style(f"{name.title()}: {first}", colour, "o")
        styles[f"{name} {second}"] = Style(f"{name.title()}: {second}", colour, "s", dashed=True)
    styles["all"] = Style("Everyone", INK, "")
    line = pl.when(group="all").then("group").otherwise(pl.concat_str(by, "group", separator=" "))
    lines = split.group_by("wave", line.alias("line"), maintain_order=True).agg(pl.mean("share_error", "margin_error"))
    misses = " and ".join(f"by {means[group]:.1f} points {people}" for group, people in groups.items())
    columns = [*wave_column(content), (by.title(), by, in_words), ("Group", "group", in_words), PEOPLE, *ERRORS]
    exhibit = Exhibit(
        title,
        f"One person's social circle{content.during(halves['wave'][-1])} misses the result's shares {misses}.",
        error_charts(lines, styles, "line", from_zero=False),
        f"{caption} Errors are those of each person's social-circle answer against the result where they live; "
        "lower is better. Mind the axis, which need not start at zero.",
        [table(split, *columns)],
        list(styles.values()),
        source,
    )
    return [exhibit]
