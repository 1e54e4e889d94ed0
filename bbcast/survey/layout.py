"""Which column of one file feeds which of ours, from its header and the codebook."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bbcast.elections.options import MAX_OPTIONS, OTHER, in_order
from bbcast.errors import BbcastError, listed, quoted
from bbcast.io.header import Wanted
from bbcast.io.problems import Log
from bbcast.io.table import ColumnType, Table
from bbcast.io.text import key, name_key
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.codebook import Codebook, Entry
from bbcast.survey.fields import CIRCLES, LABELLED, REASONS, TURNOUTS, Column, our_column

# Asked in some waves only, so a file may lack the codebook's columns for them.
OCCASIONAL = (*REASONS, *CIRCLES, *CIRCLES.values(), "contacts", "past_vote")


class Feed(NamedTuple):
    """A codebook entry, found in a file."""

    entry: Entry
    position: int
    column: str  # as the file spells it
    how: ColumnType


@dataclass
class Layout:
    file: str
    header: list[str]
    feeds: dict[Column, list[Feed]] = field(default_factory=dict)  # no feed: the box takes the rest
    options: list[str] = field(default_factory=list)
    options_unproven: bool = False  # neither a second question nor the codebook vouches for them

    @property
    def requests(self) -> list[tuple[int, ColumnType]]:
        return [(feed.position, feed.how) for feeds in self.feeds.values() for feed in feeds]

    def parts(self, name: str) -> dict[str, list[Feed]]:
        return {column.part: feeds for column, feeds in self.feeds.items() if column.field == name}

    def turnout(self, question: str) -> list[Feed]:
        return self.feeds.get(Column(TURNOUTS[question]), []) if question in TURNOUTS else []

    def source_of(self, column: Column) -> str:
        return self.feeds[column][0].column if self.feeds.get(column) else str(column)


def header_score(book: Codebook) -> Wanted:
    """The codebook's own names outweigh ours, which a row of question wording can hold by chance."""
    sources = book.sources

    def score(name: str) -> int:
        if name_key(name) in sources:
            return 100
        ours = our_column(name)
        return 0 if ours is None else 2 if ours.field in QUESTIONS else 1

    return score


def find_layout(table: Table, book: Codebook, aliases: Mapping[str, str], fields: Collection[str], log: Log) -> Layout:
    layout = Layout(table.name, table.header)
    for column, entries in book.entries.items():
        if column.field not in fields:
            continue
        found = [(entry, table.find(entry.source)) for entry in entries if entry.source is not None]
        absent = [entry for entry, position in found if position is None]
        if absent and column.field not in OCCASIONAL:
            raise no_such_source(book, absent[0], table.name)
        if len(absent) < len(entries):
            layout.feeds[column] = [_feed(table, book, column, entry, i) for entry, i in found if i is not None]

    sources = book.sources
    for position, name in enumerate(table.header):
        ours = our_column(name)
        if ours is None or ours.field not in fields or name_key(name) in book.ignore:
            continue
        ours = ours._replace(part=aliases.get(ours.part, ours.part))
        if ours in book.entries or ours.field in book.whole_questions or (ours.part and name_key(name) in sources):
            continue
        with log.sparing(ours.field):
            if ours in layout.feeds:
                raise table.named_twice(layout.feeds.pop(ours)[0].position, position)
            layout.feeds[ours] = [_feed(table, book, ours, Entry(str(ours), name), position)]
    _check_rests(layout, book)
    layout.options = _options(table, layout, book)
    layout.options_unproven = book.options is None and sum(bool(layout.parts(each)) for each in QUESTIONS) == 1
    return layout


def _check_rests(layout: Layout, book: Codebook) -> None:
    for column in [column for column, feeds in layout.feeds.items() if not feeds]:
        others = [feeds for part, feeds in layout.parts(column.field).items() if part != column.part]
        if not others and column.field in OCCASIONAL:
            del layout.feeds[column]
        elif not others:
            raise book.error(
                book.entries[column][0].key, f"{layout.file} has no other box of this question", "Name them"
            )
        elif not all(others):
            raise book.error(book.entries[column][0].key, "only one box can take the rest", "Name the others' columns")


def no_such_source(book: Codebook, entry: Entry, files: str) -> BbcastError:
    cause = f"there is no column {quoted(entry.source or '')} in {files}"
    return book.error(entry.key, cause, "Spell it as the header does")


def _feed(table: Table, book: Codebook, column: Column, entry: Entry, position: int) -> Feed:
    """With the codebook's labels extended to the codes that a Stata or SPSS file holds for them."""
    labels = {code: key(label) for code, label in table.value_labels.get(position, {}).items()}
    missing = entry.missing | book.missing
    missing |= {code for code, label in labels.items() if label in missing}
    values = entry.values
    if values is not None:
        # What an entry lists is an answer there, even if it means none elsewhere.
        values = {code: values[label] for code, label in labels.items() if label in values} | dict(values)
        missing -= set(values) - entry.missing - {code for code, label in labels.items() if label in entry.missing}
    is_label = values is not None or column.field in LABELLED
    how = (
        ColumnType.LABEL
        if is_label
        else {"id": ColumnType.ID, "date": ColumnType.RAW, "weight": ColumnType.AMOUNT}.get(
            column.field, ColumnType.NUMBER
        )
    )
    return Feed(replace(entry, values=values, missing=missing), position, table.header[position].strip(), how)


def _options(table: Table, layout: Layout, book: Codebook) -> list[str]:
    """The options that the questions share. A column that only looks like ours must not become a candidate."""
    asked = {question: set(parts) for question in QUESTIONS if (parts := layout.parts(question))}
    every = set(book.options or ()).union(*asked.values())
    if len(every) > MAX_OPTIONS:
        cure = "Merge the smallest into other, or list stray columns under ignore in a codebook"
        raise BbcastError(f"there are over {MAX_OPTIONS} options", cure, table.where())
    # A question of one box, such as social_media, is the likeliest stray.
    for column in sorted(layout.feeds, key=lambda column: len(asked.get(column.field, ())) != 1):
        if asked and (cause := _why_stray(column, asked, book.options)):
            raise stray_option(cause, layout.source_of(column), every | {column.part}, table.where())
    return in_order(every)


def _why_stray(column: Column, asked: dict[str, set[str]], declared: list[str] | None) -> str | None:
    option = column.part
    if column.field not in QUESTIONS:
        return None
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
