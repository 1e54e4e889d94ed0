"""Each method's estimate of every question. NaN is a question that the method cannot answer."""

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums, ratio, sort_by
from bbcast.crowd.judgements import Judgements

RECOMMENDED = "blend"
MIN_TO_WEIGH = 6
USUAL_POWER = 2.0

_ROUNDING = 1e-12  # of a mean, relative to the size of its terms


def pivots(crowd: Judgements) -> dict[str, Floats]:
    """The methods that need no bounds."""
    mean, surprise, judges = crowd.mean, crowd.surprise, crowd.judges
    by_size = np.argsort(crowd.estimate)
    by_question, starts = sort_by(crowd.question[by_size], crowd.questions)

    def ranked(rank: Ints | int) -> Floats:
        """Each question's estimate of this rank, the smallest being 1."""
        rows = by_size[by_question.take(starts[:-1] + rank - 1, mode="clip")]
        return np.where(judges > 0, crowd.estimate[rows], np.nan)

    lowest, highest = ranked(1), ranked(judges)
    # A guess that equals the mean does not exceed it, whichever way the mean was rounded.
    threshold = mean + _ROUNDING * np.maximum(-lowest, highest)
    above = group_sums(crowd.question, crowd.questions, crowd.guess > threshold[crowd.question]).astype(np.int64)
    overshoot = ranked(np.maximum(judges - above, 1))
    neutral = mean + 2 * surprise
    return {
        "mean": mean,
        "minimal": mean + surprise,
        "neutral": neutral,
        "knowledge_weighted": mean + _knowledge_step(crowd, lowest < highest) * surprise,
        "overshoot": overshoot,
        RECOMMENDED: np.clip((neutral + overshoot) / 2, lowest, highest),
    }


@np.errstate(over="ignore")  # an infinite divisor gives the right limit, a step of 0
def _knowledge_step(crowd: Judgements, differ: Bools) -> Floats:
    """How many surprises the knowledge-weighted estimate lies beyond the mean, from regressing guess on estimate."""
    judges = np.where(differ & (crowd.judges >= MIN_TO_WEIGH), crowd.judges, np.nan)
    estimate = crowd.estimate - crowd.mean[crowd.question]
    guess = crowd.guess - crowd.average(crowd.guess)[crowd.question]
    spread, together = crowd.total(estimate * estimate), crowd.total(estimate * guess)
    slope = ratio(together, spread)
    residual = np.maximum(crowd.total(guess * guess) - slope * together, 0)
    others = (judges - 1) / judges
    signal = 1 / judges + others * slope
    noise = ratio(others**2 * residual, (judges - 4) * spread)
    return ratio(others * signal, signal**2 + noise)


def extremized(mean: Floats, low: float, high: float, power: float) -> Floats:
    share = np.clip((mean - low) / (high - low), 0, 1)
    return low + (high - low) * share**power / (share**power + (1 - share) ** power)
