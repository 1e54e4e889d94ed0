"""One file's cells to a column for each field."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from bbcast.arrays import LARGEST
from bbcast.errors import BbcastError, listed, place
from bbcast.io.cells import Cells
from bbcast.io.problems import Log
from bbcast.io.text import name_key
from bbcast.survey import kinds
from bbcast.survey.answers import add_shares
from bbcast.survey.fields import FIELDS, OPTIONS, Field, Holds, OurColumn
from bbcast.survey.layout import Layout, SourceColumn
from bbcast.survey.levels import Levels
from bbcast.survey.respondents import Respondents, flag
from bbcast.survey.units import read_fractions
from bbcast.survey.values import Parsed, first_answer, read_days, read_ids, read_labels, read_numbers, within


def _read_count(cells: Cells, source: SourceColumn) -> Parsed:
    values, invalid = within(read_numbers(cells, source), LARGEST, source.name)
    return Parsed(values.cast(pl.Float64), [each._replace(kind=kinds.NO_COUNT) for each in invalid])


def _read_weight(cells: Cells, source: SourceColumn) -> Parsed:
    """A weight is a count that may not be blank."""
    values, invalid = _read_count(cells, source)
    invalid.append(flag(kinds.BAD_WEIGHT, values.is_null(), None, source.name))
    return Parsed(values, [each._replace(kind=kinds.BAD_WEIGHT) for each in invalid])


_READERS = {
    Holds.LABEL: read_labels,
    Holds.LEVEL: read_labels,
    Holds.ID: read_ids,
    Holds.DATE: read_days,
    Holds.COUNT: _read_count,
    Holds.WEIGHT: _read_weight,
}


def decode(respondents: Respondents, cells: Cells, levels: Levels, log: Log, optional: Collection[str] = ()) -> None:
    """Adds the fields that the file's layout has. An `optional` one that cannot be read is passed over."""
    layout = respondents.files[0].layout
    for field in FIELDS.values():
        if not layout.parts(field.name) or field.holds is Holds.TURNOUT:
            continue
        try:
            with log.sparing(field.name):
                _add_field(respondents, cells, layout, field, levels)
        except BbcastError as error:
            if field.name not in optional:
                raise
            log.warn(f"Left out {field.name}, which this run can do without: {error}")


def _add_field(respondents: Respondents, cells: Cells, layout: Layout, field: Field, levels: Levels) -> None:
    if field.holds is Holds.SHARES:
        if field.levels != OPTIONS:
            known = [name_key(level) for level in levels[field.levels]]
            _require_parts(layout, field, known, "level", "or give others with --demographics")
        add_shares(respondents, cells, layout, field)
    elif field.holds is Holds.PERCENTS:
        _require_parts(layout, field, layout.options, "option", "or list it under ignore in a codebook")
        _add_percents(respondents, cells, layout, field)
    else:
        read = _READERS[field.holds]
        values, invalid = first_answer([read(cells, source) for source in layout.sources[OurColumn(field.name)]])
        respondents.set(field.name, values)
        respondents.flag(field.name, *invalid)


def _require_parts(layout: Layout, field: Field, known: Sequence[str], noun: str, other_cure: str) -> None:
    for part in layout.parts(field.name):
        if part not in known:
            where = place(layout.file, column=layout.source_of(OurColumn(field.name, part)))
            raise BbcastError(f"{part} is no {noun}", f"Use one of {listed(known)}, {other_cure}", where)


def _add_percents(respondents: Respondents, cells: Cells, layout: Layout, field: Field) -> None:
    """Each box stands alone, and is null where it has no answer."""
    everyone = np.ones(len(respondents), bool)
    boxes = {
        part: read_fractions(cells, sources, everyone, is_turnout=False)
        for part, sources in layout.parts(field.name).items()
    }
    for part, (values, invalid) in boxes.items():
        respondents.set(str(OurColumn(field.name, part)), values)
        respondents.flag(field.name, *invalid)
    answered = pl.any_horizontal(pl.lit(box.values).is_not_null() for box in boxes.values())
    respondents.set(field.name, pl.select(answered).to_series())
