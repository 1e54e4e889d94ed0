"""What the forecasts are, and what their intervals take for granted."""

from bbcast.elections.regions import WHOLE
from bbcast.views.report.story import Story, method_name

_METHODS = {
    "own": "How respondents say that they will vote themselves.",
    "social": "How they say that their friends, family and other contacts will vote.",
    "winner": "The shares that they expect where they live.",
    "bootstrap": "A mix of the questions, weighted by how far each explains what people expect.",
    "fixed": "A mix of own intention and social circle, with the average weights that the paper found.",
    "frozen": "The bootstrap's mix, with the parameters of an earlier poll.",
    "anchored": "Mostly the baseline. The poll supplies the national swing, and moves a region further only as far as "
    "its sample there can be trusted. Most of the accuracy comes from the baseline, and a poll that is off nationally "
    "is off everywhere. Its intervals take each region's own error from how far regions' swings tend to differ.",
    "polls": "A published average of other polls, as a yardstick.",
    "baseline": "The previous result, unchanged, as a yardstick.",
}


def assumptions(story: Story) -> dict[str, str]:
    """Terms and what they mean."""
    methods = set(story.tables["forecast-states"]["method"])
    return {
        "If held today": "No figure here allows for people changing their minds before election day.",
        "Intervals": _intervals(story),
    } | {method_name(method): text for method, text in _METHODS.items() if method in methods}


def _intervals(story: Story) -> str:
    about = story.about
    if not about["draws"]:
        return "Without draws, this page gives no intervals and no chances. The forecasts are no surer for that."
    errors = f"{about['shared_error']:g} points for the whole poll"
    if story.only_region != WHOLE:
        errors += f" and {about['state_error']:g} more for each {story.region} alone"
    return (
        f"Each holds the middle {about['level']:g}% of {about['draws']:,} draws. A draw has sampling error, and an "
        f"error that no sample size removes: a standard deviation in the margin of {errors}. These sizes are assumed, "
        "not measured from this poll. The defaults are how far US presidential poll averages missed on the eve of the "
        "2016, 2020 and 2024 elections, and a single poll can miss by more."
    )
