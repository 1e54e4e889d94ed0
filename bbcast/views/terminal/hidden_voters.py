from collections.abc import Iterable, Iterator

import polars as pl

from bbcast.commands.details import Details, details_of
from bbcast.errors import counted, listed
from bbcast.result import Result
from bbcast.views.formats import number, signed, whole
from bbcast.views.rows import last_wave, mean_by_option
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, figures, labels
from bbcast.views.terminal.split import split_grid
from bbcast.views.words import Row, hidden_shares

_EXTREMES = 5


def view(result: Result) -> Iterator[Part]:
    details, prevalence = details_of(result), last_wave(result["prevalence"])
    wave = prevalence["wave"][0]
    means = mean_by_option(prevalence)
    hidden = hidden_shares(means, details)
    yield Lead(f"By their contacts' accounts, the share of adults who vote but would hide their choice is {hidden}.")
    yield _by_reason(prevalence, means, details)

    for line in result["poll_error"].filter(wave=wave).drop_nulls().iter_rows(named=True):
        yield _poll_error(line, details)
    states = result["states"].filter(wave=wave).drop_nulls("gap").sort("gap", descending=True, maintain_order=True)
    if states.height > 1:
        yield _states(states, details)
    if (split := result["split"].filter(wave=wave)).height:
        yield split_grid(split, "reason", "Social answers against the result, by hidden voters in the circle")
    for needs in dict.fromkeys(result.missing.values()):
        tables = listed(name for name in result.missing if result.missing[name] == needs)
        yield f"For more tables ({tables}), give {needs}."


def _by_reason(prevalence: pl.DataFrame, options: Iterable[str], details: Details) -> Grid:
    reasons = prevalence["reason"].unique(maintain_order=True)
    columns = [labels("reason", reasons)]
    for option in options:
        cells = [_estimate(prevalence.filter(reason=reason, option=option)) for reason in reasons]
        columns.append(Column(details.name(option), cells))
    footnote = "Percent, with the standard error in brackets. The sentence above averages the reasons."
    return Grid(f"Hidden voters by reason, {prevalence['wave'][0]}", columns, footnote)


def _estimate(rows: pl.DataFrame) -> str:
    return f"{number(rows['percent'][0])} ({number(rows['se'][0], 2)})" if rows["percent"].count() else ""


def _poll_error(line: Row, details: Details) -> str:
    first, second = map(details.name, details.sides)
    return (
        f"Over {counted(line['states'], details.region)}, each extra point of hidden {second} over hidden {first} "
        f"voters goes with the poll average overstating {first}'s margin by {line['slope']:+.2f} points "
        f"(r = {line['r']:.2f})."
    )


def _states(states: pl.DataFrame, details: Details) -> Grid:
    first, second = map(details.name, details.sides)
    title = f"By {details.region}"
    if states.height > 2 * _EXTREMES:
        states, title = pl.concat([states.head(_EXTREMES), states.tail(_EXTREMES)]), "The largest and smallest gaps"
    columns = [
        labels("state", states["state"]),
        figures("n", states["n"], whole),
        *(figures(f"hidden\n{details.name(option)}", states[f"hidden_{option}"]) for option in details.options),
        figures("gap", states["gap"], signed),
        figures("poll\nerror", states["poll_error"], signed),
    ]
    footnote = f"The gap is hidden {second} minus hidden {first}."
    if states["poll_error"].count():
        footnote += f" The poll error is how far the poll average overstated {first}'s margin."
    return Grid(title, columns, footnote)
