"""The rules for survey weights."""

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Floats
from bbcast.errors import BbcastError, wave_name
from bbcast.io.problems import Log
from bbcast.survey.respondents import Respondents
from bbcast.survey.tally import waves_in
from bbcast.survey.wave_labels import Grouping

_NEGATIVE_CODES = [-999, -99, -9, -8, -1]
_LARGE_CODES = [98, 99, 99.9, 99.99, 997, 998, 999, 999.9, 999.99, 9997, 9998, 9999, 99999, 999999, 888, 8888]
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
                cause = f"there is no weight column, though other files of {wave_name(grouping.labels[wave])} have one"
                log.refuse(BbcastError(cause, "Add it, or pass --weighting none", file.layout.file))
        weights = pl.Series(values)
    respondents.set("weight", weights)


def refuse_stray_weights(respondents: Respondents, among: Bools, label: str, log: Log) -> None:
    """Refuses a wave whose largest weights are a code for missing, such as 9999, or a slip."""
    every = respondents.frame["weight"].to_numpy()
    among = among & (every > 0)
    weights = every if among.all() else every[among]
    if len(weights) < 5:
        return
    smallest = min(missing_weight_codes(weights), default=None) or _smallest_slip(weights)
    if smallest is None:
        return
    share = weights[weights >= smallest].sum() / weights.sum()
    cause = f"the weight {smallest:g} is far above the others, and such rows make up {share:.0%} of {wave_name(label)}"
    cure = "Correct it, list it under missing in a codebook, or pass --weighting none"
    log.refuse(respondents.error(int(np.argmax(among & (every == smallest))), "weight", cause, cure))


def missing_weight_codes(weights: Floats) -> list[float]:
    """The usual codes for missing among these weights: negative ones, and large ones well clear of all the others."""
    negative = np.intersect1d(weights[weights < 0], _NEGATIVE_CODES)
    large = np.empty(0)
    if weights.max() in _LARGE_CODES:
        is_code = np.isin(weights, _LARGE_CODES)
        others = weights[~is_code & (weights > 0)]
        if len(others):
            large = np.unique(weights[is_code & (weights >= max(3 * others.max(), _GAP * others.mean()))])
    return [*negative.tolist(), *large.tolist()]


def _smallest_slip(weights: Floats) -> float | None:
    """The lowest of a few weights that tower over the rest. Many such are an oversample's."""
    few = max(len(weights) // 200, 1)
    if few * weights.max() < 0.05 * weights.sum():  # too little to move a forecast, which spares the sorting
        return None
    top = np.sort(np.partition(weights, -few - 1)[-few - 1 :])
    gaps = np.flatnonzero(top[1:] >= _GAP * top[:-1])
    if not len(gaps) or top[gaps[0] + 1 :].sum() < 0.05 * weights.sum():
        return None
    return float(top[gaps[0] + 1])
