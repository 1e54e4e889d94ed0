"""A first guess at an export that has none of our questions: its likely columns, and a codebook to fill in."""

import json
import re
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Floats
from bbcast.elections.presets import ALL_ALIASES
from bbcast.elections.regions import us_state
from bbcast.settings import QUESTIONS
from bbcast.tables.columns import as_text
from bbcast.tables.table import As, Table
from bbcast.tables.text import BLANKS, key, name_key

_SAMPLE = 500
_MOST_ANSWERS = 12
_BY_NAME = {"weight": r"weight|wgt|(^|_)wt($|_)", "id": r"^(case|response|respondent|resp|user)?_?id$", "date": r"date"}


class Guess(NamedTuple):
    column: str
    role: str
    answers: tuple[str, ...] = ()  # of a question in one column
    question: int = 0  # of a box, counted from 1


def likely_columns(table: Table) -> list[Guess]:
    block = next(iter(table.blocks(dict.fromkeys(range(len(table.header)), As.RAW))), None)
    if block is None:
        return []
    cells = [as_text(block.columns[position].head(_SAMPLE)) for position in range(len(table.header))]
    boxes = _share_boxes(
        [text.str.strip_chars(" %").str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy() for text in cells]
    )
    guesses = []
    for position, (name, text) in enumerate(zip(table.header, cells, strict=True)):
        labels = table.value_labels.get(position, {})
        answers = sorted(
            {labels.get(key(cell), cell.strip()) for cell in text.drop_nulls().unique() if key(cell) not in BLANKS}
        )
        if not name.strip() or not answers:
            continue
        if position in boxes:
            guesses.append(Guess(name, f"a box of question {boxes[position]}", question=boxes[position]))
        elif 2 * sum(us_state(answer) is not None for answer in answers) > len(answers):
            guesses.append(Guess(name, "state"))
        elif role := next((role for role, pattern in _BY_NAME.items() if re.search(pattern, name_key(name))), None):
            guesses.append(Guess(name, role))
        elif 1 < len(answers) <= _MOST_ANSWERS and (any(map(_option, answers)) or "vote" in name_key(name)):
            guesses.append(
                Guess(name, "a vote question" if any(map(_option, answers)) else "about voting", tuple(answers))
            )
    return guesses


def _share_boxes(numbers: list[Floats]) -> dict[int, int]:
    """Neighbouring columns that mostly add up to 100 or 1, numbered by question."""
    boxes: dict[int, int] = {}
    for start in range(len(numbers)):
        total = np.zeros(len(numbers[start]))
        for end in range(start, min(start + _MOST_ANSWERS, len(numbers))):
            total += np.nan_to_num(np.clip(numbers[end], 0, 1000))
            if start in boxes or np.isnan(numbers[end]).all() or np.mean(total > 120) > 0.5:
                break
            if (
                end > start
                and total.any()
                and max(np.mean(np.isclose(total[total > 0], whole)) for whole in (1, 100)) > 0.6
            ):
                boxes |= dict.fromkeys(range(start, end + 1), len(set(boxes.values())) + 1)
    return boxes


def _option(answer: str) -> str | None:
    return next((ALL_ALIASES[word] for word in re.findall(r"\w+", key(answer)) if word in ALL_ALIASES), None)


def starter_codebook(guesses: list[Guess]) -> str:
    """Guesses at the questions stay comments, since a wrong one would give a wrong forecast."""
    lines = [
        "# A starter codebook. Check each line, and take the # off those that are right.",
        '# missing = ["-9", "Refused"]',
    ]
    used = set()
    for guess in guesses:
        column = _toml(guess.column)
        if guess.role in ("state", *_BY_NAME):
            lines.append(f"{'' if guess.role == 'state' and guess.role not in used else '# '}{guess.role} = {column}")
        elif any(map(_option, guess.answers)):
            values = ", ".join(f'{_toml(answer)} = "{_option(answer) or "other"}"' for answer in guess.answers)
            lines.append(f"# own = {{ from = {column}, values = {{ {values} }}, missing = [] }}")
        elif guess.question:
            question = QUESTIONS[min(guess.question, len(QUESTIONS)) - 1]
            lines.append(f"# {question}_{_option(guess.column.replace('_', ' ')) or 'OPTION'} = {column}")
        used.add(guess.role)
    if not any(guess.question or any(map(_option, guess.answers)) for guess in guesses):
        lines.append('# own = { from = "COLUMN", values = { 1 = "dem", 2 = "rep", 3 = "other" } }')
    return "\n".join(lines) + "\n"


def _toml(text: str) -> str:
    """Escaped, so that it stays text in a terminal too."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
