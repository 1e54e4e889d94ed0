"""The tables of `forecast` and `national`: which are asked for, what each needs, and their columns."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from bbcast.commands.study import Study
from bbcast.outcomes.scoring import NEEDS_RESULTS
from bbcast.result import Schema, columns

_NEEDS_MARGIN = "--margin, to say whose lead to follow"


class Request(NamedTuple):
    """The names of the tables to make. The last two fields save time on the waves before a poll's latest."""

    states: Collection[str] = ()  # of `forecast`
    nation: Collection[str] = ()  # of `national`
    latest_only: Collection[str] = ()  # those that skip earlier waves. `states` keeps its rows, without intervals
    every_method: bool = True  # if not, earlier waves have draws of the recommended method only

    def of(self, national: bool) -> Collection[str]:
        return self.nation if national else self.states

    def without(self, tables: Collection[str]) -> "Request":
        return self._replace(states=set(self.states).difference(tables), nation=set(self.nation).difference(tables))

    def of_earlier_wave(self) -> "Request":
        earlier = self.without(self.latest_only)
        if "states" in self.latest_only:  # their accuracy would draw them after all, for its coverage
            return earlier._replace(states=set(earlier.states) - {"accuracy"})
        return earlier


def missing_tables(study: Study) -> dict[str, str]:
    """What each table that cannot be made needs."""
    election, missing = study.election, {}
    if election.results is None:
        missing["accuracy"] = NEEDS_RESULTS
    if not study.settings.draws:
        missing |= dict.fromkeys(["draws", "college", "trend"], "--draws above 0")
    if needs := _moves_need(study):
        missing["change"] = missing["trend"] = needs
    if election.electoral_votes is None:
        needs = "a state column, and --electoral-votes or an --election for president from 2012 on"
        missing["college"] = missing["races"] = needs
    if election.margin is None:
        missing["swing"] = _NEEDS_MARGIN
    if election.parliament is None:
        missing["seats"] = "--seats"
    return missing


def _moves_need(study: Study) -> str | None:
    if study.election.margin is None:
        return _NEEDS_MARGIN
    if len(study.waves) < 2:
        return "two waves or more"
    if not study.series.previous:
        return "waves that share a region" if study.survey.ordered else "waves whose order is known"
    if study.given:
        return "a run without --given, as it follows the poll and not a what-if"
    return None


def schemas(options: Collection[str], national: bool) -> dict[str, Schema]:
    """By table. `since_first` is no table of its own, but goes with the details."""
    state = [] if national else ["state"]
    shares = [f"share_{option}" for option in options]
    margin = ["margin", "margin_low", "margin_high", "p_lead"]
    counts = ["n", "population_covered"] if national else ["n"]
    scores = ["actual_margin", "margin_error", "share_error"]
    main = columns("wave", *state, "method", "recommended", *counts, *shares, *margin, *scores)
    main |= columns("weighted", "effective_n") | {"leader": pl.String} | columns("leader_margin", "p_leader")
    change = columns("wave", "previous", *state, "method", "change", "se", "p", "overlap")
    seats = columns("wave", "method", "option") | dict.fromkeys(["seats", "low", "high"], pl.Int64)
    return {
        "national" if national else "states": main,
        "shares": columns("wave", *state, "method", "option", "share", "low", "high"),
        "change": change,
        "since_first": change,
        "draws": columns("wave", "state", "method", "draw", *shares),
        "college": columns("wave", "method", "option", "votes", "low", "high", "p_majority", "p_tie"),
        "swing": columns("wave", "source", "swing", "error", "weight"),
        "races": columns("wave", "method", "state", "votes", *margin, "p_tipping"),
        "seats": seats | columns("p_any", "p_largest", "p_majority"),
        "trend": columns("wave", *state, "method", "margin", "smoothed", "low", "high"),
    }
