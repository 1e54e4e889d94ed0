from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from bbcast.commands.details import Details, details_of
from bbcast.elections.regions import WHOLE
from bbcast.errors import listed
from bbcast.methods import METHODS
from bbcast.outcomes.scoring import scored_by_all, state_accuracy
from bbcast.result import Result
from bbcast.views import basis, trend_words, words
from bbcast.views.formats import chance, interval_name, number, percent, sentences, signed, span, whole
from bbcast.views.rows import last_wave, leading_method, leading_rows
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, figures, labels, marker
from bbcast.views.terminal.outcomes import lead_note, races_grid, share_columns
from bbcast.views.terminal.polls import opening, poll_by_poll
from bbcast.views.terminal.trend import methods, trend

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
    far = basis.far_from_the_poll(method, wave, details, of_regions=True)
    yield Lead(sentences(_headline(chosen, details), far))
    if details.sides and chosen.height > _CLOSEST:
        yield _closest(chosen, result["races"].filter(wave=wave), details)
    yield basis.rests_on(chosen, details)
    yield _margins(last, method, details) if details.sides else _shares(chosen, method, details)
    changes = [table for table in (result["change"], details.since_first) if table is not None]
    yield sentences(*(_moves(table.filter(wave=wave, method=method), details) for table in changes))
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
        figure = (
            f"{words.lead(row['margin'], details)} ({words.interval(row['margin_low'], row['margin_high'], details)})"
        )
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
    columns = [labels(details.region, states), Column("n", cells(method, lambda row: whole(row["n"])))]
    for each in METHODS:
        columns.append(Column(each, cells(each, lambda row: signed(row["margin"])), bold=each == method))
        if each == method:
            chances = cells(each, lambda row: chance(row["p_lead"]))
            ends = cells(each, lambda row: span(row["margin_low"], row["margin_high"]))
            columns.append(Column("lead", chances, optional=True, note=lead_note(details)))
            columns.append(Column(interval_name(details.level), ends, optional=True))
    columns.append(_led_by(states, leading_rows(last), details))
    columns.append(Column("result", [signed(actual[state]) for state in states]))
    return Grid(f"Margins in points, {words.margin_name(details)}", columns)


def _shares(chosen: pl.DataFrame, method: str, details: Details) -> Grid:
    overall = chosen.select((pl.col("^share_.*$") * pl.col("n").fill_null(1)).sum()).row(0, named=True)
    columns = [labels(details.region, chosen["state"]), figures("n", chosen["n"], whole)]
    columns += share_columns(chosen, words.by_size(overall, details), details)
    footnote = "--margin A,B compares the methods on a margin."
    return Grid(f"Shares in percent, by the {method} forecast", columns, footnote)


def _moves(change: pl.DataFrame, details: Details) -> str:
    if not change["p"].count():
        return ""
    real = change.filter(pl.col("p") < trend_words.REAL_CHANGE)
    moves = listed(
        f"{details.place(state)} ({words.lead(move, details)})" for state, move in real["state", "change"].rows()
    )
    since = f"Since {change['previous'][0]}{trend_words.on_what_both_asked(change.row(0, named=True), details)}"
    if moves:
        return f"{since}, the move is real in {moves}."
    return f"{since}, every {details.region}'s move is within the noise."


def _accuracy(last: pl.DataFrame, details: Details) -> Grid:
    common = scored_by_all(last)
    accuracy = state_accuracy(common if common.height else last)
    best = accuracy["margin_mae" if details.sides else "share_mae"].arg_min() if common.height else None
    columns = [
        labels("method", accuracy["method"]),
        figures("margin\nerror", accuracy["margin_mae"]),
        figures("share\nerror", accuracy["share_mae"]),
        figures("bias", accuracy["bias"], signed),
        figures("called\nright", accuracy["called"], whole),
        figures(f"inside {details.level:g}%\ninterval", accuracy["coverage"], percent),
        Column("Brier", [number(brier, 3) for brier in accuracy["brier"]]),
        marker("best", best, accuracy.height),
    ]
    where = "what each covers"
    if common.height:
        where = f"the {words.regions(common['state'].unique(), details)} that all cover"
    bold = set() if best is None else {best}
    return Grid(f"Against the result, in {where}", columns, "Mean absolute errors, in points.", bold)
