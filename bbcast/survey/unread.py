"""Columns that look like a weight or a state, and that would change the forecast if they were read."""

import re
from contextlib import suppress

from bbcast.elections.regions import fips_states, us_state
from bbcast.errors import BbcastError
from bbcast.io.table import Table
from bbcast.io.text import is_blank, key, name_key
from bbcast.survey.codebook import Codebook
from bbcast.survey.layout import Layout

WEIGHT_NAME = re.compile(
    r"weight(?!ed)|wgt|wght|(^|_)(wts?|vikt|vekt|vægt|poids|peso|pesos|pond|waga)\d*($|_)|(^|_)wt[a-z]*\d*$|^[a-z]+wt\d*$"
    r"|gewicht|ponder|pondér"
)
_STATE_NAME = re.compile(r"state(?!ment)|fips|stusps|(^|_)(st|region|location|residence)($|_)")


def refuse_unread_weight(table: Table, layout: Layout, book: Codebook) -> None:
    for position in _unread(table, layout, book):
        name = table.header[position].strip()
        if WEIGHT_NAME.search(name_key(name)) and len(name_key(name).split("_")) <= 5:  # not a question's wording
            cure = f'In a codebook (--map), write weight = "{name}" or ignore = ["{name}"]. Or pass --weighting none'
            raise BbcastError("this looks like a survey weight, but is not read as one", cure, table.where(name))


def refuse_unread_states(table: Table, layout: Layout, book: Codebook) -> None:
    positions = _unread(table, layout, book)
    samples: list[list[str]] = []
    with suppress(BbcastError):  # a column that nobody asked for must not cost the file
        samples = table.sample(positions) if positions else []
    for position, cells in zip(positions, samples, strict=False):
        name, meanings = table.header[position].strip(), table.value_labels.get(position, {})
        labels = {meanings.get(key(cell), cell) for cell in cells if not is_blank(cell)}
        if source := _as_states(name, labels):
            cause = "this column holds US states but is not read, so the poll would count as the nation's"
            cure = f'In a codebook (--map), write state = {source} or ignore = ["{name}"]'
            raise BbcastError(cause, cure, table.where(name))


def _as_states(name: str, labels: set[str]) -> str | None:
    """The codebook entry that reads these labels as states, if that is what they are."""
    is_named = _STATE_NAME.search(name_key(name))
    states = [label for label in labels if us_state(label)]
    # A code or two, such as OK or MA, could be anything.
    if 2 * len(states) > len(labels) and (is_named or len(states) > 2 or len(max(states, key=len)) > 3):
        return f'"{name}"'
    codes = [label for label in labels if key(label) in fips_states()]
    if re.search(r"state(?!ment)|fips", name_key(name)) and len(name) < 20 and 2 * len(codes) > len(labels):
        return f'{{ from = "{name}", codes = "fips" }} (if they are FIPS codes)'
    return None


def _unread(table: Table, layout: Layout, book: Codebook) -> list[int]:
    read = {position for position, _ in layout.requests}
    known = book.ignore | book.sources
    return [
        position for position, name in enumerate(table.header) if position not in read and name_key(name) not in known
    ]
