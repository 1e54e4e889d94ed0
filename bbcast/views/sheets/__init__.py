"""A result as the sheets of a workbook: a sheet per table, unless the command has a file here with `sheets(result)`."""

from collections.abc import Iterable

from bbcast.io.workbook import Sheet
from bbcast.result import Result
from bbcast.views.lookup import own_view
from bbcast.views.sheets import plain


def sheets(result: Result) -> Iterable[Sheet]:
    view = own_view(__name__, result) or plain
    laid_out: Iterable[Sheet] = view.sheets(result)
    return laid_out
