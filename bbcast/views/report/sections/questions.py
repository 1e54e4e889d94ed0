"""How much each question counts, and how own intention compares with other polls."""

import polars as pl

from bbcast.settings.reading import QUESTIONS
from bbcast.views import words
from bbcast.views.formats import number
from bbcast.views.report.charts.lines import over_waves
from bbcast.views.report.content import Content, method_name
from bbcast.views.report.palette import METHOD_STYLES, with_result
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import MARGIN, METHOD, forecast_columns, wave_column
from bbcast.views.report.tables import table
from bbcast.views.rows import last_wave


def section(content: Content) -> Section:
    return Section("The questions", _weights(content) + _own_against_polls(content))


def _weights(content: Content) -> list[Exhibit]:
    if (weights := content.tables.get("fit-weights")) is None:
        return []
    weights = weights.select("wave", **{question: 100 * pl.col(f"weight_{question}") for question in QUESTIONS})
    styles = {question: METHOD_STYLES[question] for question in QUESTIONS}
    if weights["wave"][-1] == "all":  # the mean over the waves, which a separate poll's table lacks
        weights = weights.head(-1)
    overall = weights.select(pl.mean(*QUESTIONS)).row(0, named=True)
    by_wave = weights.unpivot(index="wave")
    on_average = ", ".join(f"{method_name(question).lower()} {overall[question]:.0f}%" for question in QUESTIONS)
    exhibit = Exhibit(
        "What the bootstrap listens to",
        f"On average: {on_average}.",
        {"Weight in percent": over_waves(by_wave, styles, "variable", ["value"])},
        f"Each question's weight in the bootstrap forecast, averaged over the {content.region}s. "
        "The weights are fitted to the answers alone, never to the result.",
        [table(weights, *wave_column(content), *((method_name(each), each, number) for each in QUESTIONS))],
        list(styles.values()),
    )
    return [exhibit]


def _own_against_polls(content: Content) -> list[Exhibit]:
    if (rows := content.overall()) is None or not content.sides:
        return []
    styles = {method: METHOD_STYLES[method] for method in ("own", "polls")}
    rows = rows.filter(pl.col("method").is_in(list(styles)))
    if not (paired := rows.filter(pl.len().over("wave") == 2)).height:
        return []
    own, polls = last_wave(paired).iter_rows(named=True)
    result = own["actual_margin"]
    caption = "Own intention is what ordinary polls ask, so a wide gap may mean an unusual sample."
    if rows["wave"].n_unique() > 1:
        caption += " A flat line is one final average, repeated for every wave."
    if not rows.filter(method="own")["margin_low"].has_nulls():
        caption += f" The band is the {content.interval}."
    exhibit = Exhibit(
        "Own intention against other polls",
        f"Own intention{content.during(own['wave'])} has {words.lead(own['margin'], content.details)} "
        f"and the poll average {words.lead(polls['margin'], content.details)}.",
        {content.margin_axis: over_waves(rows, styles, "method", MARGIN, signed=True, result=result)},
        caption,
        [table(rows, *wave_column(content), METHOD, *forecast_columns(content))],
        with_result(styles.values(), result),
        "In place of Figure S4",
    )
    return [exhibit]
