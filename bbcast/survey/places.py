"""Which regions a run has, and each row's."""

import numpy as np

from bbcast.arrays import Bools, Ints
from bbcast.elections.align import NOT_A_STATE
from bbcast.elections.regions import MAX_REGIONS, WHOLE, Regions, is_nation, too_many_regions, us_state
from bbcast.errors import BbcastError, place, quoted
from bbcast.io.text import is_number
from bbcast.settings import Settings
from bbcast.survey import kinds
from bbcast.survey.fields import Column
from bbcast.survey.responses import Responses

NO_REGION = -1


def assign_regions(responses: Responses, counted: Bools, settings: Settings) -> tuple[Regions, Ints]:
    """Only `counted` rows make a region."""
    lacking = [file.layout.file for file in responses.files if Column("state") not in file.layout.feeds]
    if 0 < len(lacking) < len(responses.files):
        raise BbcastError(
            "there is no state column, though other files have one", "Add it, or give --state", lacking[0]
        )
    if lacking:
        return Regions([WHOLE]), np.zeros(len(responses), np.int16)

    labels = responses.labels["state"]
    if np.count_nonzero(labels.counts(counted)) > 10 * MAX_REGIONS:  # more than spellings could explain
        raise too_many_regions(_state_column(responses))
    commonest = labels.spellings(counted)
    if commonest and all(map(is_nation, commonest)):
        return Regions([WHOLE]), np.zeros(len(responses), np.int16)
    mostly_states = 2 * sum(us_state(text) is not None for text in commonest) > len(commonest)
    if settings.election or (settings.population is None and mostly_states):
        regions = Regions.us_states()
    else:
        regions = Regions(commonest or [WHOLE])
    if len(regions) > MAX_REGIONS:
        raise too_many_regions(_state_column(responses))

    region = labels.map(lambda text: NO_REGION if (found := regions.find(text)) is None else found, np.int16)
    strays = np.flatnonzero(counted & (region == NO_REGION) & ~responses.flagged("state"))
    written = labels.at(strays)
    if regions.us and (numbers := [text for text in commonest if is_number(text)]):
        _refuse_numbers(responses, strays[np.isin(written, numbers)])
    responses.flag(kinds.NO_REGION, "state", strays[written == ""])
    responses.flag(NOT_A_STATE, "state", strays[written != ""], written[written != ""])
    return regions, region


def _state_column(responses: Responses) -> str:
    layout = responses.files[0].layout
    return place(layout.file, column=layout.source_of(Column("state")))


def _refuse_numbers(responses: Responses, rows: Ints) -> None:
    file = next(file for file in reversed(responses.files) if file.start <= rows[0])
    column = file.layout.source_of(Column("state"))
    raise BbcastError(
        f"{quoted(responses.labels['state'].at(rows[:1])[0])} is a bare number, which could be FIPS or another code",
        f'In a codebook (--map), write state = {{ from = "{column}", codes = "fips" }}, or give its values or missing',
        place(file.layout.file, int(file.lines[rows[0] - file.start]), column),
    )
