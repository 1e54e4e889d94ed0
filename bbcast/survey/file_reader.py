"""One file to its respondents."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from bbcast.elections.presets import aliases
from bbcast.errors import BbcastError
from bbcast.io.cells import Cells, read_cells
from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.sources import Source
from bbcast.io.table import ColumnType, Table
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.settings.simulation import MADE_UP
from bbcast.survey.carried import add_carried, find_carried, require_carried
from bbcast.survey.codebook import Codebook
from bbcast.survey.decode import decode
from bbcast.survey.fields import OurColumn
from bbcast.survey.filters import Filter
from bbcast.survey.layout import Layout, find_layout, header_score
from bbcast.survey.levels import Levels
from bbcast.survey.respondents import File, Respondents
from bbcast.survey.unread import refuse_unread_states, refuse_unread_weight


class NoQuestion(BbcastError):
    """Carries the table, from which `check` drafts a codebook."""

    def __init__(self, table: Table) -> None:
        cause = "no column is a question, such as own_dem, social_rep or winner_other"
        cure = "Draft a codebook with bbcast codebook, and pass it with --map"
        super().__init__(cause, cure, table.where())
        self.table = table


@dataclass(eq=False, repr=False)
class FileReader:
    """What is wanted from each file of a run."""

    settings: Settings
    book: Codebook
    keep: Filter
    fields: set[str]
    columns: Collection[str]
    spare_columns: Collection[str]  # which the run can do without
    levels: Levels
    everyone: bool
    needs_question: bool
    log: Log
    layouts: list[Layout]

    def read(self, source: Source) -> Respondents:
        """The file's rows, with a column for each field and carried column that it has."""
        settings, log = self.settings, self.log
        # Otherwise a date only puts the waves in order.
        optional = [] if settings.needs_dates or settings.election_day else ["date"]
        table = open_table(source, header_score(self.book, self.columns), log, settings.encoding)
        fields = self.fields - {"wave"} if source.labelled else self.fields
        layout = find_layout(table, self.book, aliases(settings.election), fields, log, optional)
        layout.carried = find_carried(table, self.book, [*self.columns, *self.spare_columns])
        for name, column in layout.carried.items():
            if table.wording.get(column.position):
                layout.wording[name] = table.wording[column.position]
        self.layouts.append(layout)
        self._check_layout(table, layout)

        if not layout.sources and not layout.carried:
            require_carried(self.columns, self.book, [layout])
        requests = [*layout.requests, *self.keep.requests(table)]
        requests += [(each.position, ColumnType.RAW_CATEGORIES) for each in layout.carried.values()]
        cells = read_cells(table, requests, log, keep_unanswered=True)
        respondents = Respondents.of(File(layout, source.label, source.from_folder, 0, cells.lines))
        cells = _leave_out_filtered(respondents, table, cells, self.keep, log)
        del table  # and with it the file's bytes
        cells = cells.rechunked()

        decode(respondents, cells, self.levels, log, optional)
        add_carried(respondents, cells, layout, self.spare_columns)
        return respondents

    def _check_layout(self, table: Table, layout: Layout) -> None:
        if MADE_UP in table.header:
            self.log.note(
                "These answers and their slips are made up, and say nothing of a real election or real accuracy."
            )
        if not any(map(layout.parts, QUESTIONS)) and self.needs_question:
            raise NoQuestion(table)
        try:
            if "weight" in self.fields and not layout.parts("weight"):
                refuse_unread_weight(table, layout, self.book)
            if (self.settings.election or self.settings.state) and not layout.parts("state"):
                with self.log.muted():
                    refuse_unread_states(table, layout, self.book, self.settings.state)
        except BbcastError as error:
            self.log.refuse(error)


def _leave_out_filtered(respondents: Respondents, table: Table, cells: Cells, keep: Filter, log: Log) -> Cells:
    """Leaves out the rows that the filter drops. Returns the cells without their answers, so that none is judged."""
    for reason, rows in keep.left_out(table, cells, log):
        respondents.leave_out(reason, rows.to_numpy())
    if respondents.kept.all():
        return cells
    sources = respondents.files[0].layout.sources
    placing = [each.position for name in ("wave", "date") for each in sources.get(OurColumn(name), [])]
    return cells.blanked(pl.Series(~respondents.kept), spared=placing)
