"""The tables of `check`: how an export was understood, and what a forecast would leave out."""

import codecs
from typing import Any

import polars as pl

from bbcast.arrays import group_sums
from bbcast.commands.codebook import tried_draft
from bbcast.commands.point_forecasts import point_forecasts
from bbcast.commands.study import FOR_FORECASTS, Study, open_study
from bbcast.commands.unmapped import USES, source_to_reread, unmapped_guesses
from bbcast.errors import BbcastError, listed
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs, Source, collected
from bbcast.io.table import Table
from bbcast.result import Result, Rows, Schema, columns, frame
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.statistics import effective_size
from bbcast.survey.draft.draft import Draft, draft_codebook
from bbcast.survey.draft.guess import Guess, sources_of
from bbcast.survey.draft.toml import to_toml
from bbcast.survey.fields import our_column
from bbcast.survey.file_reader import NoQuestion
from bbcast.survey.layout import Layout, any_made_up

USED = "used"

_SCHEMAS: dict[str, Schema] = {
    "questions": columns("wave", "question", "answered", "unanswered", "invalid", "rescaled"),
    "problems": columns("file", "line", "column", "value", "problem"),
    "states": columns("wave", "state", "n", "effective_n"),
    "columns": columns("file", "column", "read_as"),
    "rows": {"wave": pl.String, "outcome": pl.String, "rows": pl.Int64},
}


def check_tables(inputs: Inputs, settings: Settings, wanted: tuple[str, ...]) -> Result:
    """`about` has the `refusals` that a forecast would meet, and a draft `codebook` if no question was found."""
    inputs = collected(inputs)
    log = Log(settings.strict, tolerant=True)
    layouts: list[Layout] = []
    rows: dict[str, Rows] = {name: [] for name in _SCHEMAS}
    about: dict[str, Any] = {"codebook": None, "first_day": None, "last_day": None}
    guesses: list[Guess] = []  # about the last file
    try:
        study = open_study(inputs, settings, FOR_FORECASTS, log, layouts)
        rows["questions"] = _questions(study)
        rows["states"] = _states(study)
        rows["rows"] = _rows(study)
        about["first_day"] = study.waves[-1].first_day
        about["last_day"] = study.waves[-1].last_day
        guesses = list(unmapped_guesses(inputs, layouts[-1], study.survey.codebook, settings))
        _note_unmapped(guesses, log)
        _note_unknown_options(study, log)
        if not log.refusals:
            list(point_forecasts(study, national=False))
    except NoQuestion as error:
        draft = _draft(error.table, source_to_reread(inputs, layouts[-1]), settings)
        guesses = draft.guesses
        about["codebook"] = to_toml(draft)
        cure = "Draft a codebook with bbcast codebook, and pass it with --map"
        log.refusals.append(BbcastError(error.cause, cure, error.where))
    except BbcastError as error:
        if not layouts:
            raise
        log.refusals.append(error)

    for layout in layouts:
        rows["columns"] += _columns(layout, guesses if layout is layouts[-1] else [])
        _note_encoding(layout, log)
    if "problems" in wanted:
        rows["problems"] = _problems(log)
    tables = {name: frame(_SCHEMAS[name], rows[name]) for name in wanted}
    if "problems" in tables:
        tables["problems"] = tables["problems"].sort("file", "line", maintain_order=True)
    about["made_up"] = any_made_up(layouts)
    about["refusals"] = log.refusals
    return Result(tables, log.messages(), {}, about)


def _draft(table: Table, source: Source | None, settings: Settings) -> Draft:
    """The draft that `codebook` gives. A pipe has been used up, so the reader cannot try its draft."""
    if source is None:
        return draft_codebook(table, settings.election, Log())
    return tried_draft(source, settings, Log())


def _note_unmapped(guesses: list[Guess], log: Log) -> None:
    for guess in guesses:
        found = f"{guess.field} may be in {sources_of(guess.columns)} but is not mapped, {USES[guess.field]}"
        log.note(f"{found}. For its lines, run bbcast codebook.")


def _note_unknown_options(study: Study, log: Log) -> None:
    survey = study.survey
    unknown = survey.codebook.poll.unknown_options([*study.election.options, *survey.no_votes])
    if unknown:
        log.note(f"The codebook's [poll] table describes {listed(unknown)}, which no question has as an option.")


def _note_encoding(layout: Layout, log: Log) -> None:
    is_utf8 = not layout.encoding or codecs.lookup(layout.encoding).name in ("utf-8", "utf-8-sig")
    sentence = f"{layout.file} was read as {layout.encoding}."
    if not is_utf8 and not any(remark.text.startswith(sentence) for remark in log.remarks):
        log.note(sentence)


def _problems(log: Log) -> Rows:
    return [
        {
            "file": problem.file,
            "line": problem.lines,
            "column": problem.column,
            "value": problem.texts(),
            "problem": problem.kind.reason,
        }
        for problem in log.problems
    ]


def _questions(study: Study) -> Rows:
    rows = []
    for wave in study.waves:
        tally = wave.tally
        for question in QUESTIONS:
            answered = tally.answered[question]
            invalid = tally.invalid[question]
            if not answered and not invalid:
                continue
            rows.append(
                {
                    "wave": wave.label,
                    "question": question,
                    "answered": answered,
                    "unanswered": tally.asked - answered - invalid,
                    "invalid": invalid,
                    "rescaled": tally.rescaled[question],
                }
            )
    return rows


def _rows(study: Study) -> Rows:
    """What became of every row."""
    rows: Rows = []
    for wave in study.waves:
        outcomes = {USED: wave.tally.used, **wave.tally.left_out}
        rows += [{"wave": wave.label, "outcome": outcome, "rows": count} for outcome, count in outcomes.items()]
    return rows + [{"outcome": outcome, "rows": count} for outcome, count in study.unplaced.items()]


def _states(study: Study) -> Rows:
    rows = []
    for wave in study.waves:
        n = group_sums(wave.region, len(study.regions))
        effective = effective_size(wave.weights_or_ones(), wave.region, len(n))
        shown = study.in_order(n > 0)
        rows.append({"wave": wave.label, "state": study.names[shown], "n": n[shown], "effective_n": effective[shown]})
    return rows


def _columns(layout: Layout, guesses: list[Guess]) -> Rows:
    """What each of a file's columns was read as, or else what it may be."""
    read_as: dict[int, list[str]] = {}
    for column, sources in layout.sources.items():
        for source in sources:
            read_as.setdefault(source.position, []).append(str(column))
    perhaps: dict[int, list[str]] = {}
    for guess in guesses:
        for reading in guess.readings:
            perhaps.setdefault(reading.column.position, []).append(reading.key)

    rows: Rows = []
    for position, name in enumerate(layout.header):
        ours = our_column(name)
        if position in read_as:
            meaning = ", ".join(read_as[position])
        elif position in perhaps:
            meaning = "perhaps " + ", ".join(perhaps[position])
        elif ours:
            meaning = f"{ours} (not in this forecast)"
        else:
            meaning = None
        if name.strip() or meaning:
            rows.append({"file": layout.file, "column": name.strip() or f"column {position + 1}", "read_as": meaning})
    return rows
