"""A codebook's [poll] table: what readers are told about the poll, and the options' names and colours."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from bbcast.elections.options import option_name
from bbcast.errors import BbcastError, listed, printable, quoted
from bbcast.io.text import name_key
from bbcast.settings.reading import QUESTIONS

if TYPE_CHECKING:
    from bbcast.survey.layout import Layout

Bloc = frozenset[str]  # of options. A lone option is a bloc of one

FACTS = ("title", "sponsor", "pollster", "population", "sampling", "mode")
_LONGEST_FACT = 1000
LONGEST_NAME = 80


@dataclass(frozen=True)
class Poll:
    """A fact that the codebook doesn't give is empty. All text is on one line, and is not yet escaped for a page."""

    title: str = ""
    sponsor: str = ""
    pollster: str = ""
    population: str = ""
    sampling: str = ""
    mode: str = ""
    names: Mapping[Bloc, str] = field(default_factory=dict)
    colours: Mapping[Bloc, str] = field(default_factory=dict)  # each as #rrggbb
    spellings: Mapping[str, str] = field(default_factory=dict)  # of each option, in the codebook or a header
    wording: Mapping[str, str] = field(default_factory=dict)  # of questions, by their column's name_key

    def name(self, option: str) -> str:
        """What readers see for an option, or a bloc such as `s+v`: its [poll] name, or else the user's spelling."""
        parts = option.split("+")
        if frozenset(parts) in self.names:
            return self.names[frozenset(parts)]
        if len(parts) == 1 or option in self.spellings:
            return self.spellings.get(option, option)
        return "+".join(self.name(part) for part in parts)

    def colour(self, option: str) -> str | None:
        """The colour that [poll] gives an option or a bloc, if any."""
        return self.colours.get(frozenset(option.split("+")))

    def with_headers(self, layouts: Iterable["Layout"]) -> "Poll":
        """This poll, with the files' spellings of the options that the codebook doesn't spell."""
        spellings = dict(self.spellings)
        for layout in layouts:
            for question in QUESTIONS:
                for option, sources in layout.parts(question).items():
                    if sources and option not in spellings:
                        spellings[option] = box_spelling(sources[0].name)
        return replace(self, spellings=spellings)

    def unknown_options(self, options: Iterable[str]) -> list[str]:
        """The options that [poll] names or colours but the run lacks, which may be misspelt."""
        described = {option for bloc in [*self.names, *self.colours] for option in bloc}
        return sorted(described - set(options))


def box_spelling(column: str) -> str:
    """The option as a box's name spells it: `SD` for `own_SD`."""
    words = re.split(r"[\s\-._]+", column.strip(" -._"), maxsplit=1)
    return printable(words[-1])


def parse_poll(written: Any, aliases: Mapping[str, str]) -> Poll:
    """The checked record of a [poll] table."""
    if not isinstance(written, dict):
        raise BbcastError("this must be a table", 'Write [poll], and below it lines such as title = "..."')
    facts: dict[str, str] = {}
    names: dict[Bloc, str] = {}
    colours: dict[Bloc, str] = {}
    wording: dict[str, str] = {}
    for spelled, value in written.items():
        setting = name_key(spelled)
        if setting in FACTS:
            facts[setting] = _text(setting, value, _LONGEST_FACT)
        elif setting == "names":
            _add_by_bloc(names, setting, value, aliases, _name)
        elif setting in ("colours", "colors"):
            _add_by_bloc(colours, setting, value, aliases, _colour)
        elif setting == "wording":
            wording = _wording(value)
        else:
            cure = (
                f"Use {listed([*FACTS, 'names', 'colours', 'wording'], 9)}, and put plain keys above the first [table]"
            )
            raise BbcastError(f"{quoted(spelled)} has no meaning here", cure)
    return Poll(**facts, names=names, colours=colours, wording=wording, spellings={})


def _wording(written: Any) -> dict[str, str]:
    if not isinstance(written, dict):
        raise BbcastError("wording must be a table", 'Write [poll.wording], and below it lines such as Q6 = "..."')
    return {
        name_key(column): _text(f"the wording of {quoted(column)}", text, _LONGEST_FACT)
        for column, text in written.items()
    }


def _add_by_bloc(
    table: dict[Bloc, str], setting: str, written: Any, aliases: Mapping[str, str], parse: Callable[[str, Any], str]
) -> None:
    if not isinstance(written, dict):
        raise BbcastError(f"{setting} must be a table", f"Write [poll.{setting}], and below it a line per option")
    for spelled, value in written.items():
        bloc = frozenset(option_name(part, aliases) for part in spelled.split("+"))
        if "" in bloc:
            raise BbcastError(f"{quoted(spelled)} is no option or bloc", 'Write an option, or a bloc as "s+v+mp"')
        if bloc in table:
            raise BbcastError(f"{quoted(spelled)} is given twice under {setting}", "Keep one")
        table[bloc] = parse(spelled, value)


def _text(what: str, value: Any, longest: int) -> str:
    if not isinstance(value, str):
        raise BbcastError(f"{what} must be text", "Put it in quotes")
    if len(value) > longest:
        raise BbcastError(f"{what} has over {longest:,} characters", "Shorten it")
    return printable(" ".join(value.split()))


def _name(option: str, value: Any) -> str:
    name = _text(f"the name of {quoted(option)}", value, LONGEST_NAME)
    if not name:
        raise BbcastError(f"the name of {quoted(option)} is empty", "Give one, or delete the line")
    return name


def _colour(option: str, value: Any) -> str:
    """The colour as #rrggbb, so that nothing else can reach a style sheet."""
    colour = _text(f"the colour of {quoted(option)}", value, LONGEST_NAME).lower()
    if re.fullmatch(r"#[0-9a-f]{6}", colour):
        return colour
    if re.fullmatch(r"#[0-9a-f]{3}", colour):
        return "#" + "".join(digit + digit for digit in colour[1:])
    from matplotlib.colors import CSS4_COLORS

    if colour not in CSS4_COLORS:
        cause = f"{quoted(value)}, given for {quoted(option)}, is no colour"
        raise BbcastError(cause, 'Write it as "#1769aa", or by a CSS name such as "navy"')
    return str(CSS4_COLORS[colour]).lower()
