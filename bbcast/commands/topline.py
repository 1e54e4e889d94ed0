"""The tables of `topline`: a poll's own weighted answers, with no model and no averaging by state."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Bools, Floats, ratio
from bbcast.commands.topline_labels import Labelled, columns_to_read, distinct_names, labelled_column
from bbcast.commands.topline_questions import Question, questions_of, topline_margin, turnout_of
from bbcast.elections.demographics import Demographics
from bbcast.elections.options import Margin
from bbcast.elections.presets import aliases
from bbcast.errors import BbcastError, UsageError, counted
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs
from bbcast.io.text import name_key
from bbcast.result import Result, Rows, Schema, columns, frame
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.settings.topline import ToplineOptions, column_names
from bbcast.stats.crosstab import (
    SMALL_BASE,
    Banner,
    Base,
    Grouping,
    bounded_interval,
    margin_of_error,
    p_of_difference,
)
from bbcast.survey.fields import fields_read_by
from bbcast.survey.layout import Layout, any_made_up
from bbcast.survey.poll import Poll
from bbcast.survey.read import Survey, read_survey
from bbcast.survey.wave import Wave

ALL = "all"  # the base of all respondents, and the variable and group of the whole sample
LIKELY = "likely"

_COLUMNS = {
    "topline": "wave question base variable group option share se low high n effective_n small",
    "margins": "wave question base variable group margin se low high p small",
    "sample": "wave rows used blank effective_n design_effect margin_of_error first_day last_day",
    "groups": "wave base variable group share n effective_n small",
}
_TYPES: Schema = {
    **dict.fromkeys(["base", "first_day", "last_day"], pl.String),
    **dict.fromkeys(["rows", "used", "blank"], pl.Int64),
    "small": pl.Boolean,
}


class ToplineDetails(NamedTuple):
    """What the views of a topline need to know besides its tables."""

    poll: Poll
    level: float
    options: Sequence[str]  # of the three questions
    sides: tuple[str, ...]  # the margin is the first minus the second; empty without a margin
    groups: Mapping[str, Sequence[str]]  # of each --by column, in order, over all waves
    wording: Mapping[str, str]  # of the questions that have one, by their column
    weighted: frozenset[str]  # the waves whose weights differ between people
    left_out: Counter[str]  # the rows of all waves that are in no figure, by reason
    made_up: bool


def topline_details(result: Result) -> ToplineDetails:
    details: ToplineDetails = result.about["topline"]
    return details


def read_and_tabulate(inputs: Inputs, settings: Settings, options: ToplineOptions) -> Result:
    """The topline of these files."""
    log = Log(settings.strict)
    layouts: list[Layout] = []
    by, extra = column_names(options.by), column_names(options.question)
    names = [*by, *extra]
    fields, named = fields_read_by("topline"), columns_to_read(names)
    survey = read_survey(
        inputs, settings, fields, {}, log, layouts, columns=named, everyone=True, needs_question=not names
    )
    demographics = Demographics.load(options.demographics, log)
    if ALL in by:
        raise UsageError(f"{ALL} names the whole sample in the tables", f"Spell the column {ALL.upper()}, or rename it")
    labelled = {name_key(name): labelled_column(survey, name, demographics) for name in distinct_names(names)}
    variables = [labelled[name_key(name)] for name in distinct_names(by)]
    questions = [labelled[name_key(name)] for name in distinct_names(extra) if name not in QUESTIONS]
    _note_blanks(variables, log)
    made_up = any_made_up(layouts)
    return tabulate(survey, variables, questions, options, log, made_up)


def tabulate(
    survey: Survey,
    variables: Sequence[Labelled],
    questions: Sequence[Labelled],
    options: ToplineOptions,
    log: Log,
    made_up: bool,
    in_brief: Collection[str] | None = None,
) -> Result:
    """The three questions and these others, by these variables.

    With `in_brief`, only those waves are tabulated, and of the three questions only the first is broken down.
    The table `sample` still has every wave.
    """
    names = aliases(options.election)
    margin = topline_margin(options.margin, survey, questions, names)
    rows: dict[str, Rows] = {name: [] for name in _COLUMNS}
    for number, wave in enumerate(survey.waves, 1):
        progress.now(f"Tabulating wave {number} of {len(survey.waves)}")
        asked = questions_of(survey, wave, questions)
        first = next(asked, None)
        totals = _WaveTables(wave, [], options.level, rows)
        totals.add_sample(first.answered if first else np.zeros(wave.frame.height, bool))
        if in_brief is not None and wave.label not in in_brief:
            continue
        crosstabs = _WaveTables(wave, variables, options.level, rows)
        crosstabs.add_groups()
        for question in chain([first] if first else [], asked):
            is_minor = in_brief is not None and question is not first and question.name in QUESTIONS
            tables = totals if is_minor else crosstabs
            tables.add_question(question, question.lead(margin, names) if margin else None)
    if not rows["topline"]:
        raise BbcastError("no row has an answer", "Name a column with --question", survey.waves[-1].files)
    return _result(survey, rows, _details(survey, variables, margin, options.level, made_up), log)


class _WaveTables:
    """Adds one wave's rows to the tables."""

    def __init__(self, wave: Wave, variables: Sequence[Labelled], level: float, rows: Mapping[str, Rows]) -> None:
        self._wave = wave
        self._level = level
        self._rows = rows
        self._weights = wave.weights_or_ones()
        self._sample_size = wave.frame.height - wave.tally.invalid["weight"]

        # A column for each group that has somebody in this wave.
        self._variables, self._groups = [ALL], [ALL]
        groupings = []
        for variable in variables:
            codes = variable.codes[wave.label]
            is_present = np.bincount(codes, minlength=len(variable.labels) + 1)[:-1] > 0
            present = np.flatnonzero(is_present).tolist()
            renumbered = np.concatenate([[0], np.cumsum(is_present)]).astype(codes.dtype)
            groupings.append(Grouping(renumbered[codes], len(present)))
            self._variables += [variable.name] * len(present)
            self._groups += [variable.labels[position] for position in present]
        self._banner = Banner(wave.frame.height, groupings)
        self._variable_of_column = np.repeat(np.arange(len(groupings) + 1), [1, *(each.groups for each in groupings)])

    def add_groups(self) -> None:
        """Each group's weighted share among those who have a group, whatever they answered."""
        for name, base in self._bases(self._weights, turnout_of(self._wave, "own")).items():
            totals = np.bincount(self._variable_of_column, base.weight)[self._variable_of_column]
            keys = {"wave": self._wave.label, "base": name, "variable": self._variables, "group": self._groups}
            self._rows["groups"].append(keys | {"share": 100 * ratio(base.weight, totals)} | _sizes(base))

    def add_question(self, question: Question, lead: Floats | None) -> None:
        """The question's shares and, given each respondent's lead, its margins."""
        for name, base in self._bases(self._weights * question.answered, question.turnout).items():
            keys = {"wave": self._wave.label, "question": question.name, "base": name}
            self._rows["topline"].append(keys | self._shares(question, base))
            if lead is not None:
                self._rows["margins"].append(keys | self._margins(lead, base))

    def add_sample(self, answered: Bools) -> None:
        """The wave's size and precision, for those who answered its first question."""
        wave = self._wave
        base = Base(self._banner, self._weights * answered, self._sample_size)
        used, effective_n = base.n[0], base.effective_n[0]
        self._rows["sample"].append(
            {
                "wave": wave.label,
                "rows": wave.tally.rows,
                "used": used,
                "blank": np.count_nonzero(self._weights) - used,
                "effective_n": effective_n,
                "design_effect": ratio(used, effective_n),
                "margin_of_error": 100 * margin_of_error(effective_n, self._level),
                "first_day": wave.first_day.isoformat() if wave.first_day else None,
                "last_day": wave.last_day.isoformat() if wave.last_day else None,
            }
        )

    def _bases(self, weights: Floats, turnout: Floats | None) -> dict[str, Base]:
        bases = {ALL: Base(self._banner, weights, self._sample_size)}
        if turnout is not None:
            bases[LIKELY] = Base(self._banner, weights * turnout, self._sample_size)
        return bases

    def _shares(self, question: Question, base: Base) -> dict[str, Any]:
        """A row for each option within each column."""
        options = len(question.options)
        figures = []
        for position in range(options):
            mean = base.mean(question.share(position))
            figures.append([mean.value, mean.se, *bounded_interval(mean, base.effective_n, self._level, 0)])
        share, se, low, high = 100 * np.stack(figures, axis=-1).reshape(4, -1)
        of_columns = {"variable": self._variables, "group": self._groups} | _sizes(base)
        repeated = {name: np.repeat(np.array(values, object), options) for name, values in of_columns.items()}
        option = list(question.options) * len(self._groups)
        return repeated | {"option": option, "share": share, "se": se, "low": low, "high": high}

    def _margins(self, lead: Floats, base: Base) -> dict[str, Any]:
        mean, rest = base.mean_and_rest(lead)
        low, high = bounded_interval(mean, base.effective_n, self._level, -1)
        points = {"margin": 100 * mean.value, "se": 100 * mean.se, "low": 100 * low, "high": 100 * high}
        groups = {"variable": self._variables, "group": self._groups}
        return groups | points | _sizes(base) | {"p": p_of_difference(mean, rest)}


def _sizes(base: Base) -> dict[str, Any]:
    return {"n": base.n, "effective_n": base.effective_n, "small": base.effective_n < SMALL_BASE}


def _note_blanks(variables: Sequence[Labelled], log: Log) -> None:
    for variable in variables:
        blanks = sum(np.count_nonzero(codes == len(variable.labels)) for codes in variable.codes.values())
        if blanks:
            log.note(f"In the total but in no group of {variable.name}: {counted(blanks, 'respondent')}.")


def _details(
    survey: Survey, variables: Sequence[Labelled], margin: Margin | None, level: float, made_up: bool
) -> ToplineDetails:
    left_out = Counter(survey.unplaced)
    weighted = set()
    for wave in survey.waves:
        left_out += wave.uncounted
        if wave.weight is not None and wave.weight.min() < wave.weight.max():
            weighted.add(wave.label)
    return ToplineDetails(
        poll=survey.codebook.poll,
        level=level,
        options=survey.options,
        sides=margin.sides if margin else (),
        groups={variable.name: variable.labels for variable in variables},
        wording=survey.wording,
        weighted=frozenset(weighted),
        left_out=left_out,
        made_up=made_up,
    )


def _result(survey: Survey, rows: Mapping[str, Rows], details: ToplineDetails, log: Log) -> Result:
    tables = {name: frame(_schema(name), rows[name]) for name in _COLUMNS}
    tables["sample"] = tables["sample"].with_columns(pl.col("first_day", "last_day").str.to_date("%Y-%m-%d"))
    missing = {} if rows["margins"] else {"margins": "--margin, to say which options of a question it is between"}
    latest = survey.waves[-1]
    about = {
        "topline": details,
        "level": details.level,
        "made_up": details.made_up,
        "first_day": latest.first_day,
        "last_day": latest.last_day,
    }
    return Result(tables, log.messages(), missing, about)


def _schema(table: str) -> Schema:
    usual = columns(*_COLUMNS[table].split())
    return {name: _TYPES.get(name, dtype) for name, dtype in usual.items()}
