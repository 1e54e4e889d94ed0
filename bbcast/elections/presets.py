"""The elections that --election knows, and their bundled tables."""

import csv
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Preset(NamedTuple):
    results: str | None = None
    baseline: str | None = None
    polls: str | None = None
    population: str | None = "2024"  # None where the baseline's votes serve
    electoral_votes: str | None = None


PRESETS = {
    **{
        f"us-president-{year}": Preset(f"us-president-{year}", f"us-president-{year - 4}", population=None)
        for year in range(1988, 2012, 4)
    },
    # 2012 and 2016 share the apportionment after the 2010 census.
    "us-president-2012": Preset("us-president-2012", "us-president-2008", population=None, electoral_votes="2016"),
    "us-president-2016": Preset("us-president-2016", "us-president-2012", "2016", "2016", "2016"),
    "us-president-2020": Preset("us-president-2020", "us-president-2016", "2020", "2020", "2020"),
    "us-president-2024": Preset("us-president-2024", "us-president-2020", "2024", "2024", "2024"),
    "us-president-2028": Preset(baseline="us-president-2024", electoral_votes="2024"),
    "us-house-2018": Preset("us-house-2018", population="2018"),
}

_PARTIES = dict.fromkeys(["democrat", "democrats", "democratic"], "dem") | {"republican": "rep", "republicans": "rep"}
_CANDIDATES = {
    "us-president-1984": {"mondale": "dem", "reagan": "rep"},
    "us-president-1988": {"dukakis": "dem", "bush": "rep"},
    "us-president-1992": {"clinton": "dem", "bush": "rep"},
    "us-president-1996": {"clinton": "dem", "dole": "rep"},
    "us-president-2000": {"gore": "dem", "bush": "rep"},
    "us-president-2004": {"kerry": "dem", "bush": "rep"},
    "us-president-2008": {"obama": "dem", "mccain": "rep"},
    "us-president-2012": {"obama": "dem", "romney": "rep"},
    "us-president-2016": {"clinton": "dem", "trump": "rep"},
    "us-president-2020": {"biden": "dem", "trump": "rep"},
    "us-president-2024": {"harris": "dem", "trump": "rep"},
}


def preset(election: str | None) -> Preset:
    return PRESETS[election] if election else Preset()


def is_presidential(election: str | None) -> bool:
    return (election or "").startswith("us-president")


def election_day(election: str) -> date:
    """The Tuesday after the first Monday of November."""
    earliest = date(int(election[-4:]), 11, 2)
    return earliest + timedelta((1 - earliest.weekday()) % 7)


def aliases(election: str | None) -> dict[str, str]:
    """The other names of `dem` and `rep`."""
    return _PARTIES | _CANDIDATES.get(election or "", {})


def past_aliases(election: str | None) -> dict[str, str]:
    """The names that a recalled vote or a baseline may use."""
    return aliases(election) | aliases(preset(election).baseline)


@cache
def bundled(table: str) -> list[dict[str, str]]:
    """The rows of one of the tables in data/."""
    with (Path(__file__).parent / "data" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return [dict(zip(header, row, strict=True)) for row in rows]


def past_presidential() -> list[str]:
    """The presidential elections whose results are bundled, from the earliest."""
    return sorted(filter(is_presidential, {row["election"] for row in bundled("results")}))


@cache
def margins_in(election: str) -> dict[str, float]:
    """For each state and for `US`: dem less rep, as a fraction of their votes."""
    rows = [row for row in bundled("results") if row["election"] == election]
    votes = {row["state"]: (int(row["dem"]), int(row["rep"])) for row in rows}
    votes["US"] = sum(dem for dem, _ in votes.values()), sum(rep for _, rep in votes.values())
    return {place: (dem - rep) / (dem + rep) for place, (dem, rep) in votes.items()}


@cache
def latest_margins() -> dict[str, float]:
    """By state, in the last presidential election."""
    return margins_in(past_presidential()[-1])


@cache
def state_names() -> dict[str, str]:
    """Each US state's full name, by its postal code."""
    return {row["state"]: row["name"] for row in bundled("states")}
