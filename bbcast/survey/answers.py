"""The boxes of one question to valid answers, by the rules for answers."""

from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.options import OTHER
from bbcast.errors import place
from bbcast.settings.reading import QUESTIONS
from bbcast.survey import kinds
from bbcast.survey.feeds import Feeder, Invalid, Read, first_answer, within
from bbcast.survey.fields import TURNOUTS
from bbcast.survey.layout import Layout, stray_option
from bbcast.survey.responses import Responses, answered

_TOLERANCE = 1e-8  # of a whole, so 1e-6 points


def add_question(responses: Responses, feeder: Feeder, layout: Layout, name: str, parts: Sequence[str]) -> None:
    feeds = layout.parts(name)
    reads = {part: first_answer([feeder.numbers(feed) for feed in each]) for part, each in feeds.items() if each}
    columns = {part: feeds[part][0].column for part in reads}
    in_percent = all(feeder.in_percent(feed) for each in feeds.values() for feed in each)
    rest = next(iter(feeds.keys() - reads.keys()), None)
    boxes, total, whole = _boxes(reads, parts, rest, 100 if in_percent else None)
    if whole == 1 and any(len(feeder.signed(feed)) for each in feeds.values() for feed in each):
        reads = {
            part: first_answer([feeder.among_fractions(feed, feeder.numbers(feed)) for feed in feeds[part]])
            for part in reads
        }
        boxes, total, whole = _boxes(reads, parts, rest, whole)
    if layout.options_unproven and name in QUESTIONS:
        _refuse_stray(feeder, reads, total, whole, columns)

    names = list(dict.fromkeys(columns.values()))
    all_columns = " + ".join(names if len(names) <= 3 else [names[0], "...", names[-1]])
    valid = total > 0
    off = np.flatnonzero(valid & ((total < whole * (1 - _TOLERANCE)) | (total > whole * (1 + _TOLERANCE))))
    too_far = off[np.abs(total[off] - whole) > (0.2 + _TOLERANCE) * whole]
    invalid = [each for part, read in reads.items() for each in within(read, whole, columns[part]).invalid]
    invalid.append(Invalid(kinds.BAD_TOTAL, all_columns, too_far, total[too_far]))
    for each in invalid:
        valid[each.rows] = False
    if turnout := layout.turnout(name):
        responses.arrays[TURNOUTS[name]], bad_turnouts = feeder.fractions(turnout, valid, is_turnout=True)
        for each in bad_turnouts:
            invalid.append(each.only(valid[each.rows]))
            valid[each.rows] = False

    flag_once(responses, name, invalid)
    responses.flag(kinds.RESCALED, name, off[valid[off]], total[off[valid[off]]], all_columns)
    _note_blank_boxes(responses, name, reads, columns, valid)
    boxes[:, np.flatnonzero(~valid)] = 0
    responses.arrays[name], responses.arrays[answered(name)] = boxes, valid


def _boxes(
    reads: Mapping[str, Read], parts: Sequence[str], rest: str | None, whole: int | None
) -> tuple[Floats, Floats, int]:
    """The boxes with blanks as 0, their total, and what it should be: 100 or 1."""
    given = [read.values for read in reads.values()]
    boxes = np.zeros((len(parts), len(given[0])), np.result_type(*given))
    for part, values in zip(reads, given, strict=True):
        np.fmax(values, 0, out=boxes[parts.index(part)])
    total = boxes.sum(0)
    whole = whole or (100 if _looks_like_percent(total, rest is not None) else 1)
    if rest is None:
        return boxes, total, whole
    filled = total > 0 if len(given) > 1 else given[0] >= 0  # a lone 0 is an answer: all goes to the rest
    boxes[parts.index(rest)] = np.where(filled, np.maximum(whole - total, 0), 0)
    return boxes, boxes.sum(0), whole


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
