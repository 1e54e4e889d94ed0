"""Every row accounted for, and the answers that the forecast left out or altered: counts, never anyone's cells."""

import polars as pl

from bbcast.commands.details import RowCount
from bbcast.errors import counted
from bbcast.views.basis import row_account
from bbcast.views.report.content import Content
from bbcast.views.report.parts import Section


def section(content: Content, polls: list[Content]) -> Section:
    """Of the whole report. `polls` are its separate polls, or the report itself."""
    accounts = [row_account(content.details.rows)]
    if len(polls) > 1:
        accounts = [f"{poll.wave}. {row_account(_rows(poll))}" for poll in polls] + [f"In all. {accounts[0]}"]
    elif content.has_waves:
        accounts = [f"Over all {counted(content.tables['report-waves'].height, 'wave')}. {accounts[0]}"]

    rows, introduction = content.details.rows, ""
    if rows.left_out:
        introduction = f"The {content.kind} leaves out {rows.read - rows.used:,} of the {rows.read:,} interviews."
    items = []
    if "report-problems" in content.tables:
        for row in content.tables["report-problems"].filter("in_forecast").iter_rows(named=True):
            where = f" (under {row['columns']})" if row["columns"] else ""
            items.append(f"{counted(row['n'], row['unit'])} {row['effect']}: {row['problem']}{where}.")
    items += content.details.provenance.remarks
    return Section("What was left out", paragraphs=[introduction, *accounts], items=items)


def _rows(poll: Content) -> RowCount:
    read = int(poll.waves["rows"].sum())
    if "report-left_out" not in poll.tables:
        return RowCount(read, {})
    by_reason = poll.tables["report-left_out"].group_by("reason", maintain_order=True).agg(pl.sum("rows"))
    return RowCount(read, dict(by_reason.rows()))
