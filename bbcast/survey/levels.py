"""Labels that name an option, an age band or another demographic level."""

import re
from collections.abc import Callable, Mapping, Sequence

import polars as pl

from bbcast.elections.options import OTHER, is_no_vote, option_name
from bbcast.io.labels import map_labels
from bbcast.io.text import key, name_key
from bbcast.survey import kinds
from bbcast.survey.respondents import Respondents, flag

Levels = Mapping[str, Sequence[str]]  # by demographic variable

DID_NOT_VOTE = "none"
OLDEST = 120


def settle_past_vote(respondents: Respondents, options: Sequence[str], aliases: Mapping[str, str]) -> None:
    """Makes `past_vote` an enum of the options, then `other` and `none`."""
    levels = list(dict.fromkeys([*options, OTHER, DID_NOT_VOTE]))

    def find(label: str) -> str | None:
        option = option_name(label, aliases)
        if option in levels:
            return option
        return DID_NOT_VOTE if is_no_vote(option) else None

    _settle(respondents, "past_vote", levels, find)


def settle_level(respondents: Respondents, name: str, levels: Sequence[str]) -> None:
    """Makes a demographic field an enum of its levels."""
    _settle(respondents, name, levels, lambda label: find_level(label, levels))


def find_level(label: str, levels: Sequence[str]) -> str | None:
    """The level that a label names, or the band that holds so many years."""
    for level in levels:
        if name_key(level) == name_key(label):
            return level
    if not re.fullmatch(r"\d{1,3}(\.\d+)?", key(label)):
        return None
    return next((level for level in levels if in_band(int(float(key(label))), level)), None)


def in_band(years: int, band: str) -> bool:
    """Whether a band such as `18-29` or `70+` holds this age."""
    found = re.fullmatch(r"(\d+)(?:_(\d+)|_?\+)", name_key(band))
    return found is not None and int(found[1]) <= years <= min(int(found[2] or OLDEST), OLDEST)


def _settle(respondents: Respondents, name: str, levels: Sequence[str], find: Callable[[str], str | None]) -> None:
    if name not in respondents:
        return
    labels = respondents.frame[name]
    settled = map_labels(labels, lambda label: find(label) if label else None, pl.Enum(levels))
    respondents.flag(name, flag(kinds.NO_LEVEL, labels.is_not_null() & settled.is_null(), labels))
    respondents.set(name, settled)
