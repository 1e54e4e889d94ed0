"""Columns that look like a weight or a state, and that would change the forecast if they were read."""

import re
from contextlib import suppress

from bbcast.elections.regions import fips_states, us_state
from bbcast.errors import BbcastError
from bbcast.io.labels import as_text, occurring
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import is_blank, key, name_key
from bbcast.survey.codebook import Codebook
from bbcast.survey.layout import Layout

WEIGHT_NAME = re.compile(
    r"weight|wgt|wght|expansion|gewicht|ponder|pondér"
    r"|(^|_)(wts?|w8|raked|vikt|vekt|vægt|poids|peso|pesos|pond|waga)\d*($|_)"
    r"|(^|_)wt[a-z]*\d*$|^[a-z]{3,}wt\d*$|^.wt$"
)
STATE_CODES_NAME = re.compile(r"state(?!ment)|fips")  # of a column whose numbers may be FIPS codes
_STATE_NAME = re.compile(r"state(?!ment)|fips|stusps|(^|_)(st|region|location|residence)($|_)")
_ALSO_WORDS = {"ok", "ma", "ms", "md", "de", "id", "in", "me", "or", "hi", "ne", "ar", "pa", "al"}  # degrees, languages


def refuse_unread_weight(table: Table, layout: Layout, book: Codebook) -> None:
    for position in _unread(table, layout, book):
        name = table.header[position].strip()
        words = name_key(name).split("(")[0].split("_")
        is_a_question = len(words) > 5
        if WEIGHT_NAME.search(name_key(name)) and not is_a_question:
            cure = f'In a codebook (--map), write weight = "{name}" or ignore = ["{name}"]. Or pass --weighting none'
            raise BbcastError("this looks like a survey weight, but is not read as one", cure, table.where(name))


def refuse_unread_states(table: Table, layout: Layout, book: Codebook, state: str | None = None) -> None:
    """`state` is the one that the whole file is said to be of, if any."""
    for position, cells in _cells_to_judge(table, _unread(table, layout, book)).items():
        name, meanings = table.header[position].strip(), table.value_labels.get(position, {})
        labels = {meanings.get(key(cell), cell) for cell in cells if not is_blank(cell)}
        source = _as_states(name, labels)
        states = {us_state(label) or fips_states().get(key(label)) for label in labels} - {None}
        if source and not (state and states <= {us_state(state)}):
            whole = f"one of {state}" if state else "the nation's"
            cause = f"this column holds US states but is not read, so the poll would count as {whole}"
            cure = f'In a codebook (--map), write state = {source} or ignore = ["{name}"]'
            raise BbcastError(cause, cure, table.where(name))


def _cells_to_judge(table: Table, positions: list[int]) -> dict[int, list[str]]:
    """The first cells of each column. One that is named like a state's is read whole, as it may start with blanks."""
    named = [position for position in positions if _STATE_NAME.search(name_key(table.header[position]))]
    cells: dict[int, list[str]] = {}
    with suppress(BbcastError):  # a column that nobody asked for must not cost the file
        if positions:
            cells.update(zip(positions, table.sample(positions), strict=True))
        if named:
            whole = table.load(dict.fromkeys(named, ColumnType.LABEL))
            for position in named:
                cells[position] = as_text(occurring(whole[str(position)]).head(500)).to_list()
    return cells


def _as_states(name: str, labels: set[str]) -> str | None:
    """The codebook entry that reads these labels as states, if that is what they are."""
    states = [label for label in labels if us_state(label)]
    is_plain = _STATE_NAME.search(name_key(name)) or any(key(state) not in _ALSO_WORDS for state in states)
    if 2 * len(states) > len(labels) and is_plain:
        return f'"{name}"'
    codes = [label for label in labels if key(label) in fips_states()]
    asks_state = STATE_CODES_NAME.search(name_key(name)) and (len(name) < 20 or re.search("liv|resid", name))
    if asks_state and 2 * len(codes) > len(labels):
        return f'{{ from = "{name}", codes = "fips" }} (if they are FIPS codes)'
    return None


def _unread(table: Table, layout: Layout, book: Codebook) -> list[int]:
    read = {position for position, _ in layout.requests}
    known = book.ignore | book.sources
    return [
        position for position, name in enumerate(table.header) if position not in read and name_key(name) not in known
    ]
