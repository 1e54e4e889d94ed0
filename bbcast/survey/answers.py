"""The boxes of one question to valid answers, by the rules for answers."""

from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.options import OTHER
from bbcast.errors import place
from bbcast.survey import kinds
from bbcast.survey.feeds import Feeder, Invalid, Read, first_answer, within
from bbcast.survey.layout import Feed, stray_option
from bbcast.survey.names import TURNOUTS
from bbcast.survey.responses import Responses, answered

_TOLERANCE = 1e-8  # of a whole, so 1e-6 points


def add_question(
    responses: Responses,
    feeder: Feeder,
    name: str,
    parts: Sequence[str],
    boxes: Mapping[str, list[Feed]],
    turnout: list[Feed] | None = None,
    may_have_stray: bool = False,
) -> None:
    reads = {part: first_answer([feeder.numbers(feed) for feed in feeds]) for part, feeds in boxes.items() if feeds}
    columns = {part: boxes[part][0].column for part in reads}
    rests = [part for part, feeds in boxes.items() if not feeds]
    shares = np.zeros((len(parts), len(responses)), np.result_type(*(read.values for read in reads.values())))
    for part, read in reads.items():
        np.fmax(read.values, 0, out=shares[parts.index(part)])
    total = shares.sum(0)
    declared = all(feeder.in_percent(feed) for feeds in boxes.values() for feed in feeds)
    whole = 100 if declared or _looks_like_percent(total, bool(rests)) else 1
    filled = total > 0
    if rests:
        if len(reads) == 1:  # a lone 0 is an answer: all goes to the rest
            filled |= next(iter(reads.values())).values == 0
        shares[parts.index(rests[0])] = np.where(filled, np.maximum(whole - total, 0), 0)
        total = shares.sum(0)
    if may_have_stray:
        _refuse_stray(feeder, reads, total, whole, columns)

    invalid = [each for part, read in reads.items() for each in within(read, whole, columns[part]).invalid]
    names = list(dict.fromkeys(columns.values()))
    all_columns = " + ".join(names if len(names) <= 3 else [names[0], "...", names[-1]])
    off = np.flatnonzero(filled & ((total < whole * (1 - _TOLERANCE)) | (total > whole * (1 + _TOLERANCE))))
    too_far = off[np.abs(total[off] - whole) > (0.2 + _TOLERANCE) * whole]
    invalid.append(Invalid(kinds.BAD_TOTAL, all_columns, too_far, total[too_far]))
    valid = filled
    for each in invalid:
        valid[each.rows] = False
    if turnout:
        chance = feeder.fractions(turnout, valid, is_turnout=True)
        responses.arrays[TURNOUTS[name]] = chance.values
        for each in chance.invalid:
            invalid.append(each.only(valid[each.rows]))
            valid[each.rows] = False
    flag_once(responses, name, invalid)

    off = off[valid[off]]
    responses.flag(kinds.RESCALED, name, off, total[off], all_columns)
    _note_blank_boxes(responses, name, reads, columns, valid)
    shares[:, np.flatnonzero(~valid)] = 0
    responses.arrays[name], responses.arrays[answered(name)] = shares, valid


def flag_once(responses: Responses, name: str, invalid: list[Invalid]) -> None:
    """Each row counts under the first of its problems."""
    seen = np.zeros(len(responses), bool)
    for each in invalid:
        new = each.only(~seen[each.rows])
        seen[new.rows] = True
        responses.flag(new.kind, name, new.rows, new.values, new.column)


def _looks_like_percent(total: Floats, has_rest: bool) -> bool:
    """By the median total. Beside a box that takes the rest, totals can be small either way."""
    if has_rest:
        return bool(np.count_nonzero((total > 1.2) & (total <= 120)) > 0.2 * np.count_nonzero(total))
    return bool(2 * np.count_nonzero(total > 10) >= np.count_nonzero(total))


def _refuse_stray(
    feeder: Feeder, reads: Mapping[str, Read], total: Floats, whole: int, columns: Mapping[str, str]
) -> None:
    """With no other question to compare, a stray column shows in that the other boxes add up without it."""
    for part in [part for part in reads if part not in ("dem", "rep", OTHER) and len(reads) > 2]:
        box = np.fmax(reads[part].values, 0)
        used = np.concatenate([np.flatnonzero(box), *(each.rows for each in reads[part].invalid)])
        adds_up = np.abs(total[used] - box[used] - whole) <= _TOLERANCE * whole
        if np.count_nonzero(adds_up) >= max(2, 0.6 * len(used)):
            cause = "the other boxes add up to 100% without this one"
            raise stray_option(cause, columns[part], reads, place(feeder.file, int(feeder.cells.lines[used.min()])))


def _note_blank_boxes(
    responses: Responses, name: str, reads: Mapping[str, Read], columns: Mapping[str, str], valid: Bools
) -> None:
    unnoted = valid.copy()
    for part, read in reads.items():
        rows = np.flatnonzero(np.isnan(read.values) & unnoted)
        unnoted[rows] = False
        responses.flag(kinds.BLANK_BOX, name, rows, None, columns[part])
