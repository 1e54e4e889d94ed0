"""The options of `topline`."""

from collections.abc import Sequence
from dataclasses import dataclass

from bbcast.settings.election import ELECTION, ELECTIONS, ElectionOptions
from bbcast.settings.options import Input, Options, as_list, option, same_as

CROSSTABS = "Crosstabs"


@dataclass(frozen=True)
class ToplineOptions(Options):
    by: "str | Sequence[str] | None" = option(
        None, CROSSTABS, "COLUMNS", "Break the answers down by these columns, as in sex,age,state."
    )
    question: "str | Sequence[str] | None" = option(
        None, CROSSTABS, "COLUMNS", "Also tabulate these columns of labels, as in approve."
    )
    level: float = option(95.0, CROSSTABS, "PERCENT", "The level of intervals and margins of error.", (), (1, 99.99))
    weighting: str = option(
        "auto", CROSSTABS, "HOW", "auto uses the survey weights, and none leaves them out.", ("auto", "none")
    )
    election: str | None = option(
        None, ELECTION, "NAME", "Read this election's candidates, such as biden, as dem and rep.", ELECTIONS
    )
    margin: str | None = same_as(ElectionOptions, "margin")
    demographics: "Input | None" = option(
        None, ELECTION, "FILE", "Take the age bands from this table of state, variable, level and share."
    )


def column_names(given: str | Sequence[str] | None) -> list[str]:
    """The names in `sex,age` or in a list of such texts. A comma within a sentence belongs to the name."""
    names = []
    for text in as_list(given):
        pieces = [piece.strip() for piece in text.split(",")]
        is_sentence = ", " in text and any(" " in piece for piece in pieces)
        names += [text.strip()] if is_sentence else pieces
    return [name for name in names if name]
