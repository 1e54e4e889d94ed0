"""The method statement, in the order of AAPOR's disclosure standard of 2021. It says what it does not know."""

from collections.abc import Callable

import polars as pl

from bbcast.elections.regions import WHOLE
from bbcast.errors import counted
from bbcast.methods import METHODS
from bbcast.views import crosstabs_words
from bbcast.views.formats import joined, number, plus_minus, sentences, whole
from bbcast.views.report.content import Content, fieldwork
from bbcast.views.report.parts import Section
from bbcast.views.report.sections.columns import WAVE
from bbcast.views.report.tables import ColumnSpec, Table, table
from bbcast.views.words import regions

_NOT_STATED = "Not stated."
_ASKED = {
    "own": "their own choice",
    "social": "the choices of the people they know",
    "winner": "the result that they expect where they live",
}
_WITHOUT_A_VOTE = {
    "own": "What respondents say for themselves.",
    "social": "What they say of their friends, family and other contacts.",
}


def section(content: Content, polls: list[Content]) -> Section:
    """Of the whole report. `polls` are its separate polls, or the report itself."""
    poll = content.poll
    terms = {
        "Data": crosstabs_words.MADE_UP_NOTE if content.details.made_up else "A survey of individuals.",
        "Sponsor": poll.sponsor or _NOT_STATED,
        "Conducted by": poll.pollster or _NOT_STATED,
        "Questions": _questions(content),
        "Population": poll.population or _NOT_STATED,
        "Sampling": poll.sampling or "Not stated, so it is not known whether this is a probability sample.",
        "Mode": poll.mode or _NOT_STATED,
        "Dates": _of_each(polls, _dates),
        "Sample size": _of_each(polls, _size),
    }
    if content.topline is not None:
        statement = dict(crosstabs_words.method_statement(content.topline))
        for term in ("Margin of error", "Effective size", "Weighting", "Bases", "Likely voters"):
            if term in statement:
                terms[term] = statement[term]
        if content.topline.details.weighted:
            terms["Weighting"] = sentences(
                terms["Weighting"], "How they were made is not stated.", _unweighted(content)
            )
    terms["Processing"] = (
        "Answers were checked for values out of range, and for repeated ids where there are ids; see What was left "
        "out. Any checks of attention or identity before that are not stated."
    )
    terms["Limitations"] = (
        "Every survey has errors that no margin of error measures, from whom it misses, who declines, and how its "
        "questions are worded and understood."
    )
    return Section("How the poll was done", terms=terms, tables=_waves(content))


def forecast_section(content: Content) -> Section:
    """What the forecasts are, and what their intervals take for granted."""
    terms = {}
    if content.details.is_election:
        terms["Timing"] = _timing(content)
    terms["Intervals"] = _intervals(content)
    methods = set(content.tables["forecast-states"]["method"])
    for method in METHODS.values():
        if method.name in methods:
            plain = None if content.details.is_election else _WITHOUT_A_VOTE.get(method.name)
            terms[method.label] = plain or method.description
    if "anchored" in methods and content.is_us_presidential:
        terms["Anchored"] += " In a presidential race it expects a close result, so it understates a landslide."
    return Section(f"What the {content.kind} assumes", terms=terms)


def _of_each(polls: list[Content], describe: Callable[[Content], str]) -> str:
    if len(polls) == 1:
        return describe(polls[0])
    return " ".join(f"{poll.wave}: {describe(poll)}" for poll in polls)


def _questions(content: Content) -> str:
    asked = {field for fields in content.waves["asked"].to_list() for field in fields}
    subjects = joined(subject for question, subject in _ASKED.items() if question in asked)
    text = f"Respondents were asked about {subjects}."
    if content.topline is not None and content.topline.details.wording:
        return f"{text} The wording is not stated, except where it heads a table."
    return f"{text} The exact wording is not stated."


def _dates(content: Content) -> str:
    waves = content.waves
    latest = fieldwork(waves.tail(1))
    if not latest:
        return _NOT_STATED
    if waves.height == 1:
        return f"{latest}."
    return f"{latest} for the latest of {counted(waves.height, 'wave')}; {fieldwork(waves)} in all."


def _size(content: Content) -> str:
    used = content.waves["n"][-1]
    forecast = f"The {content.kind} uses {counted(used, 'respondent')}{content.in_wave}."
    if content.topline is None or content.wave not in content.topline.waves:
        return forecast
    row = content.topline.sample(content.wave)
    answered = f"{counted(row['used'], 'respondent')} answered{content.in_wave}, counting any who are undecided."
    if row["used"] == used:
        answered, forecast = f"{counted(used, 'respondent')}{content.in_wave}.", ""
    return sentences(answered, crosstabs_words.precision(content.topline, content.wave), forecast)


def _unweighted(content: Content) -> str:
    rows = content.lead_by_state
    unweighted = rows.filter(~pl.col("weighted"))["state"]
    if unweighted.is_empty():
        return ""
    if content.only_region:
        return f"The {content.kind} does without them."
    return f"The {content.kind}s for {regions(unweighted, content.details)} do without them."


def _waves(content: Content) -> list[Table]:
    """Each wave's dates, size and precision, if there are several."""
    waves = content.waves
    if waves.height == 1:
        return []
    columns: list[ColumnSpec] = [WAVE, ("From", "first_day", str), ("To", "last_day", str), ("Rows", "rows", whole)]
    if content.topline is not None:
        precision = content.topline.tables["sample"].select(
            "wave", "used", "effective_n", "design_effect", "margin_of_error"
        )
        waves = waves.join(precision, "wave", "left", maintain_order="left")
        columns += [
            ("Answered", "used", whole),
            ("Effective size", "effective_n", whole),
            ("Design effect", "design_effect", lambda effect: number(effect, 2)),
            ("Margin of error", "margin_of_error", plus_minus),
        ]
    return [table(waves, *columns, (f"In the {content.kind}", "n", whole), title="The waves")]


def _timing(content: Content) -> str:
    details = content.details
    if details.election_day is None:
        return "No figure here allows for people changing their minds after they were interviewed."
    return (
        "The intervals widen for people changing their minds between the interviews and the election, by "
        f"{details.drift:g} points times the square root of the number of days."
    )


def _intervals(content: Content) -> str:
    details = content.details
    if not details.draws:
        return f"This page gives no intervals and no chances for its {content.kind}s, which are no surer for that."
    errors = f"{details.shared_error:g} points for the whole poll"
    if content.only_region != WHOLE:
        errors += f" and {details.state_error:g} more for each {content.region} alone"
    text = (
        f"Each holds the middle {details.level:g}% of {details.draws:,} simulations. These have sampling error, and an "
        f"error that no sample size removes: a standard deviation in the margin of {errors}. That is assumed, not "
        "measured from this poll."
    )
    if content.is_us_presidential:
        text += " The usual sizes are how far polls have missed past presidential elections."
    if "anchored" in content.tables["forecast-states"]["method"]:
        text += " The anchored forecast weighs several sources, so its intervals are narrower."
    return text
