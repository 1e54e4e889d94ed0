from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from bbcast.commands.details import Details, details_of
from bbcast.elections.regions import WHOLE
from bbcast.errors import listed
from bbcast.methods import METHODS
from bbcast.outcomes.scoring import scored_by_all, state_accuracy
from bbcast.result import Result
from bbcast.views import basis, words
from bbcast.views.rows import last_wave, leading_method, leading_rows
from bbcast.views.terminal.layout import Column, Grid, Lead, Part
from bbcast.views.terminal.outcomes import lead_note, races_grid
from bbcast.views.terminal.polls import opening, poll_by_poll, rests_on
from bbcast.views.terminal.trend import methods, trend
from bbcast.views.words import chance, number, signed, span

_CLOSEST = 8


def view(result: Result) -> Iterator[Part]:
    return poll_by_poll(result, _one_poll)


def _one_poll(result: Result) -> Iterator[Part]:
    details, last = details_of(result), last_wave(result["states"])
    wave, method, chosen = last["wave"][0], leading_method(last), leading_rows(last)
    if last["state"].n_unique() == 1:
        state = last["state"][0]
        yield from opening(last, details, name="" if state == WHOLE else details.place(state))
        yield from methods(last, result["shares"].filter(state=state), method, details)
        yield from trend(result, method, state)
        return
    yield Lead(
        words.sentences(_headline(chosen, details), basis.far_from_the_poll(method, wave, details, of_regions=True))
    )
    if details.sides and chosen.height > _CLOSEST:
        yield _closest(chosen, result["races"].filter(wave=wave), details)
    yield rests_on(chosen, method, details)
    yield _margins(last, method, details) if details.sides else _shares(chosen, method, details)
    changes = [table for table in (result["change"], details.since_first) if table is not None]
    yield words.sentences(*(_moves(table.filter(wave=wave, method=method), details) for table in changes))
    if last["share_error"].count():
        yield _accuracy(last, details)


def _headline(chosen: pl.DataFrame, details: Details) -> str:
    sentence = f"{words.when(details)}, {words.tally(chosen, details)}."
    if not details.sides:
        return sentence
    row = chosen.sort("leader_margin", maintain_order=True).row(0, named=True)
    if words.is_outsider(row, details):
        figure = f"{details.name(row['leader'])} +{row['leader_margin']:.1f}"
    elif row["margin_low"] is None:
        figure = words.lead(row["margin"], details)
    else:
        figure = f"{words.lead(row['margin'], details)} ({words.interval(row, details)})"
    if round(row["leader_margin"], 1) == 0 and not words.is_outsider(row, details):
        return f"{sentence} The closest is {details.place(row['state'])}, which is {figure}."
    at = "a toss-up at" if words.is_toss_up(row) and details.is_election else "at"
    return f"{sentence} The closest is {details.place(row['state'])}, {at} {figure}."


def _closest(chosen: pl.DataFrame, races: pl.DataFrame, details: Details) -> Grid:
    closest = chosen.sort("leader_margin", maintain_order=True).head(_CLOSEST)
    college = races.select("state", "method", "votes", "p_tipping")
    rows = closest.join(college, on=["state", "method"], how="left", maintain_order="left")
    grid = races_grid("The closest races" if details.is_election else f"The closest {details.region}s", rows, details)
    grid.columns.append(_led_by(rows["state"].to_list(), rows, details))
    return grid


def _led_by(states: list[str], chosen: pl.DataFrame, details: Details) -> Column:
    """The leader of each state in which that is neither side of the margin."""
    leaders = {
        row["state"]: details.name(row["leader"]) for row in chosen.to_dicts() if words.is_outsider(row, details)
    }
    return Column("led by", [leaders.get(state, "") for state in states], label=True)


def _margins(last: pl.DataFrame, method: str, details: Details) -> Grid:
    states = last["state"].unique(maintain_order=True).to_list()
    rows = {(row["state"], row["method"]): row for row in last.iter_rows(named=True)}

    def cells(of: str, text: Callable[[dict[str, Any]], str]) -> list[str]:
        return [text(rows[state, of]) if (state, of) in rows else "" for state in states]

    actual = dict(last.select("state", "actual_margin").rows())
    columns = [Column(details.region, states, label=True), Column("n", cells(method, lambda row: number(row["n"], 0)))]
    for each in METHODS:
        columns.append(Column(each, cells(each, lambda row: signed(row["margin"])), bold=each == method))
        if each == method:
            columns.append(
                Column("lead", cells(each, lambda row: chance(row["p_lead"])), optional=True, note=lead_note(details))
            )
            ends = cells(each, lambda row: span(row["margin_low"], row["margin_high"]))
            columns.append(Column(f"{details.level:g}% interval", ends, optional=True))
    columns.append(_led_by(states, leading_rows(last), details))
    columns.append(Column("result", [signed(actual[state]) for state in states]))
    return Grid(f"Margins in points, {words.margin_name(details)}", columns)


def _shares(chosen: pl.DataFrame, method: str, details: Details) -> Grid:
    columns = [
        Column(details.region, chosen["state"].to_list(), label=True),
        Column("n", [number(n, 0) for n in chosen["n"]]),
    ]
    overall = chosen.select((pl.col("^share_.*$") * pl.col("n").fill_null(1)).sum()).row(0, named=True)
    for option in words.by_size(overall, details):
        columns.append(Column(details.name(option), [number(share) for share in chosen[f"share_{option}"]]))
    return Grid(
        f"Shares in percent, by the {method} forecast", columns, "--margin A,B compares the methods on a margin."
    )


def _moves(change: pl.DataFrame, details: Details) -> str:
    if not change["p"].count():
        return ""
    real = change.filter(pl.col("p") < words.REAL_CHANGE)
    moves = listed(
        f"{details.place(state)} ({words.lead(move, details)})" for state, move in real["state", "change"].rows()
    )
    since = f"Since {change['previous'][0]}{words.on_what_both_asked(change.row(0, named=True), details)}"
    if moves:
        return f"{since}, the move is real in {moves}."
    return f"{since}, every {details.region}'s move is within the noise."


def _accuracy(last: pl.DataFrame, details: Details) -> Grid:
    common = scored_by_all(last)
    accuracy = state_accuracy(common if common.height else last)
    best = accuracy["margin_mae" if details.sides else "share_mae"].arg_min() if common.height else None
    columns = [
        Column("method", accuracy["method"].to_list(), label=True),
        Column("margin\nerror", [number(error) for error in accuracy["margin_mae"]]),
        Column("share\nerror", [number(error) for error in accuracy["share_mae"]]),
        Column("bias", [signed(bias) for bias in accuracy["bias"]]),
        Column("called\nright", [number(called, 0) for called in accuracy["called"]]),
        Column(f"inside {details.level:g}%\ninterval", ["" if c is None else f"{c:.0%}" for c in accuracy["coverage"]]),
        Column("Brier", [number(brier, 3) for brier in accuracy["brier"]]),
        Column("", ["best" if row == best else "" for row in range(accuracy.height)], label=True),
    ]
    where = "what each covers"
    if common.height:
        where = f"the {words.regions(common['state'].unique(), details)} that all cover"
    bold = set() if best is None else {best}
    return Grid(f"Against the result, in {where}", columns, "Mean absolute errors, in points.", bold)
