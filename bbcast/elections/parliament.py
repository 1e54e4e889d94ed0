"""The seats to be shared out in proportion, and the rules for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, first_true
from bbcast.elections import sources
from bbcast.elections.options import option_name
from bbcast.elections.regions import Regions
from bbcast.errors import BbcastError, UsageError, listed, quoted
from bbcast.io.lookup import Lookup
from bbcast.io.problems import Log
from bbcast.settings import Settings
from bbcast.settings.outcomes import MAX_SEATS


class Parliament(NamedTuple):
    seats: int  # in all
    by_region: Floats | None  # None where they are shared out nationally
    rule: str
    threshold: float  # a fraction of the national vote
    coalitions: list[tuple[str, ...]]


def seats_table(settings: Settings, regions: Regions, log: Log) -> Lookup | None:
    """Each region's seats, if --seats is a table."""
    if settings.seats is None or isinstance(settings.seats, int) or settings.seat_count:
        return None
    table = sources.amounts(settings.seats, "--seats", "seats", regions, log)
    if regions.whole:
        cause = "these are seats by region, but the poll has no state column"
        raise BbcastError(cause, "Add one, or give --seats the number of seats", table.name)
    seats = table.numbers["seats"]
    row = first_true((seats != np.floor(seats)) | (seats > MAX_SEATS))
    if row is not None:
        cure = f"Give a whole number up to {MAX_SEATS:,}"
        raise table.error(row, "seats", f"{seats[row]:g} is no number of seats", cure)
    return table


def parliament_of(
    settings: Settings, by_region: Floats | None, options: Sequence[str], aliases: Mapping[str, str]
) -> Parliament | None:
    """None without --seats."""
    seats = settings.seat_count if by_region is None else int(by_region.sum())
    if seats is None:
        return None
    coalitions: dict[frozenset[str], tuple[str, ...]] = {}
    for text in settings.coalitions:
        parties = _coalition(text, options, aliases)
        coalitions.setdefault(frozenset(parties), parties)
    return Parliament(seats, by_region, settings.rule, settings.threshold / 100, list(coalitions.values()))


def _coalition(text: str, options: Sequence[str], aliases: Mapping[str, str]) -> tuple[str, ...]:
    parties = tuple(option_name(name, aliases) for name in text.split("+"))
    if len(parties) < 2 or "" in parties or len(set(parties)) < len(parties):
        raise UsageError(f"--coalition is {quoted(text)}", "Join two or more different parties, as in s+v+mp")
    for party in parties:
        if party not in options:
            cause = f"--coalition names {quoted(party)}, which is no option"
            raise BbcastError(cause, f"Choose from {listed(options, 30)}")
    return parties
