"""Files to a survey: its options, regions and waves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bbcast import progress
from bbcast.elections.options import MAX_OPTIONS, in_order
from bbcast.elections.presets import aliases, past_aliases
from bbcast.elections.regions import Regions
from bbcast.errors import BbcastError, listed
from bbcast.io.columns import Labels
from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.read import read_cells
from bbcast.io.sources import Inputs, Source, find_sources
from bbcast.io.table import Table
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.settings.simulation import MADE_UP
from bbcast.survey.codebook import Codebook, load_codebook
from bbcast.survey.decode import Levels, decode
from bbcast.survey.feeds import Feeder
from bbcast.survey.fields import CIRCLES, REASONS, TURNOUTS, Column
from bbcast.survey.layout import OCCASIONAL, Layout, find_layout, header_score, no_such_source
from bbcast.survey.levels import add_level, add_past_vote
from bbcast.survey.responses import Responses, join
from bbcast.survey.wave import Wave
from bbcast.survey.waves import make_waves


class Survey(NamedTuple):
    options: list[str]
    regions: Regions
    waves: list[Wave]


class NoQuestion(BbcastError):
    """Carries the table, from which `check` drafts a codebook."""

    def __init__(self, table: Table) -> None:
        cause = "no column is a question, such as own_dem, social_rep or winner_other"
        super().__init__(
            cause, "Run bbcast check on it for a starter codebook, then pass that with --map", table.where()
        )
        self.table = table


def read_survey(
    inputs: Inputs, settings: Settings, extras: Collection[str], levels: Levels, log: Log, layouts: list[Layout]
) -> Survey:
    """The waves in these files, with the questions and the `extras` fields. `layouts` gains each file's."""
    return SurveyReader(settings, log, extras, levels, layouts).read(inputs)


@dataclass
class SurveyReader:
    """Reads the questions, and of our other columns only the `extras`."""

    settings: Settings
    log: Log
    extras: Collection[str]
    levels: Levels
    layouts: list[Layout]  # of the files read so far

    def read(self, inputs: Inputs) -> Survey:
        settings = self.settings
        book = load_codebook(settings.map, aliases(settings.election))
        parts = [self._read_file(source, book) for source in find_sources(inputs, self.log)]
        for column, entries in book.entries.items():
            if (
                column.field in OCCASIONAL
                and column.field in self.fields
                and not any(column in layout.feeds for layout in self.layouts)
            ):
                raise no_such_source(book, entries[0], listed([layout.file for layout in self.layouts], 3))
        options = in_order(option for layout in self.layouts for option in layout.options)
        if len(options) > MAX_OPTIONS:
            raise BbcastError(f"the files have over {MAX_OPTIONS} options in all", "Merge the smallest into other")
        for layout in self.layouts:
            if lacking := [option for option in options if option not in layout.options]:
                self.log.note(f"{layout.file} has no option {listed(lacking)}, which counts 0 there.")

        progress.now("Checking the waves")
        responses = join(parts, options)
        add_past_vote(responses, options, past_aliases(settings.election))
        for variable, levels in self.levels.items():
            add_level(responses, variable, levels)
        boxes: dict[str, Sequence[str]] = dict.fromkeys((*QUESTIONS, *REASONS), options)
        boxes |= {circle: self.levels.get(variable, ()) for circle, variable in CIRCLES.items()}
        return Survey(options, *make_waves(responses, boxes, settings, self.log))

    @property
    def fields(self) -> set[str]:
        settings = self.settings
        fields = {*QUESTIONS, *TURNOUTS.values(), "state", "id", *self.extras}
        if not settings.every:
            fields.add("wave")
        if settings.every or settings.start or settings.end:
            fields.add("date")
        return fields - {"weight"} if settings.weighting == "none" else fields

    def _read_file(self, source: Source, book: Codebook) -> Responses:
        table = open_table(source, header_score(book), self.log)
        fields = self.fields - {"wave"} if source.labelled else self.fields
        layout = find_layout(table, book, aliases(self.settings.election), fields, self.log)
        self.layouts.append(layout)
        if MADE_UP in table.header:
            self.log.note("These answers are made up, so nothing here tells of a real election or of real accuracy.")
        if not any(map(layout.parts, QUESTIONS)):
            raise NoQuestion(table)
        cells = read_cells(table, layout.requests)
        feeder = Feeder(table.name, cells, table.value_labels)
        del table  # and with it the file's bytes
        responses = decode(feeder, layout, source.label, self.levels, self.log)
        if self.settings.state and "state" not in responses.labels:
            layout.feeds[Column("state")] = []
            responses.labels["state"] = Labels.constant(self.settings.state, len(responses))
        return responses
