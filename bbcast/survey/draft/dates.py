"""Which column holds the day of the interview, and which may hold its wave."""

import json
import re
from datetime import timedelta
from itertools import product

import numpy as np

from bbcast.arrays import Floats
from bbcast.io.dates import EPOCH, read_dates
from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.guess import Guess, Reading, hint

_DATE = r"date|time|\b(day|datum|fecha|submitted|started|ended|completed|created|finished|start|end)\b"
_ANOTHER_DATE = r"\b(birth\w*|born|dob|regist\w+|election|joined|signup|voted?|duration|export\w*|invit\w+)\b"
_LAST_DATE = r"\b(end\w*|submit\w*|complet\w+|finish\w*|interview)\b"
_WAVE = r"(survey |poll )?(wave|week|round|welle|vague)( (no|nr|num|number|id))?"
_LONGEST_FIELDWORK = 5 * 366  # days


def guess_date(columns: list[Column]) -> Guess | None:
    def rank(column: Column) -> tuple[bool, bool, bool, bool]:
        is_full = column.filled >= 0.9 * len(column.cells)
        return column.is_named("date"), is_full, column.says(_LAST_DATE), column.says(_DATE)

    possible = [column for column in columns if column.filled and not column.says(_ANOTHER_DATE)]
    possible = [column for column in possible if column.says(_DATE) or not column.is_numeric]
    for column in sorted(possible, key=rank, reverse=True):
        if not column.is_named("date") and _days(column) is None:
            continue
        if read_dates(column.counts["cell"]).ambiguous.any():
            return _date_with_format(column)
        is_sure = column.says(_DATE) or column.is_opaque
        note = "" if is_sure else "Check that this is the interview's."
        return Guess("date", [Reading("date", column)], is_sure, note)
    return None


def hint_at_waves(columns: list[Column]) -> Guess | None:
    """Only a hint, since the weeks of one poll are no waves."""
    named = [column for column in columns if re.fullmatch(_WAVE, column.name_words) and column.distinct > 1]
    if not named or any(column.is_named("wave") for column in columns):
        return None
    note = f"If this is a tracker, add the line wave = {json.dumps(named[0].source)}. Otherwise all rows are one wave."
    return hint("wave", note, named[:1])


def fieldwork_year(date: Guess | None) -> int | None:
    """The year of the middle interview, which is the same whether the day or the month comes first."""
    days = _days(date.columns[0]) if date and date.columns else None
    return None if days is None else (EPOCH + timedelta(float(np.median(days)))).year


def _days(column: Column, format: str | None = None) -> Floats | None:
    """The column's dates, if nearly all its cells are dates of one survey's fieldwork."""
    cells = column.counts["cell"]
    if np.isnan(read_dates(cells.head(50), format).days).all():
        return None
    days = np.repeat(read_dates(cells, format).days, column.counts["rows"].to_numpy())
    days = days[~np.isnan(days)]
    return days if len(days) >= 0.9 * column.filled and np.ptp(days) < _LONGEST_FIELDWORK else None


def _date_with_format(column: Column) -> Guess:
    """Dates that read day first or month first. The draft proposes the order that gives the shorter fieldwork."""
    note = "These dates could be day first or month first."
    spans = {}
    clocks = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
    for order, mark, year, clock in product((("%m", "%d"), ("%d", "%m")), "/.-", ("%Y", "%y"), clocks):
        format = mark.join([*order, year]) + clock
        if (days := _days(column, format)) is not None:
            spans[format] = np.ptp(days)
    if not spans:
        return hint("date", f"{note} Give their format.", [column])
    reading = Reading("date", column, settings={"format": min(spans, key=lambda format: spans[format])})
    return Guess("date", [reading], sure=False, note=f"{note} Check the format.")
