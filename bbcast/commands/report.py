"""The tables behind `report`: every analysis that the data supports, from one reading of the waves."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import polars as pl

from bbcast.commands import hidden_voters, representativeness
from bbcast.commands.details import Provenance, details_of, each_poll
from bbcast.commands.fit import fit_tables
from bbcast.commands.forecast import forecast_tables
from bbcast.commands.study import FOR_FIT, FOR_FORECASTS, FOR_HIDDEN_VOTERS, FOR_REPRESENTATIVENESS, Study, open_study
from bbcast.errors import BbcastError, listed
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs
from bbcast.result import Result, wanted_tables
from bbcast.settings import Settings
from bbcast.survey.layout import Layout

# A column that no forecast needs, such as age in a pollster's own bands, must not cost the whole report.
_OPTIONAL = {*FOR_FIT, *FOR_HIDDEN_VOTERS, *FOR_REPRESENTATIVENESS} - {*FOR_FORECASTS}


def report_tables(waves: Inputs, settings: Settings) -> Result:
    """Tables named like `national-college`, and only those that have rows.

    `report-waves`, `report-problems` and the details hold no folder names and no cells, as the page gets passed around.
    """
    layouts: list[Layout] = []
    study = open_study(waves, settings, {*FOR_FORECASTS, *_OPTIONAL}, Log(settings.strict, spare=_OPTIONAL), layouts)
    results = _analyses(study)
    tables = {
        f"{command}-{name}": table
        for command, result in results.items()
        for name, table in result.items()
        if table.height
    }
    tables |= {"report-waves": _waves(study), "report-problems": _problems(study.log)}

    given = [*(waves if isinstance(waves, list | tuple) else [waves]), *vars(settings).values()]
    folders = _folders([*given, *(layout.file for layout in layouts)])
    remarks = dict.fromkeys(remark.text for remark in study.log.remarks)
    provenance = Provenance(
        files=[Path(layout.file).name for layout in layouts],
        remarks=[folders.sub("", text) for text in remarks],
    )
    details = details_of(results["forecast"])
    if "national" in results:
        details = details._replace(college_draws=details_of(results["national"]).college_draws)
    return study.result(tables, {}, details._replace(provenance=provenance))


def _analyses(study: Study) -> dict[str, Result]:
    results = {"forecast": forecast_tables(study, ("states", "accuracy"), national=False)}
    # Testing every region's move would take most of the time, and only a poll of one region shows it.
    polls = each_poll(results["forecast"])
    if any(poll["states"]["state"].n_unique() == 1 for poll in polls):
        results["forecast"] = forecast_tables(study, wanted_tables("forecast", None), national=False)

    def attempt(command: str, analyse: Callable[[Collection[str]], Result], say: Callable[[str], None]) -> None:
        try:
            results[command] = analyse(wanted_tables(command, None))
        except BbcastError as error:
            if study.log.strict and any(problem.kind.cure for problem in study.log.problems):
                raise
            say(f"The report has no {command} figures: {error.cause}.")

    attempt("national", lambda wanted: forecast_tables(study, wanted, national=True), study.log.note)
    if any(wave.asks("winner") for wave in study.waves):
        attempt("fit", lambda _: fit_tables(study), study.log.note)
    if representativeness.is_asked(study):
        attempt(
            "representativeness",
            lambda wanted: representativeness.representativeness_tables(study, wanted),
            study.log.warn,
        )
    if hidden_voters.is_asked(study):
        attempt("hidden-voters", lambda wanted: hidden_voters.hidden_voter_tables(study, wanted), study.log.warn)
    return results


def _waves(study: Study) -> pl.DataFrame:
    rows = [(wave.label, len(wave.region), ", ".join(wave.questions)) for wave in study.waves]
    return pl.DataFrame(rows, ["wave", "n", "questions"], orient="row")


def _problems(log: Log) -> pl.DataFrame:
    rows = [
        (
            sum(len(each.lines) for each in problems),
            *(kind.unit, kind.effect, kind.reason, kind.level),
            listed(dict.fromkeys(Path(each.file).name for each in problems), 2),
            listed(dict.fromkeys(each.column for each in problems if each.column), 2),
        )
        for kind, problems in sorted(log.by_kind().items(), key=lambda pair: pair[0].level != "warning")
    ]
    schema = {"n": pl.Int64} | dict.fromkeys(["unit", "effect", "problem", "level", "files", "columns"], pl.String)
    return pl.DataFrame(rows, schema, orient="row")


def _folders(given: Iterable[object]) -> re.Pattern[str]:
    """Matches the folder of any of these paths, where a message names a file in it."""
    paths = [os.fspath(each) for each in given if isinstance(each, str | os.PathLike)]
    folders = {os.path.dirname(spelling) for path in paths for spelling in (path, Path(path))} - {""}
    longest_first = sorted((os.path.join(folder, "") for folder in folders), key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, longest_first))})")
