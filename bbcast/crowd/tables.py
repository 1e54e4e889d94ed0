"""A crowd file to the tables of `pivot`."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbcast.arrays import Floats, ratio
from bbcast.crowd import methods
from bbcast.crowd.judgements import Judgements
from bbcast.crowd.questions import Questions
from bbcast.crowd.read import OPTIMAL, RESPONSES, read_crowd
from bbcast.crowd.truth import read_truth
from bbcast.io.problems import Kind, Log
from bbcast.result import Result, columns, frame
from bbcast.settings.options import Input
from bbcast.settings.pivot import PivotSettings

_SCHEMAS = {
    "estimates": columns("question", "method", "judges", "estimate", "truth", "error"),
    "accuracy": columns("method", "questions", "rmse", "mae"),
    "reduction": columns("question", "method", "truth", "reduction"),
    "posterior": columns(
        *("question", "shared", "private", "mean", "low", "high"),
        *("predictive_mean", "predictive_low", "predictive_high"),
    ),
    "deviation": columns("question", "truth", "estimate_gap", "guess_gap"),
}
_PLOTTED = ("reduction", "deviation")

_NO_JUDGES = Kind("question", "left empty", "no row has both an estimate and a guess")
_UNWEIGHED = "left without knowledge_weighted"
_FEW_JUDGES = Kind("question", _UNWEIGHED, f"there are fewer than {methods.MIN_TO_WEIGH} judges")
_NO_SLOPE = Kind("question", _UNWEIGHED, "the estimates are all alike, or say nothing of the guesses")
_CLIPPED = Kind("question", "clipped", "a result fell outside --bounds", level="note")
_IMPOSSIBLE = {
    "binomial": Kind("question", "left without a posterior", "the pooled mean is not a chance between 0 and 1"),
    "gamma": Kind("question", "left without a posterior", "the pooled mean is not above 0"),
}

Columns = dict[str, Any]


def pivot_tables(file: Input, settings: PivotSettings, wanted: Collection[str]) -> Result:
    """The tables wanted, and with `plot` those that it draws."""
    wanted = set(wanted)
    if settings.plot:
        wanted.update(_PLOTTED)
    log = Log(strict=settings.strict)
    questions, crowd = read_crowd(file, settings, "deviation" in wanted, log)
    log.add(questions.problem(_NO_JUDGES, crowd.judges == 0))
    truth = np.full(len(questions), np.nan)
    missing = {}
    if settings.truth is None:
        missing = dict.fromkeys(["accuracy", "reduction"], "--truth")
    else:
        truth = read_truth(settings.truth, questions, settings.limits, log)

    tables: dict[str, Columns] = {}
    if wanted & {"estimates", "accuracy", "reduction"}:
        tables = _scored(_estimates(crowd, questions, settings, log), crowd, questions, truth)
    if settings.family is None:
        missing["posterior"] = "--family, --shared-size and --private-size"
    elif "posterior" in wanted:
        tables["posterior"] = {"question": questions.names, **_posterior(crowd, questions, settings, log)}
    if crowd.gaps:
        gaps = {f"{response}_gap": crowd.mean_gap(response) for response in RESPONSES}
        tables["deviation"] = {"question": questions.names, "truth": truth, **gaps}
    else:
        missing["deviation"] = f"the columns {' and '.join(OPTIMAL)}"

    frames = {}
    for name, schema in _SCHEMAS.items():
        if name in wanted:
            frames[name] = frame(schema, [] if name in missing else [tables[name]])
    return Result(
        frames,
        log.messages(),
        {name: needs for name, needs in missing.items() if name in wanted},
        {"recommended": methods.RECOMMENDED, "family": settings.family, "level": settings.level},
    )


def _estimates(crowd: Judgements, questions: Questions, settings: PivotSettings, log: Log) -> dict[str, Floats]:
    estimates = methods.pivots(crowd)
    if settings.has_scale:
        power = settings.extremize or methods.USUAL_POWER
        estimates["extremized"] = methods.extremized(crowd.mean, *settings.limits, power)
    enough = crowd.judges >= methods.MIN_TO_WEIGH
    log.add(questions.problem(_FEW_JUDGES, ~enough & (crowd.judges > 0)))
    log.add(questions.problem(_NO_SLOPE, enough & ~np.isfinite(estimates["knowledge_weighted"])))
    return _clipped(estimates, _CLIPPED, questions, settings, log)


def _posterior(crowd: Judgements, questions: Questions, settings: PivotSettings, log: Log) -> dict[str, Floats]:
    from bbcast.crowd.posterior import posterior  # needs SciPy, which is slow to import

    found = posterior(crowd, settings)
    if settings.family in _IMPOSSIBLE:
        log.add(questions.problem(_IMPOSSIBLE[settings.family], np.isnan(found["mean"]) & (crowd.judges > 0)))
    bounded = found
    if settings.family == "binomial":  # its predictive counts successes, which the bounds do not limit
        bounded = {name: values for name, values in found.items() if not name.startswith("predictive")}
    return found | _clipped(bounded, _CLIPPED._replace(unit="posterior"), questions, settings, log)


def _clipped(
    results: Mapping[str, Floats], kind: Kind, questions: Questions, settings: PivotSettings, log: Log
) -> dict[str, Floats]:
    values = np.array(list(results.values()))
    clipped = np.clip(values, *settings.limits)
    unchanged = np.isclose(values, clipped, rtol=1e-12, atol=0, equal_nan=True).all(axis=0)
    log.add(questions.problem(kind, ~unchanged))
    return dict(zip(results, clipped, strict=True))


def _scored(by_method: dict[str, Floats], crowd: Judgements, questions: Questions, truth: Floats) -> dict[str, Columns]:
    """The estimates, accuracy and reduction tables, from arrays shaped (question, method)."""
    method = np.array(list(by_method), object)
    estimate = np.column_stack(list(by_method.values()))
    error = estimate - truth[:, None]
    absolute_error = np.abs(error)
    reduction = absolute_error[:, :1] - absolute_error[:, 1:]  # the mean comes first
    scored = np.count_nonzero(~np.isnan(error), axis=0)

    def by_question_and_method(method: NDArray[Any], **values: NDArray[Any]) -> Columns:
        """Columns with a row for each question and method."""
        arrays = {"question": questions.names[:, None], "method": method, "truth": truth[:, None], **values}
        shape = (len(questions), len(method))
        return {name: np.broadcast_to(array, shape).flatten() for name, array in arrays.items()}

    return {
        "estimates": by_question_and_method(method, judges=crowd.judges[:, None], estimate=estimate, error=error),
        "accuracy": {
            "method": method,
            "questions": scored,
            "rmse": np.sqrt(ratio(np.nansum(error**2, axis=0), scored)),
            "mae": ratio(np.nansum(absolute_error, axis=0), scored),
        },
        "reduction": by_question_and_method(method[1:], reduction=reduction),
    }
