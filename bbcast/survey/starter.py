"""A first guess at an export that has none of our questions: its likely columns, and a codebook to fill in."""

import json
import re
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Floats
from bbcast.elections.options import MAX_OPTIONS, OTHER
from bbcast.elections.presets import ALL_ALIASES
from bbcast.elections.regions import us_state
from bbcast.io.labels import as_text
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import is_blank, key, name_key

_SAMPLE = 500
_MAX_ANSWERS = 12
_BY_NAME = {"weight": r"weight|wgt|(^|_)wt($|_)", "id": r"(^|_|case|response|user)id$", "date": r"date|timestamp"}
_BY_WORDING = {
    "social": r"contact|friend|social|circle",
    "winner": r"(^|_)state|winner|expect|everyone",
    "own": r"(^|_)(own|you|chance)($|_)",
}
_PAST = r"past|last|recall|previous|did_you|20[012]\d"
_NO_CHOICE = r"\b(not|no|don't|won't|unsure|undecided|refused?|prefer)\b"


class Guess(NamedTuple):
    position: int
    key: str  # of the codebook; capitals are for the user to fill in
    answers: tuple[str, ...] = ()  # of a question in one column


def likely_columns(table: Table) -> list[Guess]:
    rows = table.load(dict.fromkeys(range(len(table.header)), ColumnType.RAW)).head(_SAMPLE)
    if rows.is_empty():
        return []
    cells = [as_text(rows[str(position)]) for position in range(len(table.header))]
    numbers = [text.str.strip_chars(" %").str.replace(",", ".").cast(pl.Float64, strict=False) for text in cells]
    guesses: dict[int, Guess] = {}
    for number, boxes in enumerate(_share_boxes([each.to_numpy() for each in numbers]), 1):
        question = _named(" ".join(table.header[position] for position in boxes), _BY_WORDING) or f"QUESTION{number}"
        guesses |= {each: Guess(each, f"{question}_{_option(table.header[each]) or 'OPTION'}") for each in boxes}
    for position, (name, text) in enumerate(zip(table.header, cells, strict=True)):
        labels = table.value_labels.get(position, {})
        answers = sorted(
            {labels.get(key(cell), cell.strip()) for cell in text.drop_nulls().unique() if not is_blank(cell)}
        )
        if position in guesses or not answers:
            continue
        if 2 * sum(us_state(answer) is not None for answer in answers) > len(answers):
            guesses[position] = Guess(position, "state")
        elif role := _named(name, _BY_NAME):
            guesses[position] = Guess(position, role)
        elif len(answers) <= _MAX_ANSWERS and {"dem", "rep"} <= set(map(_option, answers)):
            guesses[position] = Guess(position, _named(name, {"past_vote": _PAST}) or "own", tuple(answers))
    return sorted(guesses.values())


def _named(name: str, patterns: dict[str, str]) -> str | None:
    return next((role for role, pattern in patterns.items() if re.search(pattern, name_key(name))), None)


def _option(text: str) -> str | None:
    words = ALL_ALIASES | {"dem": "dem", "rep": "rep", OTHER: OTHER, "another": OTHER, "else": OTHER}
    return next((words[word] for word in re.findall(r"[^\W_]+", key(text)) if word in words), None)


def _share_boxes(numbers: list[Floats]) -> list[range]:
    """Runs of neighbouring columns that mostly add up to 100, or as fractions to 1."""
    runs, start = [], 0
    while start < len(numbers):
        total, fits, has_fractions = np.zeros(len(numbers[start])), [], False
        for column in numbers[start : start + MAX_OPTIONS]:
            total += np.nan_to_num(np.clip(column, 0, 1000))
            if np.isnan(column).all() or (column < 0).mean() > 0.5 or np.mean(total > 120) > 0.5:
                break
            has_fractions |= bool(((column > 0) & (column < 1)).any())
            wholes = (100, 1) if has_fractions else (100,)
            fits.append(max(np.isclose(total, whole, 0.02).sum() for whole in wholes) / max(np.count_nonzero(total), 1))
        length = int(np.argmax(fits)) + 1 if fits and max(fits) > 0.6 else 1
        if length > 1:
            runs.append(range(start, start + length))
        start += length
    return runs


def starter_codebook(table: Table, guesses: list[Guess]) -> str:
    """Every guess stays a comment, since a wrong one would give a wrong forecast."""
    lines = ["A starter codebook. Take the # off the lines that are right, and fill in any CAPITALS."]
    lines.append('missing = ["-9", "Refused"]')
    for guess in guesses:
        name = table.header[guess.position].strip()
        is_distinct = name and [name_key(each) for each in table.header].count(name_key(name)) == 1
        source = _toml(name if is_distinct else f"column {guess.position + 1}")
        if guess.answers:
            none = [each for each in guess.answers if not _option(each) and re.search(_NO_CHOICE, key(each))]
            values = [f'{_toml(each)} = "{_option(each) or OTHER}"' for each in guess.answers if each not in none]
            missing = ", ".join(map(_toml, none))
            source = f"{{ from = {source}, values = {{ {', '.join(values)} }}, missing = [{missing}] }}"
        lines.append(f"{guess.key} = {source}")
    if not any(guess.key.startswith(("own", "social", "winner", "QUESTION")) for guess in guesses):
        lines.append('own = { from = "COLUMN", values = { CELL = "OPTION", OTHER_CELL = "OTHER_OPTION" } }')
    return "".join(f"# {line}\n" for line in lines)


def _toml(text: str) -> str:
    """Escaped, so that it stays text in a terminal too."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
