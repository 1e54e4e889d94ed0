"""A topline laid out as a pollster's crosstabs, for any view: answers down, groups across, bases on top."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import polars as pl

from bbcast.commands.topline import ALL, LIKELY, topline_details
from bbcast.io.text import name_key
from bbcast.result import Result
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.crosstab import SMALL_BASE, margin_of_error
from bbcast.views.formats import number, p_value, plus_minus, signed, whole

SMALL_MARK = "*"
SMALL_NOTE = f"{SMALL_MARK} A small base, of under {SMALL_BASE} effective people: read it as a rough guide."
BASE_NAMES = {ALL: "all respondents", LIKELY: "likely voters"}
_TITLES = {"own": "Own vote", "social": "Social circle's vote", "winner": "Expected result in the state"}
_TITLES_WITHOUT_A_VOTE = {"own": "Own answer", "social": "Social circle's answer", "winner": "Expected where they live"}


class Kind(Enum):
    """What a line's numbers are."""

    PEOPLE = auto()
    ERROR = auto()  # a margin of error, in points
    SHARE = auto()  # in percent
    MARGIN = auto()  # in points
    P_VALUE = auto()


_FORMATS: dict[Kind, Callable[[float | None], str]] = {
    Kind.PEOPLE: whole,
    Kind.ERROR: plus_minus,
    Kind.SHARE: number,
    Kind.MARGIN: signed,
    Kind.P_VALUE: p_value,
}


class Line(NamedTuple):
    label: str
    kind: Kind
    values: list[float | None]  # one for each column, or None where there is no figure

    def text(self, position: int) -> str:
        """One column's figure, as it is printed."""
        return _FORMATS[self.kind](self.values[position])


class Heading(NamedTuple):
    variable: str  # the same over neighbouring columns; empty over the total
    label: str


class Crosstab(NamedTuple):
    title: str
    headings: list[Heading]
    small: list[bool]  # whether each column's base is small
    lines: list[Line]  # the bases, then the answers, then the margin


class _Place(NamedTuple):
    """Which rows of the tables fill a column."""

    wave: str
    base: str
    variable: str = ALL
    group: str = ALL


_Rows = dict[_Place, list[dict[str, Any]]]


class Crosstabs:
    """The crosstabs of a `topline` result."""

    def __init__(self, result: Result) -> None:
        self.tables = result
        self.details = topline_details(result)
        self.waves: list[str] = result["sample"]["wave"].to_list()
        self.latest_wave: str = result["topline"]["wave"][-1]  # of those that have an answer
        # Waves are laid side by side in any case, by `by_wave`.
        self._groups = {name: groups for name, groups in self.details.groups.items() if name != "wave"}

    @property
    def has_groups(self) -> bool:
        return bool(self._groups)

    def questions(self, wave: str | None = None) -> list[str]:
        """Those of one wave, or of any."""
        totals = self.tables["topline"] if wave is None else self.tables["topline"].filter(wave=wave)
        return totals["question"].unique(maintain_order=True).to_list()

    def bases(self, question: str, wave: str | None = None) -> list[str]:
        """The question's bases in one wave, or in any. Empty where it was not asked."""
        rows = self.tables["topline"].filter(question=question)
        rows = rows if wave is None else rows.filter(wave=wave)
        return rows["base"].unique(maintain_order=True).to_list()

    def title(self, question: str) -> str:
        titles = _TITLES_WITHOUT_A_VOTE if {"yes", "no"} <= set(self.details.options) else _TITLES
        return self.details.wording.get(question) or titles.get(question, question)

    def option_name(self, question: str, option: str) -> str:
        """An answer as readers see it. The codebook's names are this election's, so not for a past vote or a race."""
        poll = self.details.poll
        if question in QUESTIONS:
            return poll.name(option)
        spelling = poll.spellings.get(option, option)
        return spelling if name_key(question) == "past_vote" and name_key(spelling) == option else option

    def base_name(self, question: str, base: str) -> str:
        if question == "social" and base == LIKELY:
            return "contacts likely to vote"
        return BASE_NAMES[base]

    def title_with_base(self, question: str, base: str) -> str:
        title, base_name = self.title(question), self.base_name(question, base)
        return f"{title} ({base_name})" if title.endswith(("?", ".", ":")) else f"{title}, {base_name}"

    def margin_name(self, question: str) -> str:
        return " minus ".join(self.option_name(question, side) for side in self.details.sides)

    def sample(self, wave: str) -> dict[str, Any]:
        """A wave's row of the sample table."""
        return self.tables["sample"].filter(wave=wave).row(0, named=True)

    def shares(self, question: str, wave: str, base: str) -> pl.DataFrame:
        """The whole sample's row for each answer."""
        return self.tables["topline"].filter(wave=wave, question=question, base=base, variable=ALL)

    def by_base(self, question: str, wave: str) -> Crosstab:
        """The whole sample's answers, with a column for each base."""
        bases = self.bases(question, wave)
        columns = {_Place(wave, base): Heading("", self.base_name(question, base).capitalize()) for base in bases}
        return self._crosstab(self.title(question), question, columns)

    def by_group(self, question: str, wave: str, base: str) -> Crosstab:
        """The answers of the total and of each group. Every wave has the same columns, though some may be empty."""
        # A question broken down by itself says nothing.
        columns = {place: each for place, each in self._banner(wave, base).items() if each.variable != question}
        return self._crosstab(self.title_with_base(question, base), question, columns)

    def by_wave(self, question: str, base: str) -> Crosstab:
        """The whole sample's answers, with a column for each wave."""
        columns = {_Place(wave, base): Heading("wave", wave) for wave in self.waves}
        return self._crosstab(self.title_with_base(question, base), question, columns)

    def profile(self, wave: str) -> Crosstab:
        """Who the sample is: each group's size, and its weighted share of those who have a group."""
        columns = self._banner(wave, ALL)
        places = list(columns)
        groups = _by_place(self.tables["groups"].filter(_is_among(places)))
        lines = [
            *self._base_lines(places, groups),
            Line("Weighted share", Kind.SHARE, _values(groups, places, "share")),
        ]
        return Crosstab(f"The sample, {BASE_NAMES[ALL]}", list(columns.values()), _small(groups, places), lines)

    def blanks(self, question: str, wave: str) -> int:
        """How many respondents are outside the question's base, having given no valid answer."""
        everyone = self.tables["groups"].filter(wave=wave, base=ALL, variable=ALL)["n"][0]
        return int(everyone - self.shares(question, wave, ALL)["n"][0])

    def _banner(self, wave: str, base: str) -> dict[_Place, Heading]:
        columns = {_Place(wave, base): Heading("", "Total")}
        for variable, groups in self._groups.items():
            for group in groups:
                columns[_Place(wave, base, variable, group)] = Heading(variable, self.option_name(variable, group))
        return columns

    def _crosstab(self, title: str, question: str, columns: dict[_Place, Heading]) -> Crosstab:
        places = list(columns)
        is_wanted = (pl.col("question") == question) & _is_among(places)
        shares = _by_place(self.tables["topline"].filter(is_wanted))
        margins = _by_place(self.tables["margins"].filter(is_wanted))

        lines = self._base_lines(places, shares)
        options = [row["option"] for row in next(iter(shares.values()))]
        for position, option in enumerate(options):
            values = _values(shares, places, "share", position)
            lines.append(Line(self.option_name(question, option), Kind.SHARE, values))
        small = _small(shares, places)
        if margins:
            lines += self._margin_lines(question, places, margins, small)
        return Crosstab(title, list(columns.values()), small, lines)

    def _base_lines(self, places: Sequence[_Place], rows: _Rows) -> list[Line]:
        effective = _values(rows, places, "effective_n")
        errors = [100 * margin_of_error(size, self.details.level) if size else None for size in effective]
        return [
            Line("Respondents", Kind.PEOPLE, _values(rows, places, "n")),
            Line("Effective size", Kind.PEOPLE, effective),
            Line("Margin of error", Kind.ERROR, errors),
        ]

    def _margin_lines(
        self, question: str, places: Sequence[_Place], margins: _Rows, small: Sequence[bool]
    ) -> list[Line]:
        lines = [Line(self.margin_name(question), Kind.MARGIN, _values(margins, places, "margin"))]
        # A small base misjudges its own error, so its p-value would mislead.
        p_values = [None if is_small else p for p, is_small in zip(_values(margins, places, "p"), small, strict=True)]
        if any(p is not None for p in p_values):
            lines.append(Line("p against the rest", Kind.P_VALUE, p_values))
        return lines


def _is_among(places: Sequence[_Place]) -> pl.Expr:
    """Passes at least the rows of these places."""
    return pl.all_horizontal(
        pl.col(name).is_in(list({getattr(place, name) for place in places})) for name in ("wave", "base", "variable")
    )


def _by_place(table: pl.DataFrame) -> _Rows:
    rows: _Rows = defaultdict(list)
    for row in table.iter_rows(named=True):
        rows[_Place(row["wave"], row["base"], row["variable"], row["group"])].append(row)
    return dict(rows)


def _values(rows: _Rows, places: Sequence[_Place], column: str, position: int = 0) -> list[float | None]:
    return [rows[place][position][column] if place in rows else None for place in places]


def _small(rows: _Rows, places: Sequence[_Place]) -> list[bool]:
    return [bool(flag) for flag in _values(rows, places, "small")]
