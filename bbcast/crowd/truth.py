"""Each question's true value, from the file given as --truth."""

import numpy as np

from bbcast.arrays import LARGEST, Floats
from bbcast.crowd.questions import Questions
from bbcast.errors import BbcastError
from bbcast.io.lookup import locate, open_lookup, read_columns
from bbcast.io.problems import Kind, Log, Problem
from bbcast.io.text import key
from bbcast.settings.options import Input

_NEEDED = "--truth takes the columns question, truth"
_NO_TRUTH = Kind("question", "not scored", "the truth file has no value for it")
_NOT_ASKED = Kind("truth", "left out", "the crowd file has no such question")


def read_truth(given: Input, questions: Questions, limits: tuple[float, float], log: Log) -> Floats:
    """NaN where it is unknown. A crowd of one question needs no question column here."""
    table = open_lookup(given, "--truth", ("question", "truth"), log)
    both_have_the_column = questions.column is not None and table.find("question") is not None
    by_question = len(questions) > 1 or both_have_the_column
    label_columns = locate(table, ["question"], _NEEDED) if by_question else {}
    lookup = read_columns(table, label_columns, locate(table, ["truth"], _NEEDED))
    low, high = limits
    values = lookup.require("truth", max(low, -LARGEST), min(high, LARGEST), blanks=True)
    truth = np.full(len(questions), np.nan)
    if by_question:
        labels = lookup.labels["question"]
        keys = [key(label) or None for label in labels]
        lookup.require_distinct(keys, "question")
        index: dict[str | None, int] = {key(name): position for position, name in enumerate(questions.names)}
        found = np.array([index.get(each, -1) for each in keys])
        asked = found >= 0
        truth[found[asked]] = values[asked]
        log.add(Problem(_NOT_ASKED, table.name, "question", lookup.lines[~asked], np.array(labels, object)[~asked]))
    elif len(values) == 1:
        truth[0] = values[0]
    else:
        cause = f"there are {len(values):,} truths for one question"
        raise BbcastError(cause, "Keep one row, or give both files a question column", table.name)
    log.add(questions.problem(_NO_TRUTH, np.isnan(truth)))
    return truth
