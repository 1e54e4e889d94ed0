"""Where the data starts in a sheet that has titles or extra header rows."""

import re
from collections.abc import Callable, Sequence

from bbcast.errors import place, quoted
from bbcast.io.problems import Log
from bbcast.io.text import is_blank

TOP_ROWS = 20
SAMPLE_ROWS = TOP_ROWS + 20

Row = list[str]
# How strongly a column name suggests the header: 0 if unneeded, 1 if any table may have it.
Wanted = Callable[[str], int]


def find_header(rows: Sequence[Row], wanted: Wanted) -> tuple[tuple[int, int], int]:
    """The score and index of the top row that names the most columns we need; failing any, of the wordiest."""
    named = [sum(wanted(cell) for cell in set(row)) for row in rows[:TOP_ROWS]]
    filled = [len(row) - row.count("") for row in rows[:TOP_ROWS]]
    if not any(filled):
        return (0, 0), 0
    ranks = named if any(named) else [_count_words(row) for row in rows[:TOP_ROWS]]
    index = ranks.index(max(ranks))
    return (named[index], filled[index]), index


def extra_header_rows(below: Sequence[Row], lines: Sequence[int], name: str, log: Log) -> int:
    """How many rows under the header are a survey tool's wording and import ids, or units."""
    marked = [i for i, row in enumerate(below[:2], 1) if any('"ImportId"' in cell for cell in row)]
    if below and _is_surveymonkeys(below[0]):
        marked = [1]
    count = marked[-1] if marked else 0
    while not marked and count < 2 and _heads_numbers(below[count:]):
        count += 1
    if count:
        log.note(f"Skipped the extra header at {place(name, lines[0])} ({quoted(', '.join(below[0]))}).")
    return count


def wording(extra_rows: Sequence[Row]) -> dict[int, str]:
    """By position, the text of the first extra header row, unless that only has import ids."""
    if not extra_rows or any('"ImportId"' in cell for cell in extra_rows[0]):
        return {}
    # SurveyMonkey puts `Response` under a question, and Qualtrics marks one that has a box for another answer.
    texts = [cell.strip().removesuffix(" - Selected Choice") for cell in extra_rows[0]]
    return {position: text for position, text in enumerate(texts) if text not in ("", "Response")}


def _is_surveymonkeys(row: Row) -> bool:
    """Whether this is the row that names each question's boxes, and has nothing under the respondent's id."""
    return bool(row) and not row[0] and not {"Response", "Open-Ended Response"}.isdisjoint(row)


def _heads_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has no number, but words above two or more columns of numbers."""
    if len(rows) < 2 or any(_is_numeric(cell) for cell in rows[0]):
        return False
    words = []
    for position, cell in enumerate(rows[0]):
        if is_blank(cell):
            continue
        under = [row[position] for row in rows[1:] if position < len(row) and not is_blank(row[position])]
        if cell in under:
            return False
        if sum(map(_is_numeric, under)) > 0.8 * len(under):
            words.append(cell)
    # Each column has its own wording, or a unit such as %. A respondent says "Refused" over and over.
    return len(words) >= 2 and (len(set(words)) > 1 or not re.search(r"[^\W\d]", words[0]))


def _count_words(row: Row) -> int:
    return sum(bool(cell) and not _is_numeric(cell) for cell in row)


def _is_numeric(cell: str) -> bool:
    return re.fullmatch(r"[\s.,:/%+-]*+\d[\s\d.,:/%+-]*+", cell) is not None
