"""The tables behind `report`: every analysis that the data supports, from one reading of the waves."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from bbcast.commands import hidden_voters, representativeness
from bbcast.commands.details import Provenance, details_of
from bbcast.commands.fit import fit_tables
from bbcast.commands.forecast import forecast_results
from bbcast.commands.report_topline import ColumnNames, report_topline, topline_columns
from bbcast.commands.request import Request
from bbcast.commands.study import FOR_FIT, FOR_FORECASTS, FOR_HIDDEN_VOTERS, FOR_REPRESENTATIVENESS, Study, open_study
from bbcast.commands.topline import topline_details
from bbcast.errors import BbcastError, listed
from bbcast.io.problems import Kind, Log
from bbcast.io.sources import Inputs
from bbcast.result import Result, columns, wanted_tables
from bbcast.settings import Settings
from bbcast.survey.kinds import beside_the_forecast
from bbcast.survey.layout import Layout

# A column that no forecast needs, such as age in a pollster's own bands, must not cost the whole report.
_FIELDS = {*FOR_FORECASTS, *FOR_FIT, *FOR_HIDDEN_VOTERS, *FOR_REPRESENTATIVENESS}
_OPTIONAL = {*_FIELDS, "sex", "race", "degree"} - FOR_FORECASTS

_FOR_THE_ANALYST = re.compile(r"(?<!\w)(--[a-z]|')|codebook")
_WAVES: dict[str, Any] = {
    **columns("wave", "n"),
    "questions": pl.String,
    "rows": pl.Int64,
    "first_day": pl.Date,
    "last_day": pl.Date,
    "asked": pl.List(pl.String),
}
_PROBLEMS = {
    "n": pl.Int64,
    **dict.fromkeys(["unit", "effect", "problem", "level", "files", "columns"], pl.String),
    "in_forecast": pl.Boolean,
}


def report_tables(waves: Inputs, settings: Settings, by: ColumnNames, question: ColumnNames) -> Result:
    """Tables named like `national-college`. Only the topline's may be empty.

    `report-waves`, `report-problems` and the details hold no folder names and no cells, as the page gets passed around.
    """
    layouts: list[Layout] = []
    log = Log(settings.strict, spare=_OPTIONAL)
    study = open_study(waves, settings, _FIELDS, log, layouts, for_topline=topline_columns(by, question))
    before_the_topline = set(_warnings(log))
    topline = report_topline(study, by, question)
    of_the_topline = set(_warnings(log)) - before_the_topline
    study = replace(study, survey=study.survey._replace(topline=None))  # to free its rows
    results = forecast_results(study, _request(study))
    warnings = [text for text in _warnings(log) if text not in of_the_topline]

    tables = _forecast_tables(results) | _side_analyses(study)
    tables = {name: table for name, table in tables.items() if table.height}
    tables |= {"report-waves": _waves(study), "report-left_out": _left_out(study), "report-problems": _problems(log)}
    if topline is not None:
        tables |= {f"topline-{name}": table for name, table in topline.items()}

    given = [*(waves if isinstance(waves, list | tuple) else [waves]), *vars(settings).values()]
    folders = _folders([*given, *(layout.file for layout in layouts)])
    remarks = dict.fromkeys(_for_readers(folders.sub("", text)) for text in warnings)
    provenance = Provenance([Path(layout.file).name for layout in layouts], list(filter(None, remarks)))
    details = details_of(results.get("national", results["forecast"]))
    result = study.result(tables, {}, details._replace(provenance=provenance))
    if topline is not None:
        result.about["topline"] = topline_details(topline)
    return result


def _warnings(log: Log) -> list[str]:
    return [remark.text for remark in log.remarks if remark.level == "warning"]


def _request(study: Study) -> Request:
    """What the page shows. Earlier waves are only in its trend, so most of their draws can be spared."""
    latest = study.series.latest
    # A wave's rows are in order of region.
    of_one_region = [wave.region[0] == wave.region[-1] for wave in study.waves if wave.label in latest]
    states = ["states", "shares", "accuracy"]
    latest_only = ["shares", "college", "races", "seats", "change"]
    if any(of_one_region):
        states += ["change", "trend"]
    else:
        latest_only.append("states")
    is_of_states = all(of_one_region) and study.regions.us and study.election.parliament is None
    nation = () if is_of_states else wanted_tables("national", None)
    return Request(states, nation, latest_only, every_method=False)


def _forecast_tables(results: dict[str, Result]) -> dict[str, pl.DataFrame]:
    tables = {f"{command}-{name}": table for command, result in results.items() for name, table in result.items()}
    for command, result in results.items():
        if (since_first := details_of(result).since_first) is not None:
            tables[f"{command}-since_first"] = since_first
    return tables


def _side_analyses(study: Study) -> dict[str, pl.DataFrame]:
    """The tables of the paper's other figures. Separate polls are kept apart, so none borrows another's answers."""
    pieces = defaultdict(list)
    for labels in study.series.polls:
        waves = [wave for wave in study.waves if wave.label in labels]
        poll = replace(study, survey=study.survey._replace(waves=waves))
        for command, result in _analyses_of(poll).items():
            for name, table in result.items():
                pieces[f"{command}-{name}"].append(table)
    # Polls of two states can both follow one national wave.
    return {name: pl.concat(tables).unique(maintain_order=True) for name, tables in pieces.items()}


def _analyses_of(poll: Study) -> dict[str, Result]:
    log, results = poll.log, {}
    if any(wave.asks("winner") for wave in poll.waves):
        with _going_without("fit", log, log.note):
            results["fit"] = fit_tables(poll)
    if representativeness.is_asked(poll):
        with _going_without("representativeness", log, log.warn):
            wanted = wanted_tables("representativeness", None)
            results["representativeness"] = representativeness.representativeness_tables(poll, wanted)
    if hidden_voters.is_asked(poll):
        with _going_without("hidden-voters", log, log.warn):
            wanted = ("prevalence", "states", "poll_error", "split")  # the page has no regression, which is slow
            results["hidden-voters"] = hidden_voters.hidden_voter_tables(poll, wanted)
    return results


@contextmanager
def _going_without(command: str, log: Log, say: Callable[[str], None]) -> Iterator[None]:
    """An analysis that fails costs only its own figures."""
    try:
        yield
    except BbcastError as error:
        if log.strict and any(problem.kind.cure for problem in log.problems):
            raise
        say(f"The report has no {command} figures: {error.cause}.")


def _waves(study: Study) -> pl.DataFrame:
    rows = []
    for wave in study.waves:
        used, questions = np.count_nonzero(wave.weights_or_ones()), ", ".join(wave.questions)
        rows.append((wave.label, used, questions, wave.tally.rows, wave.first_day, wave.last_day, sorted(wave.asked)))
    return pl.DataFrame(rows, _WAVES, orient="row")


def _left_out(study: Study) -> pl.DataFrame:
    rows = [(wave.label, *each) for wave in study.waves for each in wave.uncounted.most_common()]
    return pl.DataFrame(rows, {"wave": pl.String, "reason": pl.String, "rows": pl.Int64}, orient="row")


def _problems(log: Log) -> pl.DataFrame:
    """A row for each kind, with the warnings first."""
    rows = []
    for kind, problems in sorted(log.by_kind().items(), key=lambda pair: pair[0].level != "warning"):
        count = sum(len(each.lines) for each in problems)
        files = listed(dict.fromkeys(Path(each.file).name for each in problems), 2)
        names = listed(dict.fromkeys(each.column for each in problems if each.column), 2)
        in_forecast = not _is_beside_the_forecast(kind)
        rows.append((count, kind.unit, kind.effect, kind.reason, kind.level, files, names, in_forecast))
    return pl.DataFrame(rows, _PROBLEMS, orient="row")


def _is_beside_the_forecast(kind: Kind) -> bool:
    opening = beside_the_forecast(kind._replace(effect="")).effect
    return kind.effect.startswith(opening)


def _for_readers(warning: str) -> str:
    """The warning up to its first sentence that names a flag or quotes a cell, which is for the analyst alone."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", warning)
    return " ".join(takewhile(lambda sentence: not _FOR_THE_ANALYST.search(sentence), sentences))


def _folders(given: Iterable[object]) -> re.Pattern[str]:
    """Matches the folder of any of these paths, where a message names a file in it."""
    paths = [os.fspath(each) for each in given if isinstance(each, str | os.PathLike)]
    folders = {os.path.dirname(spelling) for path in paths for spelling in (path, Path(path))} - {""}
    longest_first = sorted((os.path.join(folder, "") for folder in folders), key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, longest_first))})")
