"""What was left out or altered: kinds and counts, never a respondent's cells."""

import polars as pl

from bbcast.errors import counted
from bbcast.views.basis import row_account
from bbcast.views.report.content import Content
from bbcast.views.report.parts import Section, table
from bbcast.views.report.sections.columns import PEOPLE, WAVE
from bbcast.views.words import sentences


def section(content: Content) -> Section:
    waves, problems = content.tables["report-waves"], content.tables.get("report-problems", pl.DataFrame())
    items = [
        (
            f"{counted(row['n'], row['unit'])} {row['effect']}: {row['problem']}.",
            f"In {row['files']}" + (f"; under {row['columns']}." if row["columns"] else "."),
        )
        for row in problems.iter_rows(named=True)
    ]
    summary = f"The report rests on {counted(int(waves['n'].sum()), 'interview')} in {counted(waves.height, 'wave')}."
    return Section(
        "What was left out",
        summary=sentences(
            summary, row_account(content.details.rows), "No answer was found invalid." if problems.is_empty() else ""
        ),
        items=items + [(remark, "") for remark in content.details.provenance.remarks],
        table=table(waves, WAVE, PEOPLE, ("Questions asked", "questions", str)),
    )
