"""A draft as the text of a codebook. `##` starts a remark, and `#` a line that can be switched on."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from bbcast.errors import printable
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.draft.columns import Column
from bbcast.survey.draft.draft import Draft
from bbcast.survey.draft.guess import Guess, Reading
from bbcast.survey.poll import FACTS, LONGEST_NAME

_WIDTH = 110
_SHOWN_ANSWERS = 8
_SHOWN_COLUMNS = 60

_NO_QUESTION = (
    "No column could be recognised as the vote, so this draft does not run yet. Find the vote in the poll's "
    "documentation, and add a line here that says what each of its codes means:"
)
_TEMPLATE = 'own = { from = "COLUMN", values = { 1 = "dem", 2 = "rep", 3 = "other", 8 = "undecided" }, missing = [9] }'


def to_toml(draft: Draft, all_on: bool = False) -> str:
    """The codebook, with plain keys before tables as TOML demands. `all_on` switches on the uncertain guesses too."""
    heading = f"A draft codebook for {draft.file}. Read it through before you rely on it."
    blocks = [[*_remark(heading), *_remark("A line that starts with one # is uncertain: remove the # to use it.")]]
    if not any(guess.field in QUESTIONS and guess.readings for guess in draft.guesses):
        blocks.append([*_remark(_NO_QUESTION), f"##   {_TEMPLATE}"])
    blocks += _settings(draft)
    blocks += [_block(guess, guess.sure or all_on) for guess in draft.guesses if not _needs_tables(guess)]
    if not draft.has_question:
        blocks.append(_unmapped(draft))
    blocks += [_block(guess, guess.sure or all_on) for guess in draft.guesses if _needs_tables(guess)]
    blocks += _poll(draft)

    lines: list[str] = []
    for previous, block in zip([[], *blocks], blocks, strict=False):
        if block and lines and (len(block) > 1 or len(previous) != 1):
            lines.append("")
        lines += block
    return "\n".join(lines) + "\n"


def _settings(draft: Draft) -> Iterator[list[str]]:
    if draft.ignore:
        yield [*_remark("Not read as what their names or values suggest."), f"ignore = {_value(draft.ignore)}"]
    if draft.options:
        yield [*_remark("An option that a question lacks counts 0 there."), f"options = {_value(draft.options)}"]
    if draft.keep:
        yield [*_remark("To leave out those who did not finish:"), f"# keep = {_value(draft.keep)}"]


def _needs_tables(guess: Guess) -> bool:
    keys = {reading.key for reading in guess.readings}
    return len(keys) < len(guess.readings) or any(reading.values for reading in guess.readings)


def _block(guess: Guess, is_on: bool) -> list[str]:
    remarks = []
    if not guess.readings:
        remarks += _remark(f"Not mapped: {guess.field}. {guess.note}")
    elif guess.note:
        remarks += _remark(guess.note)
    if not guess.sure:
        remarks += [line for column in [*guess.columns, *guess.related] for line in _description(column)]
    elif guess.field in QUESTIONS and guess.columns[-1].wording:
        question = guess.columns[-1].wording.rsplit(" - ", 1)[0]  # without the name of a box
        remarks += _remark(_shortened(question, 200))

    lines = []
    for reading in guess.readings:
        if _needs_tables(guess):
            lines += _table(reading, is_one_of_many=len(guess.readings) > 1, is_on=is_on)
        else:
            entry = _entry(reading)
            lines.append(f"{_key(reading.key)} = {_value(entry if len(entry) > 1 else reading.column.source)}")
    return remarks + (lines if is_on else _switched_off(lines))


def _entry(reading: Reading) -> dict[str, Any]:
    """A reading's settings, but for its values."""
    entry: dict[str, Any] = {"from": reading.column.source, **reading.settings}
    if reading.missing:
        entry["missing"] = reading.missing
    return entry


def _table(reading: Reading, is_one_of_many: bool, is_on: bool) -> list[str]:
    lines = [f"[[{reading.key}]]" if is_one_of_many else f"[{reading.key}]"]
    lines += [f"{name} = {_value(value)}" for name, value in _entry(reading).items()]
    labels = {answer.cell: answer.label for answer in reading.column.answers if answer.label != answer.cell}
    if missing_labels := [labels[cell] for cell in reading.missing if cell in labels]:
        lines[-1] += f"  # {printable('; '.join(missing_labels))}"

    def value_line(cell: str, value: str | int) -> str:
        line = f"values.{_key(cell)} = {_value(value)}"
        return f"{line}  # {printable(labels[cell])}" if cell in labels else line

    lines += [value_line(cell, value) for cell, value in reading.values.items()]
    proposed = [value_line(cell, value) for cell, value in reading.proposed.items()]
    if proposed and is_on:
        remark = _remark("These answers were not understood. Until they are listed, they are left out with a warning.")
        return lines + remark + _switched_off(proposed)
    return lines + proposed


def _unmapped(draft: Draft) -> list[str]:
    """The lists of answers that no guess mentions, among which the vote may be."""
    mentioned = {column for guess in draft.guesses for column in [*guess.columns, *guess.related]}
    columns = [column for column in draft.columns if column not in mentioned and len(column.commonest) > 1]
    if not columns:
        return []
    lines = _remark("Other columns, with their commonest values:")
    lines += [line for column in columns[:_SHOWN_COLUMNS] for line in _description(column)]
    if len(columns) > _SHOWN_COLUMNS:
        lines += _remark(f"And {len(columns) - _SHOWN_COLUMNS:,} more.")
    return lines


def _description(column: Column) -> list[str]:
    """The column's name and wording, and its commonest answers with their counts."""
    text = column.source
    if column.wording:
        text += f" ({_shortened(column.wording, 120)})"
    answers = []
    for answer in column.commonest[:_SHOWN_ANSWERS]:
        label = answer.cell if answer.label == answer.cell else f"{answer.cell} {answer.label}"
        answers.append(f"{_shortened(label, 50)} ({answer.rows:,})")
    if answers and len(column.answers) > len(answers):
        answers.append("...")
    return _remark(f"{text}: {', '.join(answers)}" if answers else text, indent="  ")


def _poll(draft: Draft) -> Iterator[list[str]]:
    yield [*_remark("What a report says about the poll."), "[poll]", *(f'# {fact} = ""' for fact in FACTS)]
    names: dict[str, str] = {}
    for guess in draft.sure:
        names = guess.names | names
    lines = [
        f"{_key(option)} = {_value(_shortened(name, LONGEST_NAME))}" for option, name in names.items() if name != option
    ]
    if lines:
        yield ["[poll.names]", *lines]


def _switched_off(lines: list[str]) -> list[str]:
    return [f"# {line}" for line in lines]


def _remark(text: str, indent: str = "") -> list[str]:
    first, later = f"## {indent}", f"## {indent}{indent}"
    return textwrap.wrap(printable(text), _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(name)} = {_value(each)}" for name, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    return str(value)


def _escaped(letter: str) -> str:
    """Escaped where TOML needs it, or where it could steer a terminal."""
    if letter in '"\\':
        return "\\" + letter
    if letter.isprintable():
        return letter
    return f"\\u{ord(letter):04X}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08X}"
