"""One file's cells to responses."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.errors import BbcastError, listed, place
from bbcast.io.problems import Log
from bbcast.io.text import name_key
from bbcast.settings.reading import QUESTIONS
from bbcast.survey import kinds
from bbcast.survey.answers import add_question, flag_once
from bbcast.survey.feeds import Feeder, Invalid, first_answer, within
from bbcast.survey.fields import CIRCLES, LABELLED, REASONS, TURNOUTS, Column
from bbcast.survey.layout import Feed, Layout
from bbcast.survey.responses import File, Responses

Levels = Mapping[str, Sequence[str]]  # of age and education


def decode(feeder: Feeder, layout: Layout, label: str, levels: Levels, log: Log) -> Responses:
    responses = Responses([File(layout, label, 0, feeder.cells.lines)])
    uses = Counter(position for position, _ in layout.requests)
    fields = dict.fromkeys([*filter(layout.parts, QUESTIONS), *(column.field for column in layout.feeds)])
    for name in [name for name in fields if name not in TURNOUTS.values()]:
        with log.sparing(name):
            _add_field(responses, feeder, layout, name, levels)
        # Let go of the cells that no other field needs: a large file has no room for two copies.
        for feeds in [*layout.parts(name).values(), layout.turnout(name)]:
            for feed in feeds:
                uses[feed.position] -= 1
                if not uses[feed.position]:
                    feeder.cells.numbers.pop(feed.position, None)
    return responses


def _add_field(responses: Responses, feeder: Feeder, layout: Layout, name: str, levels: Levels) -> None:
    feeds = layout.feeds.get(Column(name), [])
    invalid: list[Invalid] = []
    if name in QUESTIONS:
        add_question(responses, feeder, layout, name, layout.options)
    elif name in CIRCLES:
        known = [name_key(level) for level in levels[CIRCLES[name]]]
        _require_parts(layout, name, known, "level", "or give others with --demographics")
        add_question(responses, feeder, layout, name, known)
    elif name in REASONS:
        _require_parts(layout, name, layout.options, "option", "or list it under ignore in a codebook")
        invalid = _add_hidden(responses, feeder, layout, name)
    elif name in LABELLED:
        responses.labels[name], invalid = feeder.labels(feeds)
    elif name == "id":
        responses.arrays[name] = feeder.ids(feeds)
    elif name == "date":
        responses.arrays[name], invalid = first_answer([feeder.dates(feed) for feed in feeds])
    else:
        invalid = _add_amount(responses, feeder, feeds, name)
    flag_once(responses, name, invalid)


def _require_parts(layout: Layout, name: str, known: Sequence[str], noun: str, other_cure: str) -> None:
    for part in layout.parts(name):
        if part not in known:
            where = place(layout.file, column=layout.source_of(Column(name, part)))
            raise BbcastError(f"{part} is no {noun}", f"Use one of {listed(known)}, {other_cure}", where)


def _add_hidden(responses: Responses, feeder: Feeder, layout: Layout, reason: str) -> list[Invalid]:
    """Each option's answer stands alone, and is NaN where there is none."""
    answers = np.full((len(layout.options), len(responses)), np.nan)
    invalid = []
    for option, feeds in layout.parts(reason).items():
        read = feeder.fractions(feeds, np.ones(len(responses), bool), is_turnout=False)
        answers[layout.options.index(option)] = read.values
        invalid += read.invalid
    responses.arrays[reason] = answers
    return invalid


def _add_amount(responses: Responses, feeder: Feeder, feeds: list[Feed], name: str) -> list[Invalid]:
    """A weight, which may not be blank, or a count of contacts, which may."""
    values, invalid = first_answer([within(feeder.numbers(feed), 1e100, feed.column) for feed in feeds])
    responses.arrays[name] = values.astype(np.float64)  # a copy, since it is changed in place
    if name == "contacts":
        return [each._replace(kind=kinds.NO_COUNT) for each in invalid]
    blank = np.flatnonzero(np.isnan(values))
    invalid = [*invalid, Invalid(kinds.BAD_WEIGHT, feeds[0].column, blank, values[blank])]
    return [each._replace(kind=kinds.BAD_WEIGHT) for each in invalid]
