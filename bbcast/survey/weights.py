"""The rules for survey weights."""

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Floats
from bbcast.errors import BbcastError
from bbcast.io.problems import Log
from bbcast.survey.respondents import Respondents
from bbcast.survey.tally import waves_in
from bbcast.survey.wave_labels import Grouping

_FEWEST_TO_JUDGE = 10
_GAP = 20  # real weights have a long tail, but no such jump in it


def settle_weights(respondents: Respondents, grouping: Grouping, log: Log) -> None:
    """Makes an invalid weight 0, and each weight of a file without any 1."""
    if "weight" not in respondents:
        return
    weights = respondents.frame["weight"].fill_null(0)
    lacking = [file for file in respondents.files if not file.has("weight")]
    if lacking:
        weighted = {wave for file in respondents.files if file.has("weight") for wave in waves_in(grouping, file.rows)}
        values = weights.to_numpy(writable=True)
        for file in lacking:
            values[file.rows] = 1
            for wave in weighted.intersection(waves_in(grouping, file.rows)):  # 1 means nothing on the others' scale
                cause = f"there is no weight column, though other files of wave {grouping.labels[wave]} have one"
                log.refuse(BbcastError(cause, "Add it, or pass --weighting none", file.layout.file))
        weights = pl.Series(values)
    respondents.set("weight", weights)


def refuse_stray_weights(respondents: Respondents, among: Bools, label: str, log: Log) -> None:
    """Refuses a wave in which a few weights tower over the rest, as a missing-value code such as 9999 does."""
    every = respondents.frame["weight"].to_numpy()
    among = among & (every > 0)
    weights = every if among.all() else every[among]
    smallest = _smallest_stray(weights)
    if smallest is None:
        return
    share = weights[weights >= smallest].sum() / weights.sum()
    cause = (
        f"the weight {smallest:g} is {smallest / weights[weights < smallest].max():,.0f} times the next, "
        f"and such rows make up {share:.0%} of wave {label}"
    )
    cure = "Correct it, list it under missing in a codebook, or pass --weighting none"
    log.refuse(respondents.error(int(np.argmax(among & (every == smallest))), "weight", cause, cure))


def _smallest_stray(weights: Floats) -> float | None:
    """The lowest weight above a gap near the top, if those above it are enough to move a forecast."""
    if len(weights) < _FEWEST_TO_JUDGE:
        return None
    # Few weights lie above a sample's 80th percentile, which spares sorting a million.
    sample = np.sort(weights[:: max(len(weights) // 1000, 1)])
    usual = sample[int(0.8 * (len(sample) - 1))]
    if weights.max() < _GAP * usual:
        return None
    top = np.sort(np.append(weights[weights > usual], usual))
    gaps = np.flatnonzero(top[1:] >= _GAP * top[:-1])
    if not len(gaps) or top[gaps[0] + 1 :].sum() < 0.02 * weights.sum():
        return None
    return float(top[gaps[0] + 1])
