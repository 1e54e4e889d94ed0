"""Each method's estimate of every question. NaN is a question that the method cannot answer."""

import numpy as np

from bbcast.arrays import Bools, Floats, Ints, group_sums, ratio, sort_by
from bbcast.crowd.judgements import Judgements

RECOMMENDED = "blend"
MIN_TO_WEIGH = 6
USUAL_POWER = 2.0

_ROUNDING = 1e-12  # of a mean, relative to the size of its terms


def pivots(crowd: Judgements) -> dict[str, Floats]:
    """Each question's estimate, by each method that needs no bounds."""
    mean, surprise, judges = crowd.mean, crowd.surprise, crowd.judges
    by_size = np.argsort(crowd.estimate)
    by_question, starts = sort_by(crowd.question[by_size], crowd.questions)

    def ranked(rank: Ints | int) -> Floats:
        """Each question's estimate of this rank, the smallest being 1."""
        places = starts[:-1] + rank - 1
        rows = by_size[by_question.take(places, mode="clip")]  # a question with no judges may point past the end
        return np.where(judges > 0, crowd.estimate[rows], np.nan)

    lowest, highest = ranked(1), ranked(judges)
    # A guess that equals the mean does not exceed it, whichever way the mean was rounded.
    threshold = mean + _ROUNDING * np.maximum(-lowest, highest)
    is_above = crowd.guess > threshold[crowd.question]
    guesses_above = group_sums(crowd.question, crowd.questions, is_above).astype(np.int64)
    overshoot = ranked(np.maximum(judges - guesses_above, 1))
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
    sum_of_squares = crowd.total(estimate * estimate)
    sum_of_products = crowd.total(estimate * guess)
    slope = ratio(sum_of_products, sum_of_squares)
    residual = np.maximum(crowd.total(guess * guess) - slope * sum_of_products, 0)
    others = (judges - 1) / judges
    signal = 1 / judges + others * slope
    noise = ratio(others**2 * residual, (judges - 4) * sum_of_squares)
    return ratio(others * signal, signal**2 + noise)


def extremized(mean: Floats, low: float, high: float, power: float) -> Floats:
    """The mean, pushed away from the middle of the range."""
    share = np.clip((mean - low) / (high - low), 0, 1)
    return low + (high - low) * share**power / (share**power + (1 - share) ** power)
