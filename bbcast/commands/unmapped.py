"""What `check` says of the columns that a run did not read."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bbcast.errors import BbcastError
from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs, Source, find_sources
from bbcast.io.table import ColumnType
from bbcast.io.text import name_key
from bbcast.settings import Settings
from bbcast.settings.simulation import MADE_UP
from bbcast.survey.codebook import Codebook
from bbcast.survey.draft.draft import draft_codebook
from bbcast.survey.draft.guess import Guess
from bbcast.survey.draft.weights import is_for_likely_voters
from bbcast.survey.fields import our_column
from bbcast.survey.layout import Layout, header_score

# What each field would bring.
USES = {
    "weight": "so the figures are unweighted",
    "state": "so the poll counts as one region",
    "id": "so repeated respondents go unnoticed",
    "date": "so the fieldwork has no dates",
    "own_turnout": "so everyone counts as certain to vote",
    "past_vote": "so it cannot steady the anchored forecast",
}


def source_to_reread(inputs: Inputs, layout: Layout) -> Source | None:
    """Where the layout's file came from, unless that was a pipe, which gives its content once."""
    for source in find_sources(inputs, Log()):
        is_pipe = source.content is None or (isinstance(source.content, Path) and not source.content.is_file())
        if source.name == layout.file and not is_pipe:
            return source
    return None


def unmapped_guesses(inputs: Inputs, layout: Layout, book: Codebook, settings: Settings) -> Iterator[Guess]:
    """A guess for each useful field that the file seems to have, but that nothing maps or ignores."""
    lacking = set(USES) - _given_fields(layout, book, settings)
    settled = {"", MADE_UP, *book.ignore, *book.sources}
    has_strangers = any(name_key(name) not in settled and not our_column(name) for name in layout.header)
    source = source_to_reread(inputs, layout) if lacking and has_strangers else None
    if source is None:
        return
    boxes = {position for position, read_as in layout.requests if read_as is ColumnType.NUMBER}
    with suppress(BbcastError):  # a column that the run does not read must not fail it
        table = open_table(source, header_score(book), Log(), settings.encoding)
        draft = draft_codebook(table, settings.election, Log(), skipped=boxes)
        weights = {each.position for each in layout.parts("weight").get("", [])}
        if any(column.position in weights and is_for_likely_voters(column) for column in draft.columns):
            lacking.discard("own_turnout")
        for guess in draft.guesses:
            is_settled = any(name_key(column.source) in settled for column in guess.columns)
            if guess.field in lacking and guess.readings and not is_settled:
                yield guess


def _given_fields(layout: Layout, book: Codebook, settings: Settings) -> set[str]:
    """The fields that the user has provided or declined, whether or not this run reads them."""
    named = [our_column(name) for name in layout.header]
    fields = {column.field for column in [*layout.sources, *book.entries, *named] if column}
    if settings.weighting == "none":
        fields.add("weight")
    if settings.state:
        fields.add("state")
    return fields
