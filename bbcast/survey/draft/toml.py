"""A draft as the text of a codebook. `##` starts a remark, and `#` a line that can be switched on."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from bbcast.errors import printable
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.draft.draft import Draft
from bbcast.survey.draft.guess import Guess, Reading
from bbcast.survey.draft.remarks import description, other_columns, remark, shortened, steps_left
from bbcast.survey.poll import FACTS, LONGEST_NAME


def to_toml(draft: Draft, all_on: bool = False) -> str:
    """The codebook, with plain keys before tables as TOML demands. `all_on` switches on the uncertain guesses too."""
    heading = f"A draft codebook for {draft.file}. Read it through before you rely on it."
    blocks = [[*remark(heading), *remark("A line that starts with one # is uncertain: remove the # to use it.")]]
    if not draft.offers_question:
        blocks.append(steps_left(draft))
    blocks += _settings(draft)
    blocks += [_block(guess, guess.sure or all_on) for guess in draft.guesses if not _needs_tables(guess)]
    if not draft.has_question:
        blocks.append(other_columns(draft))
    blocks += [_block(guess, guess.sure or all_on) for guess in draft.guesses if _needs_tables(guess)]
    blocks += _poll(draft)

    lines = list(blocks[0])
    for previous, block in pairwise(blocks):
        are_single_lines = len(previous) == len(block) == 1
        if block and not are_single_lines:
            lines.append("")
        lines += block
    return "\n".join(lines) + "\n"


def _settings(draft: Draft) -> Iterator[list[str]]:
    if draft.ignore:
        yield [*remark("Not read as what their names or values suggest."), f"ignore = {_value(draft.ignore)}"]
    if draft.options:
        yield [*remark("An option that a question lacks counts 0 there."), f"options = {_value(draft.options)}"]
    if draft.keep:
        yield [*remark("To leave out those who did not finish:"), f"# keep = {_value(draft.keep)}"]


def _needs_tables(guess: Guess) -> bool:
    keys = {reading.key for reading in guess.readings}
    return len(keys) < len(guess.readings) or any(reading.values for reading in guess.readings)


def _block(guess: Guess, is_on: bool) -> list[str]:
    remarks = []
    if not guess.readings:
        remarks += remark(f"Not mapped: {guess.field}. {guess.note}")
    elif guess.note:
        remarks += remark(guess.note)
    if not guess.sure:
        remarks += [line for column in guess.mentioned for line in description(column)]
    elif guess.field in QUESTIONS and guess.columns[-1].wording:
        question = guess.columns[-1].wording.rsplit(" - ", 1)[0]  # without the name of a box
        remarks += remark(shortened(question, 200))

    lines = []
    for reading in guess.readings:
        if _needs_tables(guess):
            lines += _table(reading, is_one_of_many=len(guess.readings) > 1, is_sure=guess.sure)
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


def _table(reading: Reading, is_one_of_many: bool, is_sure: bool) -> list[str]:
    lines = [f"[[{reading.key}]]" if is_one_of_many else f"[{reading.key}]"]
    lines += [f"{name} = {_value(value)}" for name, value in _entry(reading).items()]
    labels = {answer.cell: answer.label for answer in reading.column.answers if answer.has_label}
    if missing_labels := [labels[cell] for cell in reading.missing if cell in labels]:
        lines[-1] += f"  # {printable('; '.join(missing_labels))}"

    def value_line(cell: str, value: str | int) -> str:
        line = f"values.{_key(cell)} = {_value(value)}"
        return f"{line}  # {printable(labels[cell])}" if cell in labels else line

    lines += [value_line(cell, value) for cell, value in reading.values.items()]
    proposed = [value_line(cell, value) for cell, value in reading.proposed.items()]
    if proposed and is_sure:
        lines += remark("These were not understood, and are left out with a warning until you give each its option.")
        return lines + _switched_off(proposed)
    return lines + proposed


def _poll(draft: Draft) -> Iterator[list[str]]:
    yield [*remark("What a report says about the poll."), "[poll]", *(f'# {fact} = ""' for fact in FACTS)]
    names: dict[str, str] = {}
    for guess in draft.sure:
        names = guess.names | names
    lines = [
        f"{_key(option)} = {_value(shortened(name, LONGEST_NAME))}" for option, name in names.items() if name != option
    ]
    if lines:
        yield ["[poll.names]", *lines]


def _switched_off(lines: list[str]) -> list[str]:
    return [f"# {line}" for line in lines]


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
