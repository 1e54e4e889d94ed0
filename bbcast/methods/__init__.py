"""The forecasting methods: this list, and a file for each.

A method's file has the method's name, and a function `estimator(sample)`. That gives an `Estimator`, or None where
the wave lacks what the method needs. The list imports none of them, so `--help` can read it without NumPy.
"""

from typing import NamedTuple


class Method(NamedTuple):
    name: str
    label: str
    description: str
    needs: str
    rank: int | None = None  # of the methods that forecast a place, the lowest is recommended; None never is
    yardstick: bool = False  # from outside the poll, so it has no draws and no moves


_IN_TABLE_ORDER = [
    Method(
        "own",
        "Own intention",
        "How respondents say that they will vote themselves.",
        "the own_<option> columns",
        rank=6,
    ),
    Method(
        "social",
        "Social circle",
        "How they say that their friends, family and other contacts will vote.",
        "the social_<option> columns",
        rank=5,
    ),
    Method(
        "winner",
        "State expectation",
        "The shares that they expect where they live.",
        "the winner_<option> columns",
        rank=4,
    ),
    Method(
        "bootstrap",
        "Bootstrap",
        "A mix of the questions, weighted by how far each explains what people expect.",
        "the winner question and one other",
        rank=2,
    ),
    Method(
        "fixed",
        "Fixed mix",
        "A mix of own intention and social circle, with the average weights that the paper found.",
        "the own and social questions without winner",
        rank=3,
    ),
    Method(
        "frozen",
        "Frozen",
        "The bootstrap's mix, with the parameters of an earlier poll.",
        "--params, the winner question and one other",
    ),
    Method(
        "anchored",
        "Anchored",
        "The previous result, moved by a swing. The poll, any recalled votes and the swing expected before any poll "
        "each count by how accurate they have been. A region moves further only as far as its own sample, and those of "
        "regions like it, can be trusted.",
        "a baseline for the polled regions, from --baseline or an --election that has one",
        rank=1,
    ),
    Method(
        "polls",
        "Poll average",
        "A published average of other polls, as a yardstick.",
        "--polls, or an --election that has a poll average",
        yardstick=True,
    ),
    Method(
        "baseline",
        "Baseline",
        "The previous result, unchanged, as a yardstick.",
        "--baseline, or an --election that has one",
        yardstick=True,
    ),
]
METHODS = {method.name: method for method in _IN_TABLE_ORDER}
RECOMMENDED = "recommended"  # what --method calls the best one at hand
BEST_FIRST = [name for _, name in sorted((each.rank, each.name) for each in _IN_TABLE_ORDER if each.rank is not None)]
