"""A wave: a label and a frame of respondents."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from bbcast.arrays import Floats, Ints, ratio
from bbcast.elections.options import OTHER
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.tally import Tally
from bbcast.survey.windows import to_date


def export_column(name: str) -> str:
    """The name in a wave's frame of one of the export's own columns."""
    return f"export: {name}"


@dataclass(frozen=True, eq=False, repr=False)
class Wave:
    """The frame has a row per respondent, in order of `region`, and these columns:

    - one per field that was read. Levels are enums, `date` counts days from 1970, and a blank is null;
    - one per box, as in `own_dem`, beside `own`, which says who answered;
    - the export's own that were asked for, as labels, under `export_column(name)`.
    """

    label: str
    frame: pl.DataFrame
    parts: Mapping[str, Sequence[str]]  # the options or levels of each field that has a box for each
    asked: frozenset[str]  # the fields that someone in this wave answered
    tally: Tally

    @cached_property
    def region(self) -> Ints:
        """Each respondent's position in the run's regions."""
        return self.frame["region"].to_numpy()

    @cached_property
    def weight(self) -> Floats | None:
        """The survey weights, 0 where invalid. None for an unweighted wave."""
        return self.numbers("weight")

    def weights_or_ones(self) -> Floats:
        """The survey weights, or 1 for everyone in an unweighted wave."""
        return np.ones(self.frame.height) if self.weight is None else self.weight

    @property
    def uncounted(self) -> Counter[str]:
        """The rows that are in no weighted figure, by reason."""
        weightless = int(np.count_nonzero(self.weights_or_ones() == 0))
        return self.tally.left_out + Counter({"a weight of 0 or none, so in no weighted figure": weightless})

    @property
    def files(self) -> str:
        """The wave's files, for a message."""
        return self.tally.files

    @property
    def questions(self) -> list[str]:
        return [question for question in QUESTIONS if self.asks(question)]

    @property
    def first_day(self) -> date | None:
        return to_date(self.frame.select(pl.min("date")).item()) if self.asks("date") else None

    @property
    def last_day(self) -> date | None:
        return to_date(self.frame.select(pl.max("date")).item()) if self.asks("date") else None

    def asks(self, field: str) -> bool:
        return field in self.asked

    def numbers(self, column: str) -> Floats | None:
        """A column as an array, with NaN for blanks. None if the frame lacks it."""
        return self.frame[column].to_numpy() if column in self.frame else None

    def codes(self, field: str) -> Ints:
        """Each respondent's position in the field's levels, or -1. Those of `past_vote` are the options and `other`."""
        codes = self.frame[field].to_physical().cast(pl.Int16).fill_null(-1).to_numpy()
        if field == "past_vote":
            return np.where(codes < len({*self.parts["own"], OTHER}), codes, -1)
        return codes

    def boxes(self, field: str) -> list[Floats]:
        """An array per option or level, of any number type. A question's are in any unit, and 0 where unanswered."""
        return [self.frame[f"{field}_{part}"].to_numpy() for part in self.parts[field]]

    def shares(self, field: str) -> Floats:
        """Fractions by (option or level, respondent), NaN where unanswered."""
        boxes = np.array(self.boxes(field), np.float64)
        boxes *= ratio(1, boxes.sum(0))
        return boxes
