"""The last wave region by region: a map of US states, bars for any others."""

from bisect import bisect

import polars as pl
from matplotlib.figure import Figure

from bbcast.views import words
from bbcast.views.basis import other_methods
from bbcast.views.formats import number, sentences, signed
from bbcast.views.report.charts.canvas import Series, series
from bbcast.views.report.charts.histogram import bins, histogram
from bbcast.views.report.charts.rows import bars, dots
from bbcast.views.report.charts.tiles import tile_map
from bbcast.views.report.content import Content
from bbcast.views.report.palette import BLANK, METHOD_STYLES, Style, tint
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.college import leading_college
from bbcast.views.report.sections.columns import MARGIN, forecast_columns, margin_note, region_column
from bbcast.views.report.tables import Table, table
from bbcast.views.rows import leading_method, regions_led

_MIN_ON_A_MAP, _MAX_BARS, _CLOSEST = 10, 25, 12
_MAX_UNFOLDED = 60
_LEADS = {"0–5": 0.25, "5–15": 0.55, "15+": 1.0}  # the strength of each one's colour


def section(content: Content) -> Section:
    if content.only_region:
        return Section("")
    rows = content.lead_by_state.rename({"leader_margin": "lead"})
    if content.region == "state" and rows.height >= _MIN_ON_A_MAP:
        exhibits = [_map(content, rows), _closest(content, rows)]
    elif rows.height > _MAX_BARS:
        exhibits = [_distribution(content, rows), _closest(content, rows)]
    else:
        exhibits = [_bars(content, rows)]
    return Section(f"The {content.region}s", exhibits)


def _overview(
    content: Content, rows: pl.DataFrame, title: str, charts: dict[str, Figure], remark: str, key: list[Style]
) -> Exhibit:
    """An exhibit of every region, whichever kind of chart it has."""
    finding = f"{words.tally(content.lead_by_state, content.details)}."
    caption = sentences(content.by_method(leading_method(rows)), other_methods(rows, content.details), remark)
    return Exhibit(title, finding, charts, caption, [_table(content, rows)], key)


def _map(content: Content, rows: pl.DataFrame) -> Exhibit:
    tiles, strengths = {}, list(_LEADS.values())
    for state, leader, lead, margin in rows.select("state", "leader", "lead", "margin").rows():
        is_side = leader in content.sides
        strength = strengths[bisect([5, 15], lead)] if is_side else 1
        text = signed(margin if is_side else lead, decimals=1 if lead < 0.95 else 0)
        colour = tint(content.colours[leader], strength) if leader else BLANK
        tiles[state] = colour, text
    key = _leader_key(content, rows.filter(~pl.col("leader").is_in(content.sides)))
    if content.sides:
        first, second = content.sides
        key = [*reversed(_shades(content, first)), *_shades(content, second), *key]
    remark = "All states, and DC, are drawn the same size."
    if rows.height < 51:
        remark += " Grey ones have no forecast."
    return _overview(content, rows, "The map", {_axis(content): tile_map(tiles)}, remark, key)


def _shades(content: Content, side: str) -> list[Style]:
    colour = content.colours[side]
    return [Style(f"{content.name(side)} {size}", tint(colour, strength)) for size, strength in _LEADS.items()]


def _bars(content: Content, rows: pl.DataFrame) -> Exhibit:
    rows, leads = _ranked(content, rows)
    chart = bars(_names(content, rows), [leads], content.leader_colours(rows["leader"]), bool(content.sides))
    remark = f"Lines are {content.interval}s." if rows["margin_low"].count() else ""
    return _overview(content, rows, "Who leads where", {_axis(content): chart}, remark, _leader_key(content, rows))


def _distribution(content: Content, rows: pl.DataFrame) -> Exhibit:
    """Too many regions for a bar each."""
    if content.sides:
        colours = content.leader_colour(1), content.leader_colour(-1)
        axis = f"Percent of {content.region}s, by margin ({words.margin_name(content.details)})"
        chart = histogram(bins(rows["margin"].to_numpy(), 0), 0, "Level", colours, signed=True)
    else:
        led = regions_led(rows).with_columns(percent=100 * pl.col("count") / rows.height)
        shares = series(METHOD_STYLES[rows["method"][0]], led, "percent")
        axis = f"Percent of {content.region}s led"
        chart = bars(
            [content.name(leader) for leader in led["leader"]], [shares], content.leader_colours(led["leader"])
        )
    remark = f"The table has all {rows.height:,} {content.region}s."
    return _overview(content, rows, "Who leads where", {axis: chart}, remark, _leader_key(content, rows))


def _closest(content: Content, every: pl.DataFrame) -> Exhibit:
    rows = every.sort("lead", maintain_order=True).head(_CLOSEST)
    gap = f"{rows['lead'][0]:.1f}" if rows["lead"][0] >= 0.05 else "under 0.1"
    finding = f"The closest is {content.place(rows['state'][0])}, with {gap} points in it."
    rows, leads = _ranked(content, rows)
    styles = [Style("", colour, "o") for colour in content.leader_colours(rows["leader"])]
    charts = {_axis(content): dots(_names(content, rows), leads, styles, bool(content.sides))}
    caption = f"The {rows.height} smallest leads."
    if rows["margin_low"].count():
        caption += f" Bands are {content.interval}s: where one crosses zero, either side could well be ahead."
    return Exhibit("The closest races", finding, charts, caption, [], _leader_key(content, rows))


def _ranked(content: Content, rows: pl.DataFrame) -> tuple[pl.DataFrame, Series]:
    columns = MARGIN if content.sides else ("lead",)
    rows = rows.sort(columns[0], descending=True, maintain_order=True)
    return rows, series(METHOD_STYLES[rows["method"][0]], rows, *columns)


def _names(content: Content, rows: pl.DataFrame) -> list[str]:
    return [content.place(state) for state in rows["state"]]


def _axis(content: Content) -> str:
    return content.margin_axis if content.sides else "Lead over the runner-up, in points"


def _leader_key(content: Content, rows: pl.DataFrame) -> list[Style]:
    return content.leader_key(regions_led(rows)["leader"])


def _table(content: Content, rows: pl.DataFrame) -> Table:
    """Folded away if it is very long, or if the college's races name every region anyway."""
    is_folded = leading_college(content) is not None or rows.height > _MAX_UNFOLDED
    if content.region == "state":  # their codes are in another order than their names
        rows = rows.sort(pl.Series(_names(content, rows)))
    # The margin is the lead, unless a third option is ahead somewhere.
    needs_lead = not rows["leader"].is_in(content.sides).all()
    return table(
        rows,
        region_column(content),
        ("Leader", "leader", content.name),
        *([("Lead", "lead", number)] if needs_lead else []),
        *forecast_columns(content),
        title="" if is_folded else f"Every {content.region}",
        note=margin_note(content),
    )
