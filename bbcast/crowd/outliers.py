"""Answers that are in another unit than the rest, such as 60 among 0.6s, which would carry every mean with them."""

import numpy as np

from bbcast.arrays import Floats, Ints, first_true, sort_by
from bbcast.crowd.judgements import Judgements
from bbcast.crowd.questions import Questions
from bbcast.errors import BbcastError, place, quoted

_MIN_BELOW = 4  # answers, so two judges' worth
_MIN_JUMP, _SURE_JUMP = 20, 100  # from one answer to the next larger


def refuse_outliers(crowd: Judgements, questions: Questions, lines: Ints) -> None:
    """For a run without --bounds, which alone can say whether such an answer is a slip."""
    answers = np.concatenate([crowd.estimate, crowd.guess])
    found = _first_outlier(np.abs(answers), np.tile(crowd.question, 2), crowd.questions)
    if found is None:
        return
    cell, usual = found
    rows = len(crowd.question)
    row = cell % rows
    response = "estimate" if cell < rows else "guess"
    which = f" to question {quoted(questions.names[crowd.question[row]])}" if questions.column else ""
    raise BbcastError(
        f"{answers[cell]:g} is far beyond the other answers{which}, which are around {usual:g}",
        "Correct its unit, or give the possible range with --bounds LOW,HIGH",
        place(questions.file, int(lines[row]), response),
    )


@np.errstate(over="ignore")
def _first_outlier(sizes: Floats, question: Ints, questions: int) -> tuple[int, float] | None:
    """An answer beyond a wide gap that has most of its question's answers below it, and the median of those.

    Skewed estimates thin out by degrees, so the more those below differ, the wider the gap must be.
    """
    cells = np.flatnonzero(sizes > 0)  # 0 is the same in any unit
    cells = cells[np.argsort(sizes[cells])]
    by_question, starts = sort_by(question[cells], questions)
    cells = cells[by_question]
    sizes, question = sizes[cells], question[cells]

    beyond = np.flatnonzero(sizes[1:] >= _MIN_JUMP * sizes[:-1]) + 1
    first, end = starts[question[beyond]], starts[question[beyond] + 1]
    below = beyond - first
    median, largest = sizes[first + below // 2], sizes[beyond - 1]
    most_are_below = (below >= _MIN_BELOW) & (2 * below >= end - first)
    needed_jump = np.clip((largest / median) ** 2, _MIN_JUMP, _SURE_JUMP)
    found = first_true(most_are_below & (sizes[beyond] >= needed_jump * largest))
    return None if found is None else (int(cells[beyond[found]]), float(median[found]))
