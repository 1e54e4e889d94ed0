"""The winner question alone: the shares that respondents expect in their state."""

import math

import numpy as np

from bbcast.arrays import Bools, Floats
from bbcast.elections.presets import latest_margins
from bbcast.errors import BbcastError, wave_name
from bbcast.io.problems import Log
from bbcast.methods.core.batch import Batch
from bbcast.methods.core.estimator import Question
from bbcast.methods.core.sample import Sample

_MIN_PEOPLE = 5
# Expected shares overstate a state's lean by about a third. Chances of winning turn any clear lean into a landslide.
_MAX_STRETCH = 1.4
_CLEAR_LEAD, _LANDSLIDE = 0.25, 0.4
_MAX_BIAS, _MAX_BIAS_FROM_BOTH = 0.15, 0.10  # from one yardstick, and from both a baseline and another question
# Few people expect an option to get nearly every vote, unless their region is lopsided.
_NEARLY_ALL, _FEW, _LOPSIDED = 0.9, 0.25, 0.35


class Winner(Question):
    def review(self, log: Log) -> None:
        """Refuses answers that are chances of winning."""
        people = self.respondents(weighted=False)
        if people.sum() < _MIN_PEOPLE:
            return
        *others, expected = Batch(self.sample, self.sample.sums).questions(weighted=False)[:, :, 0]
        if sign := self._stretched(expected, others, people) or self._piled_up(expected, others):
            wave = self.sample.wave
            cause = (
                f"the winner answers in {wave_name(wave.label)} look like chances of winning, not vote shares: {sign}"
            )
            cure = "Ask what share of the vote each option will get, or leave the winner columns out"
            log.refuse(BbcastError(cause, cure, wave.files))

    def _stretched(self, expected: Floats, others: list[Floats], people: Floats) -> str | None:
        """How the favourite's lead is far beyond any that the other questions or the baseline give it, if it is."""
        baseline = self.sample.election.baseline
        lead = _mean_lead(expected, expected, people)
        now = np.fmax.reduce([np.nan, *(_mean_lead(shares, expected, people) for shares in others)])
        last = _mean_lead(baseline.states, expected, people) if baseline else np.nan
        usual = np.fmax(now, last)
        if np.isnan(usual):
            return None
        stretched, sampling = _MAX_STRETCH * usual, 1 / math.sqrt(people.sum())
        # One yardstick alone proves less: the other questions may be biased, and the baseline out of date.
        limit = max(_LANDSLIDE, stretched + _MAX_BIAS + (2 * sampling if np.isnan(last) else 0))
        if not np.isnan(now + last):
            limit = min(limit, max(_CLEAR_LEAD, stretched + _MAX_BIAS_FROM_BOTH + sampling))
        if lead <= limit:
            return None
        beyond = f"nothing else gives it over {100 * usual:.0f}"
        return f"they give the favourite a lead of {100 * lead:.0f} points, and {beyond}"

    def _piled_up(self, expected: Floats, others: list[Floats]) -> str | None:
        """How the answers pile up near 0 and 100 in regions that are not lopsided, if they do."""
        sample = self.sample
        yardsticks = [*others, sample.election.baseline.states] if sample.election.baseline else others
        lopsided = _lopsided_us_states(sample)
        for shares in yardsticks:
            lopsided |= _leads(shares, expected) > _LOPSIDED
        boxes = sample.poll.questions["winner"].boxes
        totals = sum(boxes[1:], boxes[0])
        counted = (totals > 0) & ~lopsided[sample.poll.region]
        people = np.count_nonzero(counted)
        if people < _MIN_PEOPLE:
            return None
        nearly_all = (_NEARLY_ALL - 1e-9) * totals
        piles = np.sort([np.count_nonzero(counted & (box >= nearly_all)) for box in boxes]) / people
        if piles.sum() <= _FEW + 1 / math.sqrt(people):
            return None
        # With nothing to compare them with, one option's pile may be a real landslide.
        if not yardsticks and not _is_us_race(sample) and piles[-2] < piles[-1] / 4:
            return None
        return f"{piles.sum():.0%} of people give one option {100 * _NEARLY_ALL:.0f} or more"


def _is_us_race(sample: Sample) -> bool:
    return sample.election.regions.us and {"dem", "rep"} <= set(sample.election.options)


def _lopsided_us_states(sample: Sample) -> Bools:
    """By region: those such as DC, whatever else the run knows of them."""
    margins = latest_margins() if _is_us_race(sample) else {}
    return np.array([abs(margins.get(name, 0)) > _LOPSIDED for name in sample.election.regions.names])


def _leads(shares: Floats, expected: Floats) -> Floats:
    """The lead in these shares of each state's expected winner over its expected runner-up."""
    top_two = np.argsort(np.nan_to_num(expected), axis=0)[-2:]
    runner_up, favourite = np.take_along_axis(shares, top_two, axis=0)
    return np.where(np.isnan(expected[0]), np.nan, favourite - runner_up)


def _mean_lead(shares: Floats, expected: Floats, people: Floats) -> float:
    """Those leads, averaged over people."""
    leads = _leads(shares, expected)
    known = ~np.isnan(leads)
    return float(np.average(leads[known], weights=people[known])) if known.any() else np.nan


def estimator(sample: Sample) -> Winner | None:
    return Winner(sample, "winner") if "winner" in sample.asked else None
