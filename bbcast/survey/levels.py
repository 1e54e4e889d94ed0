"""Labels that name an option, an age band or a level of education, as indices."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from bbcast.elections.options import OTHER, option_name
from bbcast.io.text import key, name_key
from bbcast.survey import kinds
from bbcast.survey.responses import Responses

NO_ANSWER, _UNKNOWN = -1, -2


def add_past_vote(responses: Responses, options: Sequence[str], aliases: Mapping[str, str]) -> None:
    index = dict.fromkeys(["none", OTHER], NO_ANSWER) | {option: position for position, option in enumerate(options)}
    _add_indices(responses, "past_vote", lambda text: index.get(option_name(text, aliases), _UNKNOWN))


def add_level(responses: Responses, variable: str, levels: Sequence[str]) -> None:
    index = {name_key(level): position for position, level in enumerate(levels)}

    def find(text: str) -> int:
        if variable == "age" and re.fullmatch(r"\d{1,3}(\.\d+)?", key(text)) and name_key(text) not in index:
            return next((i for i, level in enumerate(levels) if _in_band(int(float(key(text))), level)), _UNKNOWN)
        return index.get(name_key(text), _UNKNOWN)

    _add_indices(responses, variable, find)


def _in_band(years: int, band: str) -> bool:
    found = re.fullmatch(r"(\d+)(?:_(\d+)|_?\+)", name_key(band))
    return found is not None and int(found[1]) <= years <= min(int(found[2]) if found[2] else math.inf, 120)


def _add_indices(responses: Responses, name: str, find: Callable[[str], int]) -> None:
    if labels := responses.labels.get(name):
        indices = labels.map(lambda text: find(text) if text else NO_ANSWER, np.int16)
        unknown = np.flatnonzero(indices == _UNKNOWN)
        responses.flag(kinds.NO_LEVEL, name, unknown, labels.at(unknown))
        responses.arrays[name] = np.maximum(indices, NO_ANSWER)
