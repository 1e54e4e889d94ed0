"""The tables of `check`: how an export was understood, and what a forecast would leave out."""

from typing import Any

import numpy as np
import polars as pl

from bbcast.arrays import group_sums
from bbcast.commands.forecast import forecast_waves
from bbcast.commands.study import FOR_FORECASTS, Study, open_study
from bbcast.errors import BbcastError
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs
from bbcast.result import Result, Rows, Schema, columns, frame
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.statistics import effective_size
from bbcast.survey.fields import our_column
from bbcast.survey.layout import Layout
from bbcast.survey.read import NoQuestion
from bbcast.survey.starter import Guess, likely_columns, starter_codebook

_SCHEMAS: dict[str, Schema] = {
    "questions": columns("wave", "question", "answered", "unanswered", "invalid", "rescaled"),
    "problems": columns("file", "line", "column", "value", "problem"),
    "states": columns("wave", "state", "n", "effective_n"),
    "columns": columns("file", "column", "read_as"),
    "rows": {"wave": pl.String, "outcome": pl.String, "rows": pl.Int64},
}


def check_tables(inputs: Inputs, settings: Settings, wanted: tuple[str, ...]) -> Result:
    """`about` has the `refusals` that a forecast would meet, and a starter `codebook` if no question was found."""
    log = Log(settings.strict, tolerant=True)
    layouts: list[Layout] = []
    rows: dict[str, Rows] = {name: [] for name in _SCHEMAS}
    about: dict[str, Any] = {"codebook": None}
    guesses: list[Guess] = []
    try:
        study = open_study(inputs, settings, FOR_FORECASTS, log, layouts)
        rows["questions"], rows["states"] = _questions(study), _states(study)
        rows["rows"] = _rows(study)
        if not log.refusals:
            list(forecast_waves(study, national=False, wanted=()))
    except NoQuestion as error:
        guesses = likely_columns(error.table)
        about["codebook"] = starter_codebook(error.table, guesses)
        log.refusals.append(
            BbcastError(error.cause, "Fill in the starter codebook, and pass it with --map", error.where)
        )
    except BbcastError as error:
        if not layouts:
            raise
        log.refusals.append(error)
    rows["columns"] = [
        row for layout in layouts for row in _understood(layout, guesses if layout is layouts[-1] else [])
    ]
    if "problems" in wanted:
        rows["problems"] = [
            {
                "file": each.file,
                "line": each.lines,
                "column": each.column,
                "value": each.texts(),
                "problem": each.kind.reason,
            }
            for each in log.problems
        ]
    tables = {name: frame(_SCHEMAS[name], rows[name]) for name in wanted}
    if "problems" in tables:
        tables["problems"] = tables["problems"].sort("file", "line", maintain_order=True)
    return Result(tables, log.messages(), {}, about | {"refusals": log.refusals})


def _questions(study: Study) -> Rows:
    rows = []
    for wave in study.waves:
        tally = wave.tally
        for question in [each for each in QUESTIONS if tally.answered[each] or tally.invalid[each]]:
            counts = {"answered": tally.answered[question], "invalid": tally.invalid[question]}
            counts |= {"unanswered": tally.asked - sum(counts.values()), "rescaled": tally.rescaled[question]}
            rows.append({"wave": wave.label, "question": question} | counts)
    return rows


def _rows(study: Study) -> Rows:
    """What became of every row."""
    rows: Rows = []
    for wave in study.waves:
        outcomes = {"used": wave.tally.used, **wave.tally.left_out}
        rows += [{"wave": wave.label, "outcome": outcome, "rows": count} for outcome, count in outcomes.items()]
    return rows + [{"outcome": outcome, "rows": count} for outcome, count in getattr(study, "unplaced", {}).items()]


def _states(study: Study) -> Rows:
    rows = []
    for wave in study.waves:
        n = group_sums(wave.region, len(study.regions))
        effective = effective_size(
            np.ones(len(wave.region)) if wave.weight is None else wave.weight, wave.region, len(n)
        )
        shown = study.in_order(n > 0)
        rows.append({"wave": wave.label, "state": study.names[shown], "n": n[shown], "effective_n": effective[shown]})
    return rows


def _understood(layout: Layout, guesses: list[Guess]) -> Rows:
    uses: dict[int, list[str]] = {}
    for column, sources in layout.sources.items():
        for source in sources:
            uses.setdefault(source.position, []).append(str(column))
    uses = {guess.position: [f"perhaps {guess.key}"] for guess in guesses} | uses
    return [
        {"file": layout.file, "column": name.strip(), "read_as": ", ".join(uses.get(position, [])) or _unread(name)}
        for position, name in enumerate(layout.header)
        if name.strip() or position in uses
    ]


def _unread(name: str) -> str | None:
    return f"{ours} (not in this forecast)" if (ours := our_column(name)) else None
