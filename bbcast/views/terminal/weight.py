"""The sample's make-up before and after raking."""

from collections.abc import Iterator

from bbcast.commands.raking import RakingSummary
from bbcast.commands.weight import raking_summaries
from bbcast.errors import counted, listed
from bbcast.result import Result
from bbcast.views.formats import number, whole
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, figures, labels


def view(result: Result) -> Iterator[Part]:
    summaries = raking_summaries(result)
    last = summaries[-1]
    balance = result["balance"].filter(wave=last.wave)
    variables = balance["variable"].unique(maintain_order=True)
    yield Lead(
        f"Raked {counted(last.people, 'respondent')} on {listed(variables)}. "
        f"The design effect goes from {last.effect_before:.2f} to {last.effect_after:.2f}, "
        f"and the weights now run from {last.smallest:.2f} to {last.largest:.2f}."
    )
    columns = [labels(name, balance[name]) for name in ("variable", "level")]
    columns += [figures(name, balance[name]) for name in ("before", "after", "target")]
    footnote = "Weighted percent of those who have a level."
    if "past_vote" in variables:
        footnote += " Past vote is among those who voted."
    yield Grid(f"Before and after, {last.wave}" if last.wave else "Before and after", columns, footnote)
    if len(summaries) > 1:
        yield _by_wave(summaries)
    yield "A pipe or -o FILE.csv gets the rows with their new weights."


def _by_wave(summaries: list[RakingSummary]) -> Grid:
    columns = [
        Column("wave", [each.wave for each in summaries], label=True),
        Column("people", [whole(each.people) for each in summaries]),
        Column("design effect\nbefore", [number(each.effect_before, 2) for each in summaries]),
        Column("after", [number(each.effect_after, 2) for each in summaries]),
        Column("smallest\nweight", [number(each.smallest, 2) for each in summaries]),
        Column("largest", [number(each.largest, 2) for each in summaries]),
    ]
    return Grid("Each wave, raked alone", columns)
