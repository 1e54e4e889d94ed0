"""One file's cells to responses."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.errors import BbcastError, listed
from bbcast.settings import QUESTIONS
from bbcast.survey import kinds
from bbcast.survey.answers import add_question, flag_once
from bbcast.survey.feeds import Feeder, Invalid, first_answer, within
from bbcast.survey.layout import Layout
from bbcast.survey.names import CIRCLES, LABELLED, REASONS, TURNOUTS, Column
from bbcast.survey.responses import File, Responses
from bbcast.tables.text import name_key

Levels = Mapping[str, Sequence[str]]  # of age and education


def decode(feeder: Feeder, layout: Layout, label: str, levels: Levels, options_declared: bool) -> Responses:
    responses = Responses([File(layout, label, 0, feeder.cells.lines)])
    uses = Counter(feed.position for feeds in layout.feeds.values() for feed in feeds)

    def release(*fields: str) -> None:
        """Let go of the cells that no other field needs: a large file has no room for two copies."""
        for feed in [feed for name in fields for feeds in layout.parts(name).values() for feed in feeds]:
            uses[feed.position] -= 1
            if not uses[feed.position]:
                feeder.cells.numbers.pop(feed.position, None)

    asked = [question for question in QUESTIONS if layout.parts(question)]
    for question in asked:
        turnout = layout.feeds.get(Column(TURNOUTS.get(question, "")))
        alone = len(asked) == 1 and not options_declared
        add_question(responses, feeder, question, layout.options, layout.parts(question), turnout, alone)
        release(question, TURNOUTS.get(question, ""))
    for circle, variable in CIRCLES.items():
        if boxes := layout.parts(circle):
            add_question(responses, feeder, circle, _circle_levels(layout, circle, levels[variable]), boxes)
            release(circle)
    for reason in filter(layout.parts, REASONS):
        _add_hidden(responses, feeder, layout, reason)
        release(reason)
    for column, feeds in layout.feeds.items():
        name = column.field
        if name in LABELLED:
            responses.labels[name], invalid = feeder.labels(feeds)
            flag_once(responses, name, invalid)
        elif name == "id":
            responses.arrays[name] = feeder.ids(feeds)
        elif name == "date":
            responses.arrays[name], invalid = first_answer([feeder.dates(feed) for feed in feeds])
            flag_once(responses, name, invalid)
        elif name in ("weight", "contacts"):
            kind = kinds.BAD_WEIGHT if name == "weight" else kinds.NO_COUNT
            reads = [within(feeder.numbers(feed), 1e100, feed.column, kind) for feed in feeds]
            values, invalid = first_answer(reads)
            responses.arrays[name] = values.astype(np.float64)  # a copy, since it is changed in place
            if name == "weight":
                blank = np.flatnonzero(np.isnan(responses.arrays[name]))
                invalid = [*invalid, Invalid(kind, feeds[0].column, blank, responses.arrays[name][blank])]
            flag_once(responses, name, [each._replace(kind=kind) for each in invalid])
    return responses


def _circle_levels(layout: Layout, circle: str, levels: Sequence[str]) -> list[str]:
    known = [name_key(level) for level in levels]
    for part in layout.parts(circle):
        if part not in known:
            cure = f"Use the levels {listed(levels)}, or give others with --demographics"
            raise BbcastError(
                f"{part} is no level", cure, f"{layout.file}, column {layout.source_of(Column(circle, part))}"
            )
    return known


def _add_hidden(responses: Responses, feeder: Feeder, layout: Layout, reason: str) -> None:
    """Each option's answer stands alone, and is NaN where there is none."""
    answers = responses.arrays[reason] = np.full((len(layout.options), len(responses)), np.nan)
    invalid = []
    for option, feeds in layout.parts(reason).items():
        read = feeder.fractions(feeds, np.ones(len(responses), bool), is_turnout=False)
        answers[layout.options.index(option)] = read.values
        invalid += read.invalid
    flag_once(responses, reason, invalid)
