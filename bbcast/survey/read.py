"""Files to a survey: its options, regions and waves."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from bbcast import progress
from bbcast.elections.options import MAX_OPTIONS, in_order
from bbcast.elections.presets import aliases, past_aliases
from bbcast.elections.regions import Regions
from bbcast.errors import BbcastError, listed
from bbcast.io.delimited import TOO_MANY_CELLS
from bbcast.io.problems import Log
from bbcast.io.sources import Inputs, find_sources
from bbcast.io.text import name_key
from bbcast.settings import Settings
from bbcast.settings.conditions import parse_conditions
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.carried import label_order, mapped_field, require_carried
from bbcast.survey.codebook import Codebook, load_codebook
from bbcast.survey.fields import FIELDS, OPTIONS, Holds, OurColumn, fields_read_by, our_column
from bbcast.survey.file_reader import FileReader
from bbcast.survey.filters import Filter
from bbcast.survey.layout import Layout, no_such_source
from bbcast.survey.levels import Levels, settle_level, settle_past_vote
from bbcast.survey.respondents import Respondents, join
from bbcast.survey.wave import Wave, export_column
from bbcast.survey.waves import Parts, make_waves


class Survey(NamedTuple):
    options: list[str]
    regions: Regions
    waves: list[Wave]
    ordered: bool  # whether anything settles which wave is the latest
    no_votes: list[str]  # boxes such as undecided, which the frames have but no forecast counts
    unplaced: Counter[str]  # the rows that belong to no wave, by reason. A lone wave's tally has them instead
    codebook: Codebook
    label_order: dict[str, list[str]]  # of each of the export's columns that was asked for
    wording: dict[str, str]  # of the questions that have one, by their column
    topline: "Survey | None" = None  # the same waves with everyone, where that was asked for too


def read_survey(
    inputs: Inputs,
    settings: Settings,
    extras: Collection[str],
    levels: Levels,
    log: Log,
    layouts: list[Layout],
    *,
    columns: Collection[str] = (),
    everyone: bool = False,
    needs_question: bool = True,
    for_topline: Collection[str] | None = None,
) -> Survey:
    """The waves in these files, with the fields that every command reads, the `extras` and the export's `columns`.

    `layouts` gains how each file was understood, even if reading then fails. With `everyone`, those who have no
    answer or no region stay in the waves, and without `needs_question` a file may lack all three questions.

    With `for_topline`, the same reading also gives the survey's `topline`: its waves with everyone, and with those of
    these columns that can be read.
    """
    book = load_codebook(settings.map, aliases(settings.election))
    keep = Filter([*book.keep, *parse_conditions(settings.where)], book, past_aliases(settings.election))
    spare = for_topline or ()
    fields = _fields(settings, {*extras, *_mapped_fields(columns, book)})
    all_fields = fields | _mapped_fields(spare, book)
    reader = FileReader(
        settings, book, keep, all_fields, columns, spare, levels, everyone, needs_question, log, layouts
    )
    respondents = join([reader.read(source) for source in find_sources(inputs, log)])
    keep.finish(int(respondents.kept.sum()), log)
    _require_sources(book, fields, layouts)
    require_carried(columns, book, layouts)

    progress.now("Checking the waves")
    if for_topline is None:
        return _survey(reader, respondents, columns)
    topline_fields = _fields(settings, fields_read_by("topline") | _mapped_fields(spare, book))
    for_everyone = _copy(respondents, topline_fields, spare)
    respondents = _copy(respondents, fields, columns)
    survey = _survey(reader, respondents, columns)
    # Its problems are those of the same cells, and must not be counted twice.
    own_log = Log(spare=topline_fields - fields_read_by("*"), problems=list(log.problems))
    try:
        topline = _survey(replace(reader, levels={}, everyone=True, log=own_log), for_everyone, spare)
    except BbcastError as error:
        log.warn(f"There is no topline: {error.cause}.")
        return survey
    return survey._replace(topline=topline)


def _mapped_fields(columns: Collection[str], book: Codebook) -> set[str]:
    return {field for name in columns if (field := mapped_field(name, book))}


def _copy(respondents: Respondents, fields: Collection[str], columns: Collection[str]) -> Respondents:
    """The same rows with only these fields and columns of the export, free to be changed on their own."""
    wanted = {*fields, *map(export_column, columns)}
    names = [name for name in respondents.frame.columns if (our_column(name) or OurColumn(name)).field in wanted]
    flagged = {name: list(found) for name, found in respondents.flagged.items() if name in fields}
    return Respondents(respondents.files, respondents.frame.select(names), flagged, dict(respondents.left_out))


def _fields(settings: Settings, extras: Collection[str]) -> set[str]:
    fields = fields_read_by("*") | set(extras)
    if settings.every:
        fields.remove("wave")
    if settings.weighting == "none":
        fields.discard("weight")
    return fields


def _survey(reader: FileReader, respondents: Respondents, columns: Collection[str]) -> Survey:
    """The rows of all the files, cut into waves."""
    settings, book, layouts, levels, log = reader.settings, reader.book, reader.layouts, reader.levels, reader.log
    options = _shared_options(layouts, log)
    no_votes = sorted({name for layout in layouts for name in layout.no_votes})
    if no_votes and not reader.everyone:
        log.note(f"No forecast counts the answers under {listed(no_votes)}, which stand for no candidate.")
    parts = _add_missing_boxes(respondents, options, no_votes, levels)
    settle_past_vote(respondents, options, past_aliases(settings.election))
    for field in FIELDS.values():
        if field.holds is Holds.LEVEL and field.levels in levels:
            settle_level(respondents, field.name, levels[field.levels])
    picked = reader.keep.picks_waves
    regions, waves, ordered, unplaced = make_waves(respondents, parts, reader.everyone, picked, settings, log)

    files = {layout.file for layout in layouts}
    too_long = [each for each in log.problems if each.kind is TOO_MANY_CELLS and each.file in files]
    unplaced += Counter({"more cells than the header": sum(len(each.lines) for each in too_long)})
    if len(waves) == 1:
        waves[0].tally.rows += unplaced.total()
        waves[0].tally.left_out += unplaced
        unplaced = Counter()
    book.poll = book.poll.with_headers(layouts)
    orders = {name: label_order(name, book, layouts) for name in columns}
    wording = _wording([*QUESTIONS, *columns], book, layouts)
    return Survey(options, regions, waves, ordered, no_votes, unplaced, book, orders, wording)


def _wording(names: Sequence[str], book: Codebook, layouts: Sequence[Layout]) -> dict[str, str]:
    """The codebook's, or else that of the last file that gives one."""
    wording = {name: text for layout in layouts for name, text in layout.wording.items()}
    for name in names:
        entries = [entry for ours, each in book.entries.items() if ours.field == name for entry in each]
        for column in [*(entry.source for entry in entries if entry.source), name]:
            if text := book.poll.wording.get(name_key(column)):
                wording[name] = text
    return wording


def _require_sources(book: Codebook, fields: Collection[str], layouts: Sequence[Layout]) -> None:
    """A question that only some waves ask must still be in one file."""
    for column, entries in book.entries.items():
        is_wanted = column.field in fields and FIELDS[column.field].occasional
        if is_wanted and not any(column in layout.sources for layout in layouts):
            raise no_such_source(book, entries[0], listed([layout.file for layout in layouts], 3))


def _shared_options(layouts: Sequence[Layout], log: Log) -> list[str]:
    options = in_order(option for layout in layouts for option in layout.options)
    if len(options) > MAX_OPTIONS:
        raise BbcastError(f"the files have over {MAX_OPTIONS} options in all", "Merge the smallest into other")
    for layout in layouts:
        if lacking := [option for option in options if option not in layout.options]:
            log.note(f"{layout.file} has no option {listed(lacking)}, which counts 0 there.")
    return options


def _add_missing_boxes(respondents: Respondents, options: list[str], no_votes: list[str], levels: Levels) -> Parts:
    """Gives every field a box for each of its parts, in every file's rows. Returns those parts."""
    parts, boxes = {}, []
    for field in FIELDS.values():
        if not field.has_parts:
            continue
        names = options if field.levels == OPTIONS else [name_key(level) for level in levels.get(field.levels, ())]
        parts[field.name] = names
        if field.name not in respondents:
            continue
        for part in [*names, *no_votes] if field.name in QUESTIONS else names:
            name = str(OurColumn(field.name, part))
            is_shares = field.holds is Holds.SHARES
            if name not in respondents:
                boxes.append(pl.lit(0 if is_shares else None, pl.Int16).alias(name))
            elif is_shares and respondents.frame[name].has_nulls():
                boxes.append(pl.col(name).fill_null(0))
    respondents.frame = respondents.frame.with_columns(boxes)
    return parts
