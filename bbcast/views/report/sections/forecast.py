"""The forecast for the whole that was polled: over the waves, by every method, and as shares."""

from itertools import cycle

import polars as pl

from bbcast.errors import counted
from bbcast.views import words
from bbcast.views.report.charts.canvas import series
from bbcast.views.report.charts.lines import over_waves
from bbcast.views.report.charts.rows import bars, dots
from bbcast.views.report.content import Content, method_name, with_option_names
from bbcast.views.report.palette import DISTINCT, GREY, MARKERS, METHOD_STYLES, RESULT, Style
from bbcast.views.report.parts import Exhibit, Section, table
from bbcast.views.report.sections.columns import MARGIN, METHOD, WAVE, forecast_columns
from bbcast.views.words import Row, number, p_value, signed


def section(content: Content) -> Section:
    rows, shares, lead = content.overall(), content.overall("shares"), content.lead
    if rows is None or shares is None or lead is None:
        return Section("")
    trend = rows.filter(method=lead["method"])
    shares = with_option_names(shares.filter(method=lead["method"]))
    last_shares = shares.filter(wave=lead["wave"]).sort("share", descending=True, maintain_order=True)
    if trend.height == 1:
        exhibits = [_shares(content, last_shares)]
    elif content.sides:
        exhibits = [_margin_trend(content, trend, lead)]
    else:
        exhibits = [_shares(content, last_shares), _share_trend(content, shares, last_shares["option"].to_list())]
    if content.sides:
        exhibits.append(_methods(content, rows.filter(wave=lead["wave"]), lead))
    return Section("The forecast", exhibits)


def last_move(content: Content) -> str:
    change, lead = content.overall("change"), content.lead
    if change is None or lead is None:
        return ""
    moves = change.filter(wave=lead["wave"], method=lead["method"])
    return words.move_sentence(moves.row(0, named=True), content.details) if moves.height else ""


def _margin_trend(content: Content, trend: pl.DataFrame, lead: Row) -> Exhibit:
    method, result = lead["method"], lead["actual_margin"]
    style = Style(f"{method_name(method)} forecast", content.leader_colour(lead["margin"]), "o")
    chart = over_waves(trend, {method: style}, "method", MARGIN, signed=True, result=result)
    columns, caption = (
        [WAVE, *forecast_columns(content)],
        "Each point is one wave's forecast, had the vote been held then.",
    )
    if (change := content.overall("change")) is not None:
        trend = trend.join(change, ["wave", "method"], "left", maintain_order="left")
        columns += [("Move", "change", signed), ("p", "p", p_value)]
    if lead["margin_low"] is not None:
        caption += (
            f" The band is its {content.interval}. Errors that two waves share cancel, so a move can be real "
            f"even where the intervals overlap; it counts as real if p is under {words.REAL_CHANGE}."
        )
    first = trend.row(0, named=True)
    finding = (
        f"From {words.lead(first['margin'], content.details)} in {first['wave']} "
        f"to {words.lead(lead['margin'], content.details)} in {lead['wave']}."
    )
    key = [style, RESULT] if result is not None else [style]
    return Exhibit("The trend", finding, {content.margin_axis: chart}, caption, table(trend, *columns), key)


def _methods(content: Content, rows: pl.DataFrame, lead: Row) -> Exhibit:
    style = Style(f"{method_name(lead['method'])}, the headline", content.leader_colour(lead["margin"]), "o")
    others = Style("Others", GREY, "o")
    styles = [style if method == lead["method"] else others for method in rows["method"]]
    labels = [method_name(method) for method in rows["method"]]
    chart = dots(labels, series(style, rows, *MARGIN), styles, True, lead["actual_margin"])
    margins = rows["margin"].drop_nulls().sort()
    low, high = (words.lead(margins[end], content.details) for end in (0, -1))
    caption = f"Each method's margin in {lead['wave']}."
    if rows["margin_low"].count():
        caption += f" Bands are {content.interval}s."
    if rows["n"].null_count():
        caption += " A poll average or a baseline (the previous result) is a yardstick from outside this poll."
    key = [style, others] if rows.height > 1 else [style]
    if lead["actual_margin"] is not None:
        key.append(RESULT)
    return Exhibit(
        "Every method",
        f"They range from {low} to {high}." if rows.height > 1 else f"The only one has {low}.",
        {content.margin_axis: chart},
        caption,
        table(rows, METHOD, *forecast_columns(content)),
        key,
    )


def _shares(content: Content, rows: pl.DataFrame) -> Exhibit:
    top, names = rows.row(0, named=True), rows["option"].to_list()
    shares = series(METHOD_STYLES[top["method"]], rows, "share", "low", "high")
    caption = f"By the {top['method']} forecast for {top['wave']}, if held today."
    return Exhibit(
        "Shares of the vote",
        f"{top['option']} has the most, at {top['share']:.1f}%.",
        {"Percent": bars(names, [shares], [content.colours[name] for name in names])},
        caption if top["low"] is None else f"{caption} Lines are {content.interval}s.",
        table(rows, *_SHARE_COLUMNS),
    )


def _share_trend(content: Content, rows: pl.DataFrame, largest_first: list[str]) -> Exhibit:
    drawn: dict[str, Style] = {}
    for name, marker in zip(largest_first[: len(DISTINCT)], cycle(MARKERS), strict=False):
        drawn[name] = Style(name, content.colours[name], marker)
    top = rows.filter(option=largest_first[0])
    which = "each option" if len(drawn) == len(largest_first) else f"the {counted(len(drawn), 'largest option')}"
    return Exhibit(
        "The trend",
        f"{largest_first[0]} went from {top['share'][0]:.1f}% in {top['wave'][0]} to {top['share'][-1]:.1f}%.",
        {"Percent": over_waves(rows, drawn, "option", ["share"])},
        f"The {top['method'][0]} forecast for {which}. A move is tested only where a margin is named (--margin).",
        table(rows, WAVE, *_SHARE_COLUMNS),
        list(drawn.values()),
    )


_SHARE_COLUMNS = (
    ("Option", "option", str),
    ("Share", "share", number),
    ("Low", "low", number),
    ("High", "high", number),
)
