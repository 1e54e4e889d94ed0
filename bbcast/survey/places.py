"""Which regions a run has, and each row's."""

import numpy as np
import polars as pl

from bbcast.arrays import Bools
from bbcast.elections.regions import MAX_REGIONS, WHOLE, Regions, is_nation, too_many_regions, us_state
from bbcast.errors import BbcastError, listed, place, quoted
from bbcast.io.labels import distinct, map_labels, occurring, spellings
from bbcast.io.text import is_number, key
from bbcast.settings import Settings
from bbcast.survey import kinds
from bbcast.survey.fields import OurColumn
from bbcast.survey.respondents import Respondents, flag

NO_REGION = -1


def add_regions(respondents: Respondents, counted: Bools, settings: Settings) -> Regions:
    """The run's regions, which only the `counted` rows make. Adds `region`, each row's position among them."""
    _fill_in_states(respondents, counted, settings.state)
    regions = None
    if "state" in respondents:
        labels = respondents.frame["state"]
        regions = _find_regions(respondents, labels if counted.all() else labels.filter(counted), settings)
    if regions is None:
        respondents.set("region", np.zeros(len(respondents), np.int16))
        return Regions([WHOLE])

    region = map_labels(labels, regions.find, pl.Int16)
    is_stray = region.is_null() & pl.Series(counted)
    if is_stray.any():
        if regions.us:
            _refuse_numbers(respondents, is_stray & map_labels(labels, is_number, pl.Boolean))
        blank = flag(kinds.NO_REGION, is_stray & labels.is_null())
        respondents.flag("state", blank, flag(kinds.NOT_A_STATE, is_stray, labels))
    respondents.set("region", region.fill_null(NO_REGION))
    return regions


def _fill_in_states(respondents: Respondents, counted: Bools, state: str | None) -> None:
    """--state is the region of the files that have no state column."""
    lacking = [file for file in respondents.files if not file.has("state")]
    if not state:
        if 0 < len(lacking) < len(respondents.files):
            cause = "there is no state column, though other files have one"
            raise BbcastError(cause, "Add it, or give --state", lacking[0].layout.file)
        return
    if not lacking:
        _refuse_other_states(respondents, counted, state)
        return
    is_lacking = np.zeros(len(respondents), bool)
    for file in lacking:
        is_lacking[file.rows] = True
    written = pl.col("state") if "state" in respondents else None
    filled = pl.when(pl.Series(is_lacking)).then(pl.lit(state, pl.Categorical)).otherwise(written)
    respondents.frame = respondents.frame.with_columns(state=filled)


def _refuse_other_states(respondents: Respondents, counted: Bools, state: str) -> None:
    def name(label: str) -> str:
        return key(us_state(label) or label)

    if others := [
        label for label in distinct(respondents.frame["state"].filter(counted)) if name(label) != name(state)
    ]:
        cause = f"--state names the region of a file without this column, but it has {listed(map(quoted, others), 3)}"
        raise BbcastError(cause, f"To keep one region, give --where state={state}", _state_column(respondents))


def _find_regions(respondents: Respondents, labels: pl.Series, settings: Settings) -> Regions | None:
    """None where every label stands for the nation."""
    if len(occurring(labels)) > 10 * MAX_REGIONS:  # more than spellings could explain
        raise too_many_regions(_state_column(respondents))
    names = spellings(labels)
    if names and all(map(is_nation, names)):
        return None
    mostly_states = 2 * sum(us_state(name) is not None for name in names) > len(names)
    if settings.election or (settings.population is None and mostly_states):
        return Regions.us_states()
    if len(names) > MAX_REGIONS:
        raise too_many_regions(_state_column(respondents))
    return Regions(names or [WHOLE])


def _state_column(respondents: Respondents) -> str:
    layout = respondents.files[0].layout
    return place(layout.file, column=layout.source_of(OurColumn("state")))


def _refuse_numbers(respondents: Respondents, is_a_number: pl.Series) -> None:
    if not is_a_number.any():
        return
    row = is_a_number.arg_true()[0]
    column = respondents.file_of(row).layout.source_of(OurColumn("state"))
    raise respondents.error(
        row,
        "state",
        f"{quoted(respondents.frame['state'][row])} is a bare number, which could be FIPS or another code",
        f'In a codebook (--map), write state = {{ from = "{column}", codes = "fips" }}, or give its values or missing',
    )
