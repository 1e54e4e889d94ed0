"""The tables of `fit`: the paper's parameters, and the weight that each question gets."""

from typing import Any

import numpy as np
import polars as pl

from bbcast.arrays import Floats, ratio
from bbcast.commands.study import Study
from bbcast.errors import BbcastError, listed, wave_name
from bbcast.result import Result, columns, frame
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.fit import Fit
from bbcast.stats.mix import question_weights
from bbcast.stats.statistics import group_medians
from bbcast.survey.wave import Wave

_PARAMETERS = [
    "own_slope",
    "social_slope",
    "independent_fraction",
    "circle_size",
    "reported_circle_size",
    "common_evidence",
    "independent_evidence",
]
_WEIGHTS = [f"weight_{question}" for question in QUESTIONS]


def fit_tables(study: Study) -> Result:
    rows, unfit = [], []
    for wave in study.each_wave("Fitting"):
        sample = study.sample(wave)
        if sample.fit is None or not sample.complete.any():
            unfit.append(wave)
        else:
            rows.append(_parameters(study, wave, sample.fit, sample.complete))
    needs = "a fit needs people who answered both the winner question and own or social"
    if not rows:
        raise BbcastError(needs, "Use bbcast forecast for the questions that were asked", unfit[0].files)
    if unfit:
        study.log.warn(f"Left out {wave_name(listed(wave.label for wave in unfit))}: {needs}.")

    intercepts = [f"intercept_{option}" for option in study.election.options]
    parameters = frame(columns("wave", "state", "n", *_PARAMETERS, *intercepts, *_WEIGHTS, "fit"), rows)
    by_wave = parameters.group_by("wave", maintain_order=True).agg(pl.col(_WEIGHTS).mean())
    overall = parameters.select(pl.lit("all").alias("wave"), pl.col(_WEIGHTS).mean())
    return study.result({"parameters": parameters, "weights": pl.concat([by_wave, overall])}, {})


def _parameters(study: Study, wave: Wave, fit: Fit, n: Floats) -> dict[str, Any]:
    b, c, q = (each[0] for each in fit.slopes)
    intercepts = fit.intercepts[:, 0]
    background = ratio(intercepts.sum(0), b)
    by_state = {
        "state": study.names,
        "n": n,
        "own_slope": b,
        "social_slope": c,
        "independent_fraction": q,
        "circle_size": ratio(c, b),
        "reported_circle_size": _median_contacts(wave, len(n)),
        "common_evidence": (1 - q) * background,
        "independent_evidence": q * background,
        **{f"intercept_{option}": a for option, a in zip(study.election.options, intercepts, strict=True)},
        **dict(zip(_WEIGHTS, question_weights(fit.slopes, n)[:, 0], strict=True)),
        "fit": np.where(fit.pooled[0], "pooled", "state"),
    }
    shown = study.in_order(n > 0)
    return {"wave": wave.label} | {name: values[shown] for name, values in by_state.items()}


def _median_contacts(wave: Wave, regions: int) -> Floats:
    contacts = wave.numbers("contacts")
    if contacts is None:
        return np.full(regions, np.nan)
    given = ~np.isnan(contacts)
    return group_medians(contacts[given], wave.region[given], regions)
