from collections.abc import Iterator

import polars as pl

from bbcast.result import Result
from bbcast.settings.reading import QUESTIONS
from bbcast.views.formats import number, percent, whole
from bbcast.views.rows import last_wave
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, figures, labels

_PARAMETERS = [
    ("b", "own_slope", 2),
    ("c", "social_slope", 2),
    ("q", "independent_fraction", 2),
    ("N", "circle_size", 1),
    ("A", "common_evidence", 1),
    ("B", "independent_evidence", 1),
]
_KEY = (
    "b and c are the slopes on own and social, q the independent fraction, N the circle size, A and B the common and "
    "independent evidence (empty where b is 0). A pooled state is too small or too uniform for slopes of its own."
)


def view(result: Result) -> Iterator[Part]:
    weights, last = result["weights"], last_wave(result["parameters"])
    _, own, social, winner = weights.row(-1)
    yield Lead(
        f"On average the bootstrap forecast weighs own intention {own:.0%}, the social circle {social:.0%} "
        f"and the expected state result {winner:.0%}."
    )
    columns = [labels("state", last["state"]), figures("n", last["n"], whole)]
    columns += [Column(letter, [number(value, digits) for value in last[name]]) for letter, name, digits in _PARAMETERS]
    columns += _weights(last)
    columns.append(labels("", ("pooled" if fit == "pooled" else "" for fit in last["fit"])))
    yield Grid(f"Parameters and weights, {last['wave'][0]}", columns, _KEY)
    if weights.height > 2:
        yield Grid("Mean weights by wave", [labels("wave", weights["wave"]), *_weights(weights)])


def _weights(rows: pl.DataFrame) -> list[Column]:
    return [figures(question, rows[f"weight_{question}"], percent) for question in QUESTIONS]
