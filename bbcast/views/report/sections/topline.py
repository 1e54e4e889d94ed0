"""The poll's own answers, with crosstabs. Groups go down the page, which has room for any number of them."""

from collections.abc import Sequence
from dataclasses import replace

from bbcast.commands.topline import ALL
from bbcast.elections.options import OTHER
from bbcast.errors import counted, printable
from bbcast.settings.reading import QUESTIONS
from bbcast.views import crosstabs_words
from bbcast.views.crosstabs import SMALL_MARK, SMALL_NOTE, Crosstab, Crosstabs, Kind
from bbcast.views.formats import interval_name, sentences
from bbcast.views.report.charts.canvas import series
from bbcast.views.report.charts.rows import bars
from bbcast.views.report.content import Content
from bbcast.views.report.palette import BLUE, LIGHT_GREY, Style
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import in_words
from bbcast.views.report.tables import Column, Table
from bbcast.views.words import has_the_most

# A smaller group's figures would come close to showing what one person said.
_FEWEST_IN_A_GROUP = 10
_MAX_BARS = 25
_LONGEST_HEADING = 24


def section(content: Content) -> Section:
    tabs = content.topline
    if tabs is None or not tabs.questions(content.wave):
        return Section("")
    first, *others = tabs.questions(content.wave)
    with_crosstabs = [first, *(question for question in others if question not in QUESTIONS)]
    totals = [_totals(tabs, question, content.wave) for question in others if question in QUESTIONS]
    introduction = f"These are the poll's own figures, with no model, so they can differ from the {content.kind}."
    return Section(
        "What people said",
        [_question(content, tabs, question) for question in with_crosstabs],
        [sentences(introduction, crosstabs_words.headline(tabs, content.wave))],
        tables=totals,
    )


def answers_chart(tabs: Crosstabs, question: str, wave: str, colours: dict[str, str]) -> Exhibit:
    """The whole sample's answers as bars: those of likely voters, if the poll can tell them."""
    base = tabs.bases(question, wave)[-1]
    rows = tabs.shares(question, wave, base)
    if rows["share"].is_null().all():
        base = ALL
        rows = tabs.shares(question, wave, base)
    rows = rows[_order(tabs, question, rows["share"].to_list())]
    caption = f"Lines are {interval_name(tabs.details.level)}s, for sampling error alone."
    if rows.height > _MAX_BARS:
        rows = rows.sort("share", descending=True, maintain_order=True).head(_MAX_BARS)
        caption += f" The chart has the {_MAX_BARS} commonest answers."

    names = [tabs.option_name(question, option) for option in rows["option"]]
    fills = [colours.get(option, LIGHT_GREY) for option in rows["option"]] if question in QUESTIONS else []
    chart = bars(names, [series(Style("", BLUE), rows, "share", "low", "high")], fills)
    return Exhibit(
        tabs.title(question),
        has_the_most(names, rows["share"].to_list()),
        {f"Percent of {tabs.base_name(question, base)}": chart},
        sentences(caption, crosstabs_words.blanks_sentence(tabs, question, wave)),
        [],
    )


def _question(content: Content, tabs: Crosstabs, question: str) -> Exhibit:
    wave = content.wave
    if tabs.has_groups:
        crosstabs = [tabs.by_group(question, wave, base) for base in reversed(tabs.bases(question, wave))]
    else:
        crosstabs = [tabs.by_base(question, wave)]
    tables = [_table(_in_order(tabs, question, crosstab)) for crosstab in crosstabs]
    return replace(answers_chart(tabs, question, wave, content.colours), tables=tables)


def _totals(tabs: Crosstabs, question: str, wave: str) -> Table:
    crosstab = _in_order(tabs, question, tabs.by_base(question, wave))
    return _table(crosstab, crosstabs_words.blanks_sentence(tabs, question, wave))


def _order(tabs: Crosstabs, question: str, shares: Sequence[float | None]) -> list[int]:
    """The answers' positions, with many parties by size. A scale keeps its order, and the undecided come last."""
    parties = len([option for option in tabs.details.options if option != OTHER])
    if question not in QUESTIONS or parties <= 2:
        return list(range(len(shares)))
    by_size = sorted(range(parties), key=lambda position: -(shares[position] or 0))
    return [*by_size, *range(parties, len(shares))]


def _in_order(tabs: Crosstabs, question: str, crosstab: Crosstab) -> Crosstab:
    """The crosstab with its answers first, and then its margin and its base."""
    answers = [line for line in crosstab.lines if line.kind is Kind.SHARE]
    lines = [answers[position] for position in _order(tabs, question, [line.values[0] for line in answers])]
    for kind in (Kind.MARGIN, Kind.PEOPLE, Kind.ERROR):
        lines += [line for line in crosstab.lines if line.kind is kind]
    return crosstab._replace(lines=lines)


def _table(crosstab: Crosstab, note: str = "") -> Table:
    """The crosstab on its side: a row for each group."""
    shown, hidden = _large_enough(crosstab)
    names, subheadings, variable = [], {}, ""
    for row, position in enumerate(shown):
        heading = crosstab.headings[position]
        name = in_words(heading.label)
        names.append(name + SMALL_MARK if crosstab.small[position] else name)
        if heading.variable != variable:
            variable = heading.variable
            subheadings[row] = in_words(variable)

    columns = [Column("Percent", names, is_label=True)]
    for line in crosstab.lines:
        label = printable(line.label)
        if line.kind is Kind.MARGIN and len(label) > _LONGEST_HEADING:
            label, note = "Margin", sentences(note, f"The margin is {label}.")
        columns.append(Column(label, [line.text(position) for position in shown]))
    if any(crosstab.small[position] for position in shown):
        note = sentences(note, SMALL_NOTE)
    if hidden:
        note = sentences(note, f"Not shown: {counted(hidden, 'group')} of under {_FEWEST_IN_A_GROUP} respondents.")
    return Table(columns, crosstab.title, subheadings, note)


def _large_enough(crosstab: Crosstab) -> tuple[Sequence[int], int]:
    """The positions of the columns to show, and how many others have somebody in them."""
    respondents = next(line for line in crosstab.lines if line.kind is Kind.PEOPLE)
    shown, hidden = [], 0
    for position, people in enumerate(respondents.values):
        is_total = not crosstab.headings[position].variable
        if is_total or (people or 0) >= _FEWEST_IN_A_GROUP:
            shown.append(position)
        elif people:
            hidden += 1
    return shown, hidden
