"""A column named by --by or --question as groups: which there are, their order, and each respondent's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Ints
from bbcast.elections.demographics import Demographics
from bbcast.elections.options import OTHER, is_no_vote
from bbcast.elections.presets import bundled
from bbcast.errors import BbcastError
from bbcast.io.labels import distinct, map_labels, relabel, spellings
from bbcast.io.text import is_number, key, name_key
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.levels import find_level
from bbcast.survey.read import Survey
from bbcast.survey.wave import Wave, export_column

MAX_GROUPS = 200
_ALWAYS_READ = ("wave", "state", *QUESTIONS)


class Labelled(NamedTuple):
    """A column of labels, with the same groups in every wave."""

    name: str
    labels: list[str]
    codes: dict[str, Ints]  # by wave: each respondent's position in the labels, or their number for a blank


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names without repeats. Those of the columns that every command reads are in our spelling."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name_key(name), name)
    return [ours if ours in _ALWAYS_READ else name for ours, name in first.items()]


def columns_to_read(names: Iterable[str]) -> list[str]:
    """Those of the names that the reader must be asked for."""
    return [name for name in distinct_names(names) if name not in _ALWAYS_READ]


def labelled_column(survey: Survey, name: str, demographics: Demographics) -> Labelled:
    """The groups of one of our columns, or of one of the export's that the survey was read with."""
    column = pl.concat([_labels_in(survey, wave, name) for wave in survey.waves])
    is_in_years = name_key(name) == "age" and _is_in_years(column, demographics.levels("age"))
    if is_in_years:
        column = _banded(column, demographics.levels("age"))
    labels = spellings(column)
    _check_count(survey, name, len(labels))
    labels = _in_order(labels, demographics.levels("age") if is_in_years else _known_order(survey, name, labels))

    positions = {key(label): position for position, label in enumerate(labels)}
    codes = map_labels(column, lambda label: positions.get(key(label), len(labels)), pl.UInt8).to_numpy()
    ends = np.cumsum([wave.frame.height for wave in survey.waves])
    by_wave = zip(survey.waves, np.split(codes, ends[:-1]), strict=True)
    return Labelled(name, labels, {wave.label: own for wave, own in by_wave})


def _labels_in(survey: Survey, wave: Wave, name: str) -> pl.Series:
    """One wave's labels, as categories."""
    if name == "wave":
        return _named([wave.label], np.zeros(wave.frame.height, np.int8))
    if name == "state" and not survey.regions.whole:
        return _named(survey.regions.names, wave.region)
    if name in QUESTIONS and wave.asks(name):
        options = [*survey.options, *survey.no_votes]
        return _named(options, _favourite(wave, name, options))
    for column in (export_column(name), name_key(name)):
        if name not in _ALWAYS_READ and column in wave.frame:
            return wave.frame[column].cast(pl.Categorical).alias("label")
    return pl.Series("label", dtype=pl.Categorical).clear(wave.frame.height)


def _named(labels: Sequence[str], codes: Ints) -> pl.Series:
    """The label of each code, with null for -1."""
    return pl.Series("label", [None, *labels], pl.Categorical).gather(codes + 1)


def _favourite(wave: Wave, question: str, options: Sequence[str]) -> Ints:
    """The option to which each respondent gives most, or -1 for a tie or a blank."""
    most = np.zeros(wave.frame.height)
    favourite = np.full(wave.frame.height, -1)
    for position, option in enumerate(options):
        box = wave.frame[f"{question}_{option}"].to_numpy()
        favourite[box == most] = -1
        favourite[box > most] = position
        most = np.maximum(most, box)
    return favourite


def _is_in_years(ages: pl.Series, bands: Sequence[str]) -> bool:
    """Whether most of the numbers are ages, rather than codes such as 1 to 5 for the export's own bands."""
    numbers = [label for label in distinct(ages) if is_number(label)]
    return 2 * sum(find_level(number, bands) is not None for number in numbers) > len(numbers)


def _banded(ages: pl.Series, bands: Sequence[str]) -> pl.Series:
    """Ages as bands. A label that is in none, such as Refused, stays as it is."""
    return relabel(ages, lambda label: find_level(label, bands) or label)


def _check_count(survey: Survey, name: str, count: int) -> None:
    files = survey.waves[-1].files
    if count == 0:
        raise BbcastError(f"nobody has an answer under {name}", "Check the column, or name it in a codebook", files)
    if count > MAX_GROUPS:
        cause = f"{name} has {count:,} different answers, which is over {MAX_GROUPS}: it is probably an id or free text"
        raise BbcastError(cause, "Give a column of a few labels, or band it first", files)


def _known_order(survey: Survey, name: str, labels: Sequence[str]) -> Sequence[str]:
    """The order of the codebook or the value labels, or else of our own options or levels, if they are those."""
    if survey.label_order.get(name):
        return survey.label_order[name]
    if name_key(name) in (*QUESTIONS, "past_vote"):
        return [option for option in survey.options if option != OTHER]
    usual = [row["level"] for row in bundled("demographics") if row["variable"] == name_key(name)]
    return usual if set(map(name_key, labels)) <= set(map(name_key, usual)) else []


def _in_order(labels: Sequence[str], known: Sequence[str]) -> list[str]:
    """The labels in the known order. The rest follow as they come, with `other` and then the don't-knows last."""
    positions: dict[str, int] = {}
    for label in known:
        positions.setdefault(name_key(label), len(positions))

    def rank(label: str) -> tuple[int, bool, bool]:
        return positions.get(name_key(label), len(positions)), is_no_vote(label), name_key(label) == OTHER

    return sorted(labels, key=rank)
