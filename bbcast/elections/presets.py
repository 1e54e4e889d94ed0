"""The elections that --election knows, and their bundled tables."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Preset(NamedTuple):
    results: str | None = None
    baseline: str | None = None
    polls: str | None = None
    population: str = "2024"
    electoral_votes: str | None = None


PRESETS = {
    "us-president-2016": Preset("us-president-2016", "us-president-2012", "2016", "2016", "2016"),
    "us-president-2020": Preset("us-president-2020", "us-president-2016", "2020", "2020", "2020"),
    "us-president-2024": Preset("us-president-2024", "us-president-2020", "2024", "2024", "2024"),
    "us-president-2028": Preset(baseline="us-president-2024", electoral_votes="2024"),
    "us-house-2018": Preset("us-house-2018", population="2018"),
}

_PARTIES = dict.fromkeys(["democrat", "democrats", "democratic"], "dem") | {"republican": "rep", "republicans": "rep"}
_CANDIDATES = {
    "us-president-2012": {"obama": "dem", "romney": "rep"},
    "us-president-2016": {"clinton": "dem", "trump": "rep"},
    "us-president-2020": {"biden": "dem", "trump": "rep"},
    "us-president-2024": {"harris": "dem", "trump": "rep"},
}
ALL_ALIASES = _PARTIES | {name: party for names in _CANDIDATES.values() for name, party in names.items()}


def preset(election: str | None) -> Preset:
    return PRESETS[election] if election else Preset()


def aliases(election: str | None) -> dict[str, str]:
    """The other names of `dem` and `rep`."""
    return _PARTIES | _CANDIDATES.get(election or "", {})


def past_aliases(election: str | None) -> dict[str, str]:
    """The names that a recalled vote or a baseline may use."""
    return aliases(election) | aliases(preset(election).baseline)


@cache
def bundled(table: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "data" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
