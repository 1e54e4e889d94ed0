"""A report's topline: the latest wave of each poll, by the columns that were named or else by its demographics."""

from collections.abc import Iterator, Sequence

from bbcast.commands.study import Study
from bbcast.commands.topline import ALL, tabulate
from bbcast.commands.topline_labels import Labelled, columns_to_read, distinct_names, labelled_column
from bbcast.elections.demographics import Demographics
from bbcast.errors import BbcastError
from bbcast.io.problems import Log
from bbcast.io.text import is_number
from bbcast.result import Result
from bbcast.settings.reading import QUESTIONS
from bbcast.settings.topline import ToplineOptions, column_names
from bbcast.survey.read import Survey

ColumnNames = str | Sequence[str] | None

# Of each, the first that the poll has is used.
_DEMOGRAPHICS = (("age",), ("sex", "gender"), ("race",), ("education", "degree"))
_MAX_USUAL_GROUPS = 20


def topline_columns(by: ColumnNames, question: ColumnNames) -> list[str]:
    """The columns that the reader should try to bring along."""
    usual = [name for names in _DEMOGRAPHICS for name in names]
    return columns_to_read([*(usual if by is None else column_names(by)), *column_names(question)])


def report_topline(study: Study, by: ColumnNames, question: ColumnNames) -> Result | None:
    """The topline, without any column that cannot be read. None if there can be none."""
    survey, settings = study.survey.topline, study.settings
    if survey is None:
        return None
    latest = study.series.latest
    demographics = study.demographics or Demographics.load(settings.demographics, Log())
    if by is None:
        variables = list(_demographics(survey, demographics))
    else:
        variables = list(_named(survey, column_names(by), demographics, latest, study.log))
    others = [name for name in distinct_names(column_names(question)) if name not in QUESTIONS]
    questions = list(_named(survey, others, demographics, latest, study.log))
    options = ToplineOptions(election=settings.election, margin=settings.margin)
    try:
        return tabulate(survey, variables, questions, options, Log(), study.made_up, in_brief=latest)
    except BbcastError as error:
        study.log.warn(f"There is no topline: {error.cause}.")
        return None


def _named(
    survey: Survey, names: Sequence[str], demographics: Demographics, latest: set[str], log: Log
) -> Iterator[Labelled]:
    """Each of the columns that can be read, with a warning for any other."""
    for name in distinct_names(names):
        try:
            column = labelled_column(survey, name, demographics)
        except BbcastError as error:
            if log.strict:
                raise
            log.warn(f"The topline goes without {name}, which is missing, empty or free text: {error.cause}.")
            continue
        if not any((codes < len(column.labels)).any() for wave, codes in column.codes.items() if wave in latest):
            log.warn(f"The topline goes without {name}, which only earlier waves have.")
        elif name == ALL:  # in lower case, this name stands for the whole sample
            yield column._replace(name=name.upper())
        else:
            yield column


def _demographics(survey: Survey, demographics: Demographics) -> Iterator[Labelled]:
    """Those that the poll has, as a few groups whose names would mean something to a reader."""
    for names in _DEMOGRAPHICS:
        for name in names:
            try:
                column = labelled_column(survey, name, demographics)
            except BbcastError:
                continue
            are_codes = 2 * sum(map(is_number, column.labels)) > len(column.labels)
            if len(column.labels) <= _MAX_USUAL_GROUPS and not are_codes:
                yield column
                break
