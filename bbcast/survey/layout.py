"""Which column of one file gives which of ours, from its header and the codebook."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bbcast.elections.options import MAX_OPTIONS, OTHER, in_order, is_no_vote
from bbcast.errors import BbcastError, listed, quoted
from bbcast.io.header import Wanted
from bbcast.io.problems import Log
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import key, name_key
from bbcast.settings.reading import QUESTIONS
from bbcast.settings.simulation import MADE_UP
from bbcast.survey.codebook import Codebook, Entry
from bbcast.survey.fields import FIELDS, Field, OurColumn, our_column


class SourceColumn(NamedTuple):
    """A codebook entry, found in a file."""

    entry: Entry
    position: int
    name: str  # as the file spells it
    type: ColumnType
    value_labels: Mapping[str, str]  # the file's own

    def meaning(self, label: str) -> Any:
        """What the codebook, or else the file's value labels, make of a cell. None if it is no answer."""
        if key(label) in self.entry.missing:
            return None
        if self.entry.values is not None:
            return self.entry.values.get(key(label))
        return self.value_labels.get(key(label), label)


@dataclass(eq=False, repr=False)
class Layout:
    file: str
    header: list[str]
    encoding: str = ""
    sources: dict[OurColumn, list[SourceColumn]] = field(default_factory=dict)  # none: the box takes the rest
    carried: dict[str, SourceColumn] = field(default_factory=dict)  # the export's own columns, by the name asked for
    wording: dict[str, str] = field(default_factory=dict)  # of the carried columns whose file gives it
    options: list[str] = field(default_factory=list)
    no_votes: list[str] = field(default_factory=list)  # boxes such as undecided, which are no options
    options_unproven: bool = False  # neither a second question nor the codebook vouches for them

    @property
    def requests(self) -> list[tuple[int, ColumnType]]:
        return [(source.position, source.type) for sources in self.sources.values() for source in sources]

    def parts(self, name: str) -> dict[str, list[SourceColumn]]:
        """The source columns of each part of a field. One without boxes has the part ""."""
        return {column.part: sources for column, sources in self.sources.items() if column.field == name}

    def turnout(self, question: Field) -> list[SourceColumn]:
        return self.sources.get(OurColumn(question.turnout), [])

    def source_of(self, column: OurColumn) -> str:
        """The file's name for one of our columns."""
        return self.sources[column][0].name if self.sources.get(column) else str(column)


def any_made_up(layouts: Iterable[Layout]) -> bool:
    """Whether any of these files came from `simulate`."""
    return any(MADE_UP in layout.header for layout in layouts)


def header_score(book: Codebook, columns: Iterable[str] = ()) -> Wanted:
    """How much each name suggests a header. The codebook's outweigh ours, which wording can hold by chance."""
    sources, others = book.sources, {name_key(name) for name in columns}

    def score(name: str) -> int:
        if name_key(name) in sources:
            return 100
        ours = our_column(name)
        if ours is not None and ours.field in QUESTIONS:
            return 2
        return int(ours is not None or name_key(name) in others)

    return score


def find_layout(
    table: Table,
    book: Codebook,
    aliases: Mapping[str, str],
    fields: Collection[str],
    log: Log,
    optional: Collection[str] = (),
) -> Layout:
    """Where the table has these fields. An `optional` one may be absent, whatever the codebook says."""
    layout = Layout(table.name, table.header, table.encoding)
    for name in [name for name in FIELDS if name in fields]:
        try:
            layout.sources |= _mapped_sources(table, book, FIELDS[name])
            with log.sparing(name):
                layout.sources |= _named_sources(table, book, FIELDS[name], aliases)
        except BbcastError:
            if name not in optional:
                raise
    _check_rests(layout, book)
    _find_options(table, layout, book)
    return layout


def _mapped_sources(table: Table, book: Codebook, wanted: Field) -> dict[OurColumn, list[SourceColumn]]:
    """The field's columns that the codebook names."""
    sources = {}
    for column, entries in book.entries.items():
        if column.field != wanted.name:
            continue
        found = [(entry, table.find(entry.source)) for entry in entries if entry.source is not None]
        absent = [entry for entry, position in found if position is None]
        if absent and not wanted.occasional:
            raise no_such_source(book, absent[0], table.name)
        if len(absent) < len(entries):
            sources[column] = [
                source_column(table, book, entry, position, wanted.column_type)
                for entry, position in found
                if position is not None
            ]
    return sources


def _named_sources(
    table: Table, book: Codebook, wanted: Field, aliases: Mapping[str, str]
) -> dict[OurColumn, list[SourceColumn]]:
    """The field's columns that have our own names, where the codebook has not said otherwise."""
    if wanted.name in book.whole_questions:
        return {}
    names = [name_key(name) for name in table.header]
    if wanted.synonym and wanted.name not in names and wanted.synonym not in book.ignore | book.sources:
        names = [wanted.name if name == wanted.synonym else name for name in names]

    sources: dict[OurColumn, list[SourceColumn]] = {}
    for position, name in enumerate(names):
        ours = our_column(name) if name.startswith(wanted.name) else None
        if ours is None or ours.field != wanted.name or name in book.ignore:
            continue
        ours = ours._replace(part=aliases.get(ours.part, ours.part))
        if ours in book.entries or (ours.part and name in book.sources):
            continue
        if ours in sources:
            raise table.named_twice(sources[ours][0].position, position)
        entry = Entry(str(ours), table.header[position])
        sources[ours] = [source_column(table, book, entry, position, wanted.column_type)]
    return sources


def _check_rests(layout: Layout, book: Codebook) -> None:
    for column in [column for column, sources in layout.sources.items() if not sources]:
        others = [sources for part, sources in layout.parts(column.field).items() if part != column.part]
        at = book.entries[column][0].key
        if not others and FIELDS[column.field].occasional:
            del layout.sources[column]
        elif not others:
            raise book.error(at, f"{layout.file} has no other box of this question", "Name them")
        elif not all(others):
            raise book.error(at, "only one box can take the rest", "Name the others' columns")


def no_such_source(book: Codebook, entry: Entry, files: str) -> BbcastError:
    cause = f"there is no column {quoted(entry.source or '')} in {files}"
    return book.error(entry.key, cause, "Spell it as the header does")


def no_such_column(file: str, header: list[str], name: str) -> BbcastError:
    """The error for a column that a user named, with those that there are."""
    names = [each.strip() for each in header if each.strip()]
    return BbcastError(f"there is no column {quoted(name)}", f"Choose from {listed(names, 40)}", file)


def export_source(table: Table, book: Codebook, name: str) -> SourceColumn:
    """One of the export's own columns, to be read as labels."""
    position = table.find(name)
    if position is None:
        raise no_such_column(table.name, table.header, name)
    return source_column(table, book, Entry(name, name), position, ColumnType.LABEL)


def source_column(table: Table, book: Codebook, entry: Entry, position: int, wanted: ColumnType) -> SourceColumn:
    """The entry at this position, with its labels extended to the codes that a Stata or SPSS file has for them."""
    value_labels = table.value_labels.get(position, {})

    def with_codes(labels: Collection[str]) -> frozenset[str]:
        return frozenset(labels) | {code for code, label in value_labels.items() if key(label) in labels}

    missing, values = with_codes(entry.missing | book.missing), entry.values
    if values is not None:
        by_code = {code: values[key(label)] for code, label in value_labels.items() if key(label) in values}
        values = by_code | dict(values)
        # What an entry lists is an answer there, even if it means none elsewhere.
        missing = (missing - set(values)) | with_codes(entry.missing)
        wanted = ColumnType.LABEL
    entry = replace(entry, values=values, missing=missing)
    return SourceColumn(entry, position, table.header[position].strip(), wanted, value_labels)


def _find_options(table: Table, layout: Layout, book: Codebook) -> None:
    """Sets the options that the questions share. A column that only looks like ours must not become a candidate."""
    boxes = {question: set(layout.parts(question)) for question in QUESTIONS if layout.parts(question)}
    # DK is also a party, which the codebook's options can say. A plain word such as undecided never is.
    declared = (
        None if book.options is None else [each for each in book.options if len(each) <= 3 or not is_no_vote(each)]
    )
    layout.no_votes = sorted(
        {part for parts in boxes.values() for part in parts if is_no_vote(part)} - set(declared or ())
    )
    asked = {question: parts - set(layout.no_votes) for question, parts in boxes.items()}
    every = set(declared or ()).union(*asked.values())
    if len(every) > MAX_OPTIONS:
        cure = "Merge the smallest into other, or list stray columns under ignore in a codebook"
        raise BbcastError(f"there are over {MAX_OPTIONS} options", cure, table.where())
    # A question of one box, such as social_media, is the likeliest stray.
    for column in sorted(layout.sources, key=lambda column: len(asked.get(column.field, ())) != 1):
        if column.field in asked and (cause := _why_stray(column, asked, declared)):
            raise stray_option(cause, layout.source_of(column), every | {column.part}, table.where())
    layout.options = in_order(every)
    layout.options_unproven = declared is None and len(asked) == 1


def _why_stray(column: OurColumn, asked: dict[str, set[str]], declared: list[str] | None) -> str | None:
    option = column.part
    if option not in asked[column.field]:  # such as undecided
        return None if asked[column.field] else f"the {column.field} question has no box for an option"
    if declared is not None:
        return None if option in (*declared, OTHER) else f"{option} is not among the codebook's options"
    if len(asked[column.field]) == 1:
        return f"the {column.field} question has only this one box"
    lacking = [f"{question}_{option}" for question, parts in asked.items() if option not in parts]
    return f"the questions differ, as there is no {listed(lacking)}" if lacking and option != OTHER else None


def stray_option(cause: str, source: str, options: Iterable[str], header: str) -> BbcastError:
    admit = ", ".join(f'"{option}"' for option in in_order(options))
    cure = f'In a codebook (--map), drop it with ignore = ["{source}"] or admit it with options = [{admit}]'
    return BbcastError(cause, cure, f"{header}, column {source}")
