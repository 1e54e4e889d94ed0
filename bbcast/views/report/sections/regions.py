"""The last wave region by region: a map of US states, bars for any others."""

from bisect import bisect

import polars as pl

from bbcast.views import words
from bbcast.views.report.charts.canvas import Series, series
from bbcast.views.report.charts.histogram import bins, histogram
from bbcast.views.report.charts.rows import bars, dots
from bbcast.views.report.charts.tiles import tile_map
from bbcast.views.report.palette import BLANK, GREY, METHODS, Style, tint
from bbcast.views.report.parts import Column, Exhibit, Section, table
from bbcast.views.report.sections.columns import MARGIN, forecast_columns, region_column
from bbcast.views.report.story import Story, option_name
from bbcast.views.rows import regions_led, with_leaders

_MIN_ON_A_MAP, _MAX_BARS, _CLOSEST = 10, 25, 12
_LEADS = {"0–5": 0.25, "5–15": 0.55, "15+": 1.0}  # the strength of each one's colour


def section(story: Story) -> Section:
    if story.only_region:
        return Section("")
    rows = _with_leaders(story)
    if story.region == "state" and rows.height >= _MIN_ON_A_MAP:
        exhibits = [_map(story, rows), _closest(story, rows)]
    elif rows.height > _MAX_BARS:
        exhibits = [_spread(story, rows), _closest(story, rows)]
    else:
        exhibits = [_bars(story, rows)]
    return Section(f"The {story.region}s", exhibits)


def tally(story: Story) -> str:
    return words.tally(regions_led(_with_leaders(story)), story.about)


def _with_leaders(story: Story) -> pl.DataFrame:
    return with_leaders(story.lead_by_state, story.about, [option_name(each) for each in story.about["options"]])


def _map(story: Story, rows: pl.DataFrame) -> Exhibit:
    tiles, strengths = {}, list(_LEADS.values())
    for state, leader, lead, margin in rows.select("state", "leader", "lead", "margin").rows():
        strength = strengths[bisect([5, 15], lead)] if story.sides else 1
        number = words.signed(lead if margin is None else margin, int(lead < 0.95))
        tiles[state] = tint(story.colours[leader], strength) if leader else BLANK, number
    key = _leader_key(story, rows)
    if story.sides:
        first, second = (
            [Style(f"{side} {size}", tint(story.colours[side], _LEADS[size])) for size in _LEADS]
            for side in story.sides
        )
        key = first[::-1] + second
    caption = f"{_basis(rows)} All states, and DC, are drawn the same size." + " Grey ones have no forecast." * (
        rows.height < 51
    )
    return Exhibit("The map", f"{tally(story)}.", {_axis(story): tile_map(tiles)}, caption, _table(story, rows), key)


def _bars(story: Story, rows: pl.DataFrame) -> Exhibit:
    rows, leads = _ranked(story, rows)
    charts = {_axis(story): bars(_names(story, rows), [leads], _colours(story, rows), bool(story.sides))}
    caption = _basis(rows) + f" Lines are {story.interval}s." * bool(rows["margin_low"].count())
    return Exhibit(
        "Who leads where", f"{tally(story)}.", charts, caption, _table(story, rows), _leader_key(story, rows)
    )


def _spread(story: Story, rows: pl.DataFrame) -> Exhibit:
    """Too many regions for a bar each."""
    if story.sides:
        colours = story.leader_colour(1), story.leader_colour(-1)
        chart = histogram(bins(rows["margin"].to_numpy(), 0), 0, "Level", colours, signed=True)
        charts = {f"Percent of {story.region}s, by margin ({words.margin_name(story.about)})": chart}
    else:
        led = regions_led(rows).with_columns(percent=100 * pl.col("count") / rows.height)
        percent = series(METHODS[rows["method"][0]], led, "percent")
        charts = {f"Percent of {story.region}s led": bars(led["leader"].to_list(), [percent], _colours(story, led))}
    caption = f"{_basis(rows)} The table has all {rows.height:,} {story.region}s."
    return Exhibit(
        "Who leads where", f"{tally(story)}.", charts, caption, _table(story, rows), _leader_key(story, rows)
    )


def _closest(story: Story, every: pl.DataFrame) -> Exhibit:
    rows = every.sort("lead", maintain_order=True).head(_CLOSEST)
    finding = f"The closest is {story.region_name(rows['state'][0])}, with {rows['lead'][0]:.1f} points in it."
    rows, leads = _ranked(story, rows)
    styles = [Style("", colour, "o") for colour in _colours(story, rows)]
    charts = {_axis(story): dots(_names(story, rows), leads, styles, bool(story.sides))}
    caption = f"The {rows.height} smallest leads."
    if rows["margin_low"].count():
        caption += f" Bands are {story.interval}s: where one crosses zero, either side could well be ahead."
    return Exhibit("The closest races", finding, charts, caption, _table(story, rows), _leader_key(story, rows))


def _ranked(story: Story, rows: pl.DataFrame) -> tuple[pl.DataFrame, Series]:
    columns = MARGIN if story.sides else ("lead",)
    rows = rows.sort(columns[0], descending=True, maintain_order=True)
    return rows, series(METHODS[rows["method"][0]], rows, *columns)


def _names(story: Story, rows: pl.DataFrame) -> list[str]:
    return [story.region_name(state) for state in rows["state"]]


def _axis(story: Story) -> str:
    return story.margin_axis if story.sides else "Lead over the runner-up, in points"


def _basis(rows: pl.DataFrame) -> str:
    return f"By the {rows['method'][0]} forecast for {rows['wave'][0]}, if held today."


def _colours(story: Story, rows: pl.DataFrame) -> list[str]:
    return [story.colours.get(leader, GREY) for leader in rows["leader"]]


def _leader_key(story: Story, rows: pl.DataFrame) -> list[Style]:
    return [Style(f"{name} leads", story.colours[name]) for name in regions_led(rows)["leader"]]


def _table(story: Story, rows: pl.DataFrame) -> list[Column]:
    return table(
        rows, region_column(story), ("Leader", "leader", str), ("Lead", "lead", words.number), *forecast_columns(story)
    )
