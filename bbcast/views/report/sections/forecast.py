"""The forecast for the whole that was polled: over the waves, by every method, and as shares."""

from itertools import cycle

import polars as pl

from bbcast.errors import counted
from bbcast.views import trend_words, words
from bbcast.views.formats import number, sentences, signed
from bbcast.views.report.charts.canvas import series
from bbcast.views.report.charts.lines import over_waves
from bbcast.views.report.charts.rows import bars, dots
from bbcast.views.report.content import Content, method_name
from bbcast.views.report.palette import DISTINCT, GREY, MARKERS, METHOD_STYLES, Style, with_result
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import (
    MARGIN,
    METHOD,
    WAVE,
    forecast_columns,
    interval_columns,
    option_column,
    share_columns,
)
from bbcast.views.report.tables import table
from bbcast.views.words import Row


def section(content: Content) -> Section:
    rows, shares, lead = content.overall(), content.overall("shares"), content.lead
    if rows is None or shares is None or lead is None:
        return Section("")
    trend = rows.filter(method=lead["method"])
    last_shares = shares.filter(wave=lead["wave"], method=lead["method"])
    last_shares = last_shares.sort("share", descending=True, maintain_order=True)
    exhibits = []
    if trend.height > 1 and content.sides:
        exhibits.append(_margin_trend(content, trend, lead))
    has_many_parties = len(content.details.parties) > 2
    if has_many_parties or not exhibits:
        exhibits.append(_shares(content, last_shares))
    if trend.height > 1 and (has_many_parties or not content.sides):
        exhibits.append(_share_trend(content, trend, last_shares["option"].to_list()))
    if content.sides and rows["method"].n_unique() > 1:
        exhibits.append(_methods(content, rows.filter(wave=lead["wave"]), lead))
    return Section(f"The {content.kind}", exhibits)


def trend_sentences(content: Content) -> str:
    """The last move, and the one since the first wave."""
    if content.lead is None:
        return ""
    change = content.latest(content.overall("change"), content.lead["method"])
    since_first = content.latest(content.overall("since_first"), content.lead["method"])
    return sentences(
        "" if change is None else trend_words.move_sentence(change.row(0, named=True), content.details),
        ""
        if since_first is None
        else trend_words.since_first_sentence(since_first.row(0, named=True), content.details),
    )


def _margin_trend(content: Content, waves: pl.DataFrame, lead: Row) -> Exhibit:
    details, result = content.details, lead["actual_margin"]
    colour = content.leader_colour(lead["margin"])
    first = waves.row(0, named=True)
    finding = (
        f"From {words.lead(first['margin'], details)} in {first['wave']} "
        f"to {words.lead(lead['margin'], details)} in {lead['wave']}."
    )
    caption = f"Each point is one wave's {content.figures_by(lead['method'])}, as things stood then."
    columns = [WAVE, *forecast_columns(content)]
    styles = {"each": Style("Each wave", colour, "o")}
    lines = waves.select("wave", *MARGIN, line=pl.lit("each"))

    trend = content.overall("trend")
    latest = content.latest(trend, lead["method"])
    if trend is not None and latest is not None:
        smoothed = trend.filter(method=lead["method"]).select("wave", "smoothed", "low", "high")
        waves = waves.join(smoothed, "wave", "left", maintain_order="left")
        columns.insert(1, ("Smoothed", "smoothed", signed))
        styles = {"each": Style("Each wave", GREY, "o", dashed=True), "smoothed": Style("Smoothed", colour, "")}
        smooth_line = waves.select(
            "wave", margin="smoothed", margin_low="low", margin_high="high", line=pl.lit("smoothed")
        )
        lines = pl.concat([lines.drop("margin_low", "margin_high"), smooth_line], how="diagonal")
        finding += f" {trend_words.smoothed_sentence(latest.row(0, named=True), details)}"
        caption += " The smoothed line weighs each wave against the earlier ones, so no later wave changes it."
    if lines["margin_low"].count():
        caption += (
            f" The band is its {content.interval}. Errors that two waves share cancel, so a move can be real "
            "even where the intervals overlap."
        )
    chart = over_waves(lines, styles, "line", MARGIN, signed=True, result=result)
    key = with_result(styles.values(), result)
    return Exhibit("The trend", finding, {content.margin_axis: chart}, caption, [table(waves, *columns)], key)


def _methods(content: Content, rows: pl.DataFrame, lead: Row) -> Exhibit:
    style = Style(f"{method_name(lead['method'])}, the headline", content.leader_colour(lead["margin"]), "o")
    others = Style("Others", GREY, "o")
    styles = [style if method == lead["method"] else others for method in rows["method"]]
    labels = [method_name(method) for method in rows["method"]]
    chart = dots(labels, series(style, rows, *MARGIN), styles, True, lead["actual_margin"])
    margins = rows["margin"].drop_nulls().sort()
    low, high = (words.lead(margins[end], content.details) for end in (0, -1))
    caption = f"Each method's margin{content.in_wave}."
    if rows["margin_low"].count():
        caption += f" Bands are {content.interval}s."
    if rows["n"].null_count():
        caption += " A poll average or a baseline (the previous result) is a yardstick from outside this poll."
    key = [style, others] if rows.height > 1 else [style]
    return Exhibit(
        "Every method",
        f"They range from {low} to {high}." if rows.height > 1 else f"The only one has {low}.",
        {content.margin_axis: chart},
        caption,
        [table(rows, METHOD, *forecast_columns(content))],
        with_result(key, lead["actual_margin"]),
    )


def _shares(content: Content, rows: pl.DataFrame) -> Exhibit:
    top = rows.row(0, named=True)
    names = [content.name(option) for option in rows["option"]]
    colours = [content.colours[option] for option in rows["option"]]
    shares = series(METHOD_STYLES[top["method"]], rows, "share", "low", "high")
    caption = content.by_method(top["method"])
    return Exhibit(
        "Shares of the vote" if content.details.is_election else "Shares",
        words.has_the_most(names, rows["share"].to_list()),
        {"Percent": bars(names, [shares], colours)},
        caption if top["low"] is None else f"{caption} Lines are {content.interval}s.",
        [table(rows, option_column(content), ("Share", "share", number), *interval_columns(number))],
    )


def _share_trend(content: Content, waves: pl.DataFrame, largest_first: list[str]) -> Exhibit:
    styles: dict[str, Style] = {}
    for option, marker in zip(largest_first[: len(DISTINCT)], cycle(MARKERS), strict=False):
        styles[f"share_{option}"] = Style(content.name(option), content.colours[option], marker)
    lines = waves.unpivot(list(styles), index="wave")
    name, shares = content.name(largest_first[0]), waves[f"share_{largest_first[0]}"]
    which = "each option" if len(styles) == len(largest_first) else f"the {counted(len(styles), 'largest option')}"
    return Exhibit(
        "The trend in shares" if content.sides else "The trend",
        f"{name} went from {shares[0]:.1f}% in {waves['wave'][0]} to {shares[-1]:.1f}%.",
        {"Percent": over_waves(lines, styles, "variable", ["value"])},
        f"The {content.figures_by(waves['method'][0])} for {which}. Small moves may be no more than noise.",
        [table(waves, WAVE, *share_columns(content, largest_first))],
        list(styles.values()),
    )
