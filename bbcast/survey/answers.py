"""The boxes of one question to valid answers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools
from bbcast.elections.options import OTHER, is_no_vote
from bbcast.errors import place
from bbcast.io.cells import Cells
from bbcast.survey import kinds, units
from bbcast.survey.fields import OPTIONS, Field, OurColumn
from bbcast.survey.layout import Layout, SourceColumn, stray_option
from bbcast.survey.respondents import Flagged, Respondents, flag
from bbcast.survey.values import Parsed, first_answer, is_within, read_numbers, within

_TOLERANCE = 1e-8  # of a whole, so 1e-6 points
_FURTHEST_OFF = 0.2


class Boxes(NamedTuple):
    """A question's boxes as they were filled in."""

    parsed: dict[str, Parsed]  # by part, without one that takes the rest
    filled: dict[str, pl.Series]  # the same, with 0 for a blank
    total: pl.Series
    columns: dict[str, str]  # each one's name in the file
    whole: int  # what they should add up to: 100 or 1


def add_shares(respondents: Respondents, cells: Cells, layout: Layout, field: Field) -> None:
    """Adds a column per box, which is 0 where the answer is blank or invalid, and the question's turnout."""
    sources = layout.parts(field.name)
    rest = next((part for part, columns in sources.items() if not columns), None)
    boxes = _read_boxes(cells, sources, rest is not None)
    filled, total = dict(boxes.filled), boxes.total
    if rest is not None:
        filled[rest] = _rest(boxes)
        total = total + filled[rest]
    if layout.options_unproven and field.levels == OPTIONS:
        _refuse_stray(cells, boxes, total)

    too_far, rescaled = _odd_totals(total, boxes)
    in_range = [within(box, boxes.whole, boxes.columns[part]) for part, box in boxes.parsed.items()]
    invalid = [*(each for box in in_range for each in box.invalid), too_far]
    valid = _without(total.to_numpy() > 0, invalid)
    if turnout := layout.turnout(field):
        chances, bad_chances = units.read_fractions(cells, turnout, valid, is_turnout=True)
        respondents.set(field.turnout, chances)
        invalid += [each.only(valid[each.rows]) for each in bad_chances]
        valid = _without(valid, bad_chances)

    is_valid = pl.Series(valid)
    respondents.flag(field.name, *invalid, rescaled.only(valid[rescaled.rows]), *_blank_boxes(boxes, is_valid))
    respondents.set(field.name, is_valid)
    for part, box in filled.items():
        respondents.set(str(OurColumn(field.name, part)), box if valid.all() else box * is_valid.cast(box.dtype))


def _odd_totals(total: pl.Series, boxes: Boxes) -> tuple[Flagged, Flagged]:
    """The totals that are too far from the whole, and those that are near enough to be rescaled."""
    odd = flag(kinds.RESCALED, (total != boxes.whole) & (total > 0), total, _all_columns(boxes))
    off_by = np.abs(total.to_numpy()[odd.rows] / boxes.whole - 1)
    too_far = odd.only(off_by > _FURTHEST_OFF + _TOLERANCE)._replace(kind=kinds.BAD_TOTAL)
    return too_far, odd.only(off_by > _TOLERANCE)


def _read_boxes(cells: Cells, sources: Mapping[str, list[SourceColumn]], has_rest: bool) -> Boxes:
    def read(reader: Callable[[Cells, SourceColumn], Parsed], whole: int) -> Boxes:
        parsed = {part: first_answer([reader(cells, each) for each in sources[part]]) for part in columns}
        filled = {part: _filled(each.values) for part, each in parsed.items()}
        first, *others = filled.values()
        return Boxes(parsed, filled, sum(others, first), columns, whole)

    columns = {part: each[0].name for part, each in sources.items() if each}
    boxes = read(read_numbers, 100)
    says_percent = all(units.says_percent(cells, source) for each in sources.values() for source in each)
    if says_percent or units.totals_are_percent(boxes.total, has_rest):
        return boxes
    return read(units.read_among_fractions, 1)


def _filled(box: pl.Series) -> pl.Series:
    """The box with 0 for a blank. The cap keeps a total of small whole numbers from overflowing."""
    box = box if box.dtype in (pl.Int16, pl.Float64) else box.cast(pl.Float64)
    box = box.fill_null(0) if box.has_nulls() else box
    return box if is_within(box, 1000) else box.clip(0, 1000)


def _rest(boxes: Boxes) -> pl.Series:
    """The box that takes what the others leave."""
    total = boxes.total
    first, *others = boxes.parsed.values()
    is_given = total > 0 if others else (first.values >= 0).fill_null(False)  # a lone 0 gives all to the rest
    return (boxes.whole - total).clip(0) * is_given.cast(total.dtype)


def _without(valid: Bools, invalid: list[Flagged]) -> Bools:
    for each in invalid:
        valid[each.rows] = False
    return valid


def _all_columns(boxes: Boxes) -> str:
    names = list(dict.fromkeys(boxes.columns.values()))
    return " + ".join(names if len(names) <= 3 else [names[0], "...", names[-1]])


def _blank_boxes(boxes: Boxes, valid: pl.Series) -> list[Flagged]:
    """The valid answers that have a blank box, each under its first."""
    found = []
    for part, box in boxes.parsed.items():
        if box.values.has_nulls():
            is_blank = box.values.is_null()
            found.append(flag(kinds.BLANK_BOX, valid & is_blank, None, boxes.columns[part]))
            valid = valid & ~is_blank
    return found


def _refuse_stray(cells: Cells, boxes: Boxes, total: pl.Series) -> None:
    """With no other question to compare, a stray column shows in that the other boxes add up without it."""
    if len(boxes.parsed) <= 2:
        return
    for part, box in boxes.parsed.items():
        if part in ("dem", "rep", OTHER) or is_no_vote(part):
            continue
        values = boxes.filled[part].to_numpy()
        used = np.concatenate([np.flatnonzero(values), *(each.rows for each in box.invalid)])
        adds_up = np.abs(total.to_numpy()[used] - values[used] - boxes.whole) <= _TOLERANCE * boxes.whole
        if np.count_nonzero(adds_up) >= max(2, 0.6 * len(used)):
            where = place(cells.file, int(cells.lines[used.min()]))
            raise stray_option(
                "the other boxes add up to 100% without this one", boxes.columns[part], boxes.parsed, where
            )
