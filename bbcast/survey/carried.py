"""The export's own columns, which a wave carries as labels when a command names them."""

from collections.abc import Collection, Sequence

from bbcast.errors import BbcastError, place
from bbcast.io.cells import Cells
from bbcast.io.labels import first_spellings, relabel, to_labels
from bbcast.io.table import Table
from bbcast.survey.codebook import Codebook
from bbcast.survey.fields import FIELDS, Holds, OurColumn, our_column
from bbcast.survey.layout import Layout, SourceColumn, export_source, no_such_column
from bbcast.survey.respondents import Respondents
from bbcast.survey.wave import export_column

_MAX_LABELS = 20_000


def mapped_field(name: str, book: Codebook) -> str | None:
    """The field that is read in place of the export's column of this name, if the codebook maps its levels."""
    ours = our_column(name)
    if ours is None or ours not in book.entries or FIELDS[ours.field].holds is not Holds.LEVEL:
        return None
    return ours.field


def find_carried(table: Table, book: Codebook, names: Collection[str]) -> dict[str, SourceColumn]:
    """Those of the columns that this file has. A tracker may ask a question in one wave only."""
    present = [name for name in names if not mapped_field(name, book) and table.find(name) is not None]
    return {name: export_source(table, book, name) for name in present}


def add_carried(respondents: Respondents, cells: Cells, layout: Layout, spare: Collection[str]) -> None:
    """Adds the layout's carried columns. One of free text is refused, or passed over if it is `spare`."""
    for name, source in layout.carried.items():
        written = cells.raw(source.position)
        if written.n_unique() > _MAX_LABELS:  # before any rule has run on each of them
            if name in spare:
                continue
            cause = "this has over 200 different answers, so it is probably an id or free text"
            cure = "Give a column of a few labels, or band it first"
            raise BbcastError(cause, cure, place(layout.file, column=source.name))
        respondents.set(export_column(name), relabel(to_labels(written), source.meaning))


def require_carried(names: Collection[str], book: Codebook, layouts: Sequence[Layout]) -> None:
    """Refuses a column that no file has."""
    for name in names:
        if not mapped_field(name, book) and not any(name in layout.carried for layout in layouts):
            raise no_such_column(layouts[0].file, layouts[0].header, name)


def label_order(name: str, book: Codebook, layouts: Sequence[Layout]) -> list[str]:
    """A column's labels as the codebook's values list them, or else the files' value labels. Empty without either."""
    field = mapped_field(name, book)
    if field:
        sources = [source for layout in layouts for source in layout.sources.get(OurColumn(field), [])]
    else:
        sources = [layout.carried[name] for layout in layouts if name in layout.carried]
    meanings = [source.entry.values or source.value_labels for source in sources]
    return first_spellings(label for each in meanings for label in each.values())
