"""What the forecasts are, and what their intervals take for granted."""

from bbcast.elections.regions import WHOLE
from bbcast.methods import METHODS
from bbcast.views.report.content import Content


def assumptions(content: Content) -> dict[str, str]:
    """Terms and what they mean."""
    methods = set(content.tables["forecast-states"]["method"])
    return {
        "If held today": "No figure here allows for people changing their minds before election day.",
        "Intervals": _intervals(content),
    } | {method.label: method.description for method in METHODS.values() if method.name in methods}


def _intervals(content: Content) -> str:
    details = content.details
    if not details.draws:
        return "Without draws, this page gives no intervals and no chances. The forecasts are no surer for that."
    errors = f"{details.shared_error:g} points for the whole poll"
    if content.only_region != WHOLE:
        errors += f" and {details.state_error:g} more for each {content.region} alone"
    return (
        f"Each holds the middle {details.level:g}% of {details.draws:,} draws. A draw has sampling error, and an "
        f"error that no sample size removes: a standard deviation in the margin of {errors}. These sizes are assumed, "
        "not measured from this poll. The defaults are how far single polls and poll averages have missed US "
        "presidential elections. The anchored forecast weighs several sources, so its intervals are narrower."
    )
