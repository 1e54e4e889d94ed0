"""Whether numbers are in percent or are fractions."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Floats
from bbcast.errors import BbcastError
from bbcast.io.cells import Cells
from bbcast.survey.layout import SourceColumn
from bbcast.survey.values import Parsed, first_answer, read_numbers, within

_MISSING_CODES = (77, 88, 96, 97, 98, 99)  # the usual ones for "don't know" and "refused"


def has_signs(cells: Cells, source: SourceColumn) -> bool:
    """Whether a % sign has a say in this column's unit."""
    return not source.entry.in_percent and cells.has_odd_cells(source.position)


def says_percent(cells: Cells, source: SourceColumn) -> bool:
    """Whether the codebook says so, or a % sign on nearly every cell but the zeros."""
    if not has_signs(cells, source):
        return source.entry.in_percent
    signed = cells.percent_signs(source.position)
    unsigned = (cells.numbers(source.position) > 0) & ~signed
    return signed.any() and unsigned.sum() <= signed.sum() / 10


def read_among_fractions(cells: Cells, source: SourceColumn) -> Parsed:
    """The numbers of a column of fractions. Excel holds 45% as 0.45, but a typed `45 %` as text."""
    values, invalid = read_numbers(cells, source)
    if has_signs(cells, source):
        values = (values / 100).zip_with(cells.percent_signs(source.position), values)
    return Parsed(values, invalid)


def totals_are_percent(totals: pl.Series, has_rest: bool) -> bool:
    """Whether most of a question's totals are in percent. Beside a box that takes the rest, they can be small."""
    given = int((totals > 0).sum())
    if has_rest:
        return totals.is_between(1.2, 120, "right").sum() > 0.2 * given
    return 2 * (totals > 10).sum() >= given


def read_fractions(cells: Cells, sources: Sequence[SourceColumn], judged: Bools, is_turnout: bool) -> Parsed:
    """A turnout or hidden-voter answer, from 0 to 1. Each column's unit is told from the `judged` rows."""
    parsed = []
    for source in sources:
        numbers = read_numbers(cells, source)
        if says_percent(cells, source) or _is_percent(cells, source, numbers.values, judged, is_turnout):
            values, invalid = within(numbers, 100, source.name)
            parsed.append(Parsed(values / 100, invalid))
        else:
            values, invalid = within(read_among_fractions(cells, source), 1, source.name)
            parsed.append(Parsed(values.cast(pl.Float64), invalid))
    return first_answer(parsed)


def _is_percent(cells: Cells, source: SourceColumn, numbers: pl.Series, judged: Bools, is_turnout: bool) -> bool:
    """False for fractions. A column that is neither, or both, is refused."""
    values = numbers.fill_null(0).to_numpy()
    given = judged & (values > 0) & (values <= 100)
    if has_signs(cells, source):
        given &= ~cells.percent_signs(source.position).to_numpy()
    count, above_one = np.count_nonzero(given), given & (values > 1)
    if not above_one.any():
        return False

    # A few stray codes must not pass a rating scale or fractions off as percent.
    large = given & (values > 10) if is_turnout else given & (values >= 1)
    larges = np.count_nonzero(large)
    only_codes = is_turnout and larges < count and np.isin(values[large][:1000], _MISSING_CODES).all()
    if only_codes or not (larges > 0.2 * count or (count < 10 and larges)):
        raise _unknown_scale(cells, source, values, given, large)

    if (suspects := _fractions_among_percent(values, given, is_turnout)).any():
        row = int(suspects.argmax())
        cause = f"the column mixes fractions such as {values[row]:g} with percentages such as {values[large][0]:g}"
        cure = "Put them all in one unit, or if all are in percent, say so in a codebook with scale = 100"
        raise cells.error(row, source.position, cause, cure)
    return True


def _fractions_among_percent(values: Floats, given: Bools, is_turnout: bool) -> Bools:
    """The cells that show a second unit, if there are enough of them. Hardly anyone types a chance of 1% or less."""
    count, small = np.count_nonzero(given), given & (values <= 1)
    if not small.any():
        return small
    fractions, ones = small & (values < 1), small & (values == 1) & is_turnout
    # Beside a modelled chance such as 37.2, 0.4 is as natural.
    is_modelled = fractions.any() and (given & (values > 1) & (values % 1 > 0)).any()
    if np.count_nonzero(fractions) > (0.005 if is_turnout and not is_modelled else 0.2) * count:
        return fractions
    return np.asarray(ones if np.count_nonzero(ones) > max(1, 0.08 * count) else np.zeros_like(ones))


def _unknown_scale(cells: Cells, source: SourceColumn, values: Floats, given: Bools, large: Bools) -> BbcastError:
    above_one = given & (values > 1)
    row = int(np.argmax(large & above_one if (large & above_one).any() else above_one))
    if 2 * np.count_nonzero(given & (values < 1)) > np.count_nonzero(given):
        cause = f"the column holds fractions, but this cell is {values[row]:g}"
    else:
        subject = "most of the column" if large.any() else "the column"
        cause = f"{subject} tops out at {values[given & ~large].max():g}, like a rating scale"
    entry = f'{source.entry.key} = {{ from = "{source.name}", scale = TOP }}'
    return cells.error(row, source.position, cause, f"In a codebook (--map), give its values or its top: {entry}")
