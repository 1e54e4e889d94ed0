"""The paper's Figure 1: every method's error against the result."""

import polars as pl

from bbcast.outcomes.scoring import scored_by_all, state_accuracy, with_results
from bbcast.views.report.content import Content, method_name
from bbcast.views.report.palette import METHOD_STYLES
from bbcast.views.report.parts import Exhibit, Section
from bbcast.views.report.sections.columns import METHOD, wave_column
from bbcast.views.report.sections.errors import ERRORS, error_charts
from bbcast.views.report.tables import table
from bbcast.views.rows import last_wave


def section(content: Content) -> Section:
    exhibits, region = [], content.region
    common = scored_by_all(content.tables["forecast-states"])
    if common.height:
        rows = state_accuracy(common).rename({"share_mae": "share_error", "margin_mae": "margin_error"})
        where = f"Averaged over the {region}s that every method covers, each counting once. "
        if content.only_region:
            exhibits.append(_errors(content, "Error against the result", rows, "", "Figure 1A"))
        else:
            exhibits.append(_errors(content, f"Error in the {region}s", rows, where, "Figure 1A"))
    national = content.tables.get("national-national")
    if national is not None and not content.only_region:
        rows = with_results(national).with_columns(pl.col("margin_error").abs())
        if rows.height:
            caption = "One election is one test, so luck plays a part. "
            exhibits.append(_errors(content, "Error nationally", rows, caption, "Figure 1B"))
    return Section("Against the result", exhibits)


def _errors(content: Content, title: str, rows: pl.DataFrame, caption: str, source: str) -> Exhibit:
    styles = {method: style for method, style in METHOD_STYLES.items() if method in rows["method"]}
    error = "margin_error" if rows["margin_error"].count() else "share_error"
    best = last_wave(rows).sort(error, nulls_last=True, maintain_order=True).row(0, named=True)
    return Exhibit(
        title,
        f"Closest{content.during(best['wave'])}: {method_name(best['method']).lower()}, "
        f"off by {best[error]:.1f} points on the {'margin' if error == 'margin_error' else 'shares'}.",
        error_charts(rows, styles, "method"),
        caption + "Errors are absolute, so lower is better. The error in shares is the mean over the options.",
        [table(rows, *wave_column(content), METHOD, *ERRORS)],
        list(styles.values()),
        source,
    )
