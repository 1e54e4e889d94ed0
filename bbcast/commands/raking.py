"""Each wave of a file raked alone, with its balance before and after, or the reason why it cannot be."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bbcast.arrays import Floats, Ints, first_true
from bbcast.commands.targets import Variable
from bbcast.errors import BbcastError
from bbcast.result import Rows
from bbcast.stats.rake import Target, TrimTooLow, Unreachable, design_effect, rake, workable_trim


class RakingSummary(NamedTuple):
    """What raking did to one wave's weights."""

    wave: str
    people: int
    effect_before: float
    effect_after: float
    smallest: float
    largest: float


class Raked(NamedTuple):
    weights: Floats  # NaN where the starting weight is
    balance: Rows
    summaries: list[RakingSummary]


class WaveRows(NamedTuple):
    rows: Ints  # those that have a weight
    phrase: str  # names the wave in a message, as in " in wave 3"; empty for a file that has no waves


def rake_waves(
    start: Floats, waves: Mapping[str, WaveRows], variables: Sequence[Variable], trim: float | None
) -> Raked:
    """The waves raked to the variables' targets. A trim that is too low is refused with one that serves every wave."""
    raked = Raked(np.full(len(start), np.nan), [], [])
    too_low: list[tuple[float, TrimTooLow, str]] = []
    for label, (rows, phrase) in waves.items():
        before = start[rows]
        targets = [Target(variable.codes[rows], variable.shares(rows)) for variable in variables]
        _require_respondents(before, variables, targets, phrase)
        try:
            after = rake(before, targets, trim)
        except TrimTooLow as failure:
            assert trim is not None
            too_low.append((workable_trim(before, targets, trim), failure, phrase))
            continue
        except Unreachable as failure:
            cure = "Merge small levels, and check that the targets agree"
            raise variables[failure.variable].error(failure.level, f"cannot reach its target{phrase}", cure) from None
        raked.weights[rows] = after
        raked.balance.extend(_balance(label, variables, targets, before, after))
        before, after = before[before > 0], after[before > 0]  # someone of weight 0 is in no figure
        effects = design_effect(before), design_effect(after)
        raked.summaries.append(RakingSummary(label, len(after), *effects, after.min(), after.max()))
    if too_low:
        raise _trim_error(variables, *max(too_low, key=lambda each: each[0]))
    return raked


def _require_respondents(
    weights: Floats, variables: Sequence[Variable], targets: Sequence[Target], phrase: str
) -> None:
    for variable, target in zip(variables, targets, strict=True):
        achieved = target.achieved(weights)
        if not achieved.any():
            cure = "Rake without it"
            if phrase:
                cure += ", since waves that are weighted differently cannot be compared"
            raise BbcastError(f"nobody{phrase} has an answer under {variable.name}", cure, variable.places[0])
        empty = first_true((achieved == 0) & (target.shares > 0))
        if empty is not None:
            raise variable.error(empty, f"has no respondent{phrase}", variable.merging)


def _trim_error(variables: Sequence[Variable], workable: float, failure: TrimTooLow, phrase: str) -> BbcastError:
    cause = f"cannot reach its target{phrase} with so low a trim"
    cure = f"Give --trim {workable:g} or more, or merge small levels"
    return variables[failure.variable].error(failure.level, cause, cure)


def _balance(
    wave: str, variables: Sequence[Variable], targets: Sequence[Target], before: Floats, after: Floats
) -> Rows:
    """In percent. A level that has neither people nor a target, such as a state that was not polled, has no row."""
    rows: Rows = []
    for variable, target in zip(variables, targets, strict=True):
        shares = {"before": target.achieved(before), "after": target.achieved(after), "target": target.shares}
        shown = np.flatnonzero((shares["before"] > 0) | (target.shares > 0))
        keys = {"wave": wave, "variable": variable.name, "level": [variable.levels[level] for level in shown.tolist()]}
        rows.append(keys | {name: 100 * values[shown] for name, values in shares.items()})
    return rows
