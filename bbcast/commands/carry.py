"""Answers to questions that only some waves ask, carried to the others by id."""

from collections.abc import Iterator, Sequence

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.commands.study import Study
from bbcast.errors import BbcastError, listed, wave_name
from bbcast.survey.fields import CIRCLES
from bbcast.survey.people import match
from bbcast.survey.wave import Wave

Carried = dict[str, list[Floats]]  # by field: an array for each of its boxes, or one of its levels' positions


def with_carried(study: Study, fields: Sequence[str]) -> Iterator[tuple[Wave, Carried]]:
    """Each wave that has or can borrow any of the fields, with their answers: NaN for whoever has none.

    A wave borrows from the last one before it that asked, or else from the first one after it.
    """
    asking = {name: [i for i, wave in enumerate(study.waves) if wave.asks(name)] for name in fields}
    without = []
    for index, wave in enumerate(study.each_wave("Analysing")):
        carried: Carried = {}
        matches: dict[int, tuple[Ints, Ints]] = {}
        for name in [name for name in fields if asking[name]]:
            lender = max((each for each in asking[name] if each <= index), default=asking[name][0])
            answers = _answers(study.waves[lender], name)
            if lender == index:
                carried[name] = answers
                continue
            if lender not in matches:
                matches[lender] = _same_people(wave, study.waves[lender])
            rows, lent = matches[lender]
            if len(rows):
                borrowed = np.full((len(answers), len(wave.region)), np.nan)
                borrowed[:, rows] = [values[lent] for values in answers]
                carried[name] = list(borrowed)
        if carried:
            yield wave, carried
        else:
            without.append(wave.label)
    if without:
        study.log.note(
            f"No rows for {wave_name(listed(without))}: it has neither these questions nor the ids of a wave that does."
        )


def _answers(wave: Wave, name: str) -> list[Floats]:
    if name in CIRCLES:
        return list(wave.shares(name))
    if name in wave.parts:
        return wave.boxes(name)  # the frame's own arrays, which stacking would copy
    codes = wave.codes(name)
    return [np.where(codes >= 0, codes, np.nan)]


def _same_people(wave: Wave, lender: Wave) -> tuple[Ints, Ints]:
    matches = match(wave, lender)
    if matches.doubt:
        raise BbcastError(
            f"those who share an id in waves {wave.label} and {lender.label} are not the same people: {matches.doubt}",
            "Give a panel's lasting ids, or run the waves one at a time",
            wave.files,
        )
    return matches.rows, matches.other_rows
