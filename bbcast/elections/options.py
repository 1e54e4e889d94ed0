"""The options on the ballot: their order, and the margin between them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats
from bbcast.errors import BbcastError, UsageError, listed, quoted
from bbcast.io.text import name_key

OTHER = "other"
MAX_OPTIONS = 30

_NO_VOTE = re.compile(
    r"""(?x)
    (.*[_/(])? (undecided | unsure | not_(yet_)?(sure|decided) | (dont|don_t|do_not)_?know | refused?) ([_/),].*)?
    | (.*_)? (wont|won_t|wouldnt|wouldn_t|didnt|didn_t|(would|will|did)?not|no|non)
      _?(intend_to_|plan_to_)?vot(e|ers?|ing)
    | dk | dk[_/]?(na|ref|rf) | dnv | wnv | undec | uncertain | unknown | none | nobody
    | no_(one|answer|opinion|response) | abstain | abstention | prefer_not.* | havent_decided
    | stay_(at_)?home | neither | none_of_.* | skipped | blank
    | unentschlossen | wei(ss|ß)_nicht | nichtwähler | indécis | nsp | indecis(os?|i) | vet_(ej|inte|ikke) | weet_niet
    """
)


def option_name(text: str, aliases: Mapping[str, str]) -> str:
    return aliases.get(name_key(text), name_key(text))


def is_no_vote(option: str) -> bool:
    """Whether an option's name, such as `undecided` or `dont_know`, stands for people who back nobody."""
    words = name_key(option).replace("'", "")
    return _NO_VOTE.fullmatch(words) is not None


def in_order(options: Iterable[str]) -> list[str]:
    return sorted(set(options), key=lambda option: ({"dem": 0, "rep": 1, OTHER: 3}.get(option, 2), option))


class Margin(NamedTuple):
    """The first bloc's share minus the second's."""

    first: tuple[str, ...]
    second: tuple[str, ...]

    @property
    def sides(self) -> tuple[str, str]:
        return "+".join(self.first), "+".join(self.second)

    def signs(self, options: Sequence[str]) -> Floats:
        return np.array([(option in self.first) - (option in self.second) for option in options], np.float64)


def find_margin(given: str | None, options: Sequence[str], aliases: Mapping[str, str]) -> Margin | None:
    if given is None:
        main = ["dem", "rep"] if {"dem", "rep"} <= set(options) else [option for option in options if option != OTHER]
        return Margin((main[0],), (main[1],)) if len(main) == 2 else None
    blocs = [tuple(option_name(name, aliases) for name in bloc.split("+")) for bloc in given.split(",")]
    named = [option for bloc in blocs for option in bloc]
    if len(blocs) != 2 or "" in named or len(set(named)) < len(named):
        raise UsageError(
            f"--margin is {quoted(given)}", "Give two different options or blocs, as in yes,no or s+v,m+kd"
        )
    for option in named:
        if option not in options:
            raise BbcastError(
                f"--margin names {quoted(option)}, which is no option", f"Choose from {listed(options, 30)}"
            )
    return Margin(*blocs)
