"""A topline in sentences: its headline, and how it was made."""

from collections.abc import Iterator

from bbcast.commands.topline import ALL
from bbcast.errors import counted, listed
from bbcast.stats.crosstab import SMALL_BASE
from bbcast.survey.poll import FACTS
from bbcast.views.crosstabs import Crosstabs
from bbcast.views.formats import interval_name, sentences, signed, span, with_counts

MADE_UP_NOTE = "These answers are made up, and tell nothing of a real election."


def headline(tabs: Crosstabs, wave: str) -> str:
    """A wave's first question: its largest shares, and its margin with the interval."""
    question = tabs.questions(wave)[0]
    base = tabs.bases(question, wave)[-1]
    rows = tabs.shares(question, wave, base).drop_nulls("share").sort("share", descending=True, maintain_order=True)
    if rows.is_empty():
        return f"{tabs.title(question)}: there are no {tabs.base_name(question, base)}."

    shares = [f"{tabs.option_name(question, option)} {share:.1f}%" for option, share in rows["option", "share"].rows()]
    said = [f"{tabs.title_with_base(question, base)}: {listed(shares, 4)}."]
    margins = tabs.tables["margins"].filter(wave=wave, question=question, base=base, variable=ALL)
    for margin, low, high in margins.drop_nulls("low")["margin", "low", "high"].rows():
        interval = f"{interval_name(tabs.details.level)}: {span(low, high)}"
        said.append(f"The margin, {tabs.margin_name(question)}, is {signed(margin)} points ({interval}).")
    if rows["small"][0]:
        said.append(f"The base is small, at under {SMALL_BASE} effective people.")
    return sentences(*said)


def sample_sentence(tabs: Crosstabs, wave: str) -> str:
    """A wave's dates, size and precision."""
    row = tabs.sample(wave)
    dates = f" ({row['first_day']} to {row['last_day']})" if row["first_day"] else ""
    counts = f"{wave}{dates}: {counted(row['rows'], 'row')}, {row['used']:,} used and {row['blank']:,} blank."
    return sentences(counts, precision(tabs, wave))


def precision(tabs: Crosstabs, wave: str) -> str:
    """What those who answered in a wave count as, and their margin of error. Empty if nobody did."""
    row = tabs.sample(wave)
    if not row["used"]:
        return ""
    error = f"The {tabs.details.level:g}% margin of error is {row['margin_of_error']:.1f} points."
    if wave not in tabs.details.weighted:
        return f"The figures are unweighted. {error}"
    return f"With a design effect of {row['design_effect']:.2f} they count as {row['effective_n']:,.0f}. {error}"


def blanks_sentence(tabs: Crosstabs, question: str, wave: str) -> str:
    blanks = tabs.blanks(question, wave)
    return f"Percent of those who answered; {counted(blanks, 'blank')} left out." if blanks else ""


def poll_facts(tabs: Crosstabs) -> list[tuple[str, str]]:
    """What the codebook says of the poll, under a heading each."""
    poll = tabs.details.poll
    return [(fact.capitalize(), getattr(poll, fact)) for fact in FACTS if getattr(poll, fact)]


def method_statement(tabs: Crosstabs) -> Iterator[tuple[str, str]]:
    """Headed paragraphs on how the figures were made, for readers who don't know bbcast."""
    details = tabs.details
    if details.made_up:
        yield "Data", MADE_UP_NOTE
    yield "Weighting", _weighting(tabs)
    yield "Bases", "Percentages are of those who answered. Blank and invalid answers are left out of the base."
    if (tabs.tables["topline"]["base"] != ALL).any():
        yield (
            "Likely voters",
            "Each respondent counts by their survey weight times a chance of voting, taken from their answers.",
        )
    if {"social", "winner"} & set(tabs.questions()):
        yield (
            "Shares of a vote",
            "For their social circle and their state, respondents give each option a percentage. "
            "The figure is the weighted mean of those.",
        )
    if details.left_out:
        yield "Rows left out", f"By reason: {with_counts(details.left_out.most_common())}."
    yield (
        "Effective size",
        "The size of an unweighted sample that would be as precise, by Kish's formula. "
        f"A base of under {SMALL_BASE} is marked as small. The design effect is the respondents over this size.",
    )
    yield (
        "Margin of error",
        f"For a share of 50% at the {details.level:g}% level, allowing for the weights. That of a lead is up to twice "
        "as large. It treats the respondents as a random sample, and covers sampling error only: not who was missed, "
        "who declined or how questions were understood.",
    )
    if tabs.has_groups and tabs.tables["margins"]["p"].count():
        yield (
            "p against the rest",
            "The chance that a group's margin would differ this much from everyone else's by sampling alone. "
            "It is not shown for a small base. Among many groups, about one in twenty falls under 0.05 by chance.",
        )


def _weighting(tabs: Crosstabs) -> str:
    unweighted = [wave for wave in tabs.waves if wave not in tabs.details.weighted]
    if len(unweighted) == len(tabs.waves):
        return "None: every respondent counts the same."
    if unweighted:
        return f"By the poll's survey weights, except in {listed(unweighted)}, where every respondent counts the same."
    return "By the poll's survey weights."
